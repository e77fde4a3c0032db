"""The epoch of a folded star, the errors of its ephemeris, and what becomes of an epoch that was given."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lightcurves.bands import Phased
from lightcurves.binning import bins_of, template
from lightcurves.curve import FloatArray
from lightcurves.ephemeris import Ephemeris, centred
from lightcurves.notices import Notice

ANOTHER_AXIS = 45_000.0  # days: an epoch further than this from the data counts from another zero


def clearest(bands: Sequence[Phased]) -> Phased:
    return max(bands, key=lambda band: (band.fold.quality.usable, band.eclipses[0].significance))


def measure(bands: Sequence[Phased], middle: float, period: float) -> Ephemeris:
    """The epoch is the clearest band's deeper minimum, in the cycle where the eclipses are best observed."""
    best = clearest(bands)
    primary = best.eclipses[0]
    weight = (primary.slope(best.cycles) / best.fold.quality.scatter) ** 2
    if not weight.any():
        return Ephemeris(period, middle + primary.phase * period)
    centre = float(np.average(best.cycles, weights=weight))
    cycle = primary.phase + round(centre - primary.phase)
    drift = _drift_error(bands)
    if drift is None:
        return Ephemeris(period, middle + cycle * period, None, period / float(weight.sum()) ** 0.5)
    drift_error, inflation = drift
    epoch_error = float(np.hypot(inflation / weight.sum() ** 0.5, drift_error * (cycle - centre)))
    return Ephemeris(period, middle + cycle * period, drift_error * period, epoch_error * period)


def _drift_error(bands: Sequence[Phased]) -> tuple[float, float] | None:
    """The relative error of the period, and by how much correlated noise has inflated it.

    A wrong period shifts late cycles against early ones, so the residuals are regressed on slope x cycle. Only phases
    that several cycles cover can tell. Noise is shared within an eclipse, so each cycle is also taken as one
    measurement (Liang and Zeger 1986), and the larger error stands.
    """
    levers: list[FloatArray] = []
    residuals: list[FloatArray] = []
    for band in bands:
        bins, scatter = bins_of(band.fold), band.fold.quality.scatter
        slope = band.eclipses[0].slope(band.cycles) + band.eclipses[1].slope(band.cycles)
        levers.append(slope * (band.cycles - np.repeat(bins.mean(band.cycles), bins.sizes)) / scatter)
        residuals.append((band.fold.flux - template(band.fold, bins)) / scatter)
    lever, residual = np.concatenate(levers), np.concatenate(residuals)
    information = float(np.sum(lever**2))
    if information < 1e4:  # The period would be unsure by more than 1%.
        return None
    number = np.unique(np.floor(2 * np.concatenate([band.cycles for band in bands])), return_inverse=True)[1]
    pulls = np.bincount(number, lever * residual)
    # What is left of the drift itself counts too: the period was chosen on a grid, or given.
    variance = max(information, float(np.sum(pulls**2)))
    return float(np.sqrt(variance + pulls.sum() ** 2) / information), (variance / information) ** 0.5


def adopt_epoch(
    ephemeris: Ephemeris, band: Phased, epoch: float, given_period: float | None, time_offset: float | None
) -> Ephemeris | Notice:
    """The ephemeris with the given epoch if that falls on either minimum; otherwise, why it was not used."""
    if time_offset and abs(epoch - time_offset - ephemeris.epoch) < abs(epoch - ephemeris.epoch):
        epoch -= time_offset
    if abs(epoch - ephemeris.epoch) > ANOTHER_AXIS:
        message = (
            "The given epoch and the file's times count from different zeros, so the epoch was measured from the "
            'data. Name the time system of the file, such as "HJD-2450000", or shorten the epoch likewise.'
        )
        return Notice("epoch_not_used", message)
    # An old epoch belongs with its own period: carried to the data by that, it still says which minimum is meant.
    carried = epoch + round((ephemeris.epoch - epoch) / given_period) * given_period if given_period else epoch
    for time in (epoch, carried):
        phase = (time - ephemeris.epoch) / ephemeris.period
        for eclipse, at in zip(band.eclipses, (0.0, band.fold.other_minimum), strict=True):
            miss = abs(centred(phase - at))
            if miss < np.clip(eclipse.half_width / 4, 0.002, 0.025) and (not at or band.fold.quality.secondary_seen):
                return replace(ephemeris, epoch=time, epoch_error=None)
    message = (
        f"The given epoch falls at phase {(carried - ephemeris.epoch) / ephemeris.period % 1:.2f}, on neither minimum, "
        "so the epoch was measured from the data."
    )
    return Notice("epoch_not_used", message)
