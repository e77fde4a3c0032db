"""A cleaned curve as the bare columns that Wilson-Devinney and PHOEBE take, under a commented header."""

from io import StringIO
from typing import Literal

import numpy as np

from lightcurves.binning import bins_of, template
from lightcurves.curve import FloatArray, LightCurve
from lightcurves.ephemeris import Ephemeris, wrapped
from lightcurves.folding import Folded


def write(
    curve: LightCurve, fold: Folded, ephemeris: Ephemeris | None, *, code: Literal["wd", "phoebe"], binned: bool
) -> str:
    """Three columns: time or phase, flux over its maximum, and a relative weight (WD) or one sigma (PHOEBE).

    Points keep their times where they have any; bins are in phase, by the star's ephemeris. Where the file gave no
    errors, the fold's scatter stands in.
    """
    sigma = np.full(len(fold.flux), fold.quality.scatter) if fold.error is None else fold.error
    phase, flux, sigma = _binned(fold, sigma) if binned else (fold.phase, fold.flux, sigma)
    timed = curve.axis == "time" and not binned
    offset = curve.time_offset or 0.0
    place = curve.time[fold.kept] + offset if timed else wrapped(phase + fold.display_shift)
    third = (np.median(sigma) / sigma) ** 2 if code == "wd" else sigma

    lines = [f"Band: {curve.band}"] if curve.band else []
    if curve.axis == "time":
        zero = "as in the original file" if curve.time_offset is None else "full Julian dates"
        lines.append(f"Times: days, {zero}" + (f" ({curve.time_system})" if curve.time_system else ""))
    if ephemeris:
        lines.append(f"Period: {ephemeris.period:.12g}{_error(ephemeris.period_error)} d")
        lines.append(f"Epoch of phase 0: {ephemeris.epoch + offset:.7f}{_error(ephemeris.epoch_error)}")
    elif fold.period:
        lines.append(f"Period: {fold.period:.12g} d")
    if curve.exposure:
        lines.append(f"Exposure: {curve.exposure * 86400:.6g} s")
    lines += [f"Segment {name} multiplied by {factor:.6g}" for name, factor in fold.segment_factors.items()]
    lines.append(f"Points: {len(fold.flux)}" + (f", in {len(flux)} bins" if binned else ""))
    lines.append(f"Outliers removed: {fold.quality.outliers}")
    if code == "wd":
        lines.append(f"Sigma of a point of weight 1: {np.median(sigma):.3g}")
    # A band's or a segment's name is the user's text, and must not break out of its comment.
    header = [" ".join(line.split()) for line in lines]
    header.append(f"{'time' if timed else 'phase'} flux {'weight' if code == 'wd' else 'error'}")
    text = StringIO()
    rows = np.column_stack([place, flux, third])[np.argsort(place, kind="stable")]
    np.savetxt(text, rows, fmt=("%.7f", "%.7f", "%.5g"), header="\n".join(header))
    return text.getvalue()


def _binned(fold: Folded, sigma: FloatArray) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Weighted means. A bin's error comes from its points' errors or from their scatter, whichever says more."""
    bins, weight = bins_of(fold), sigma**-2
    quoted = 1 / (bins.mean(weight) * bins.sizes)
    observed = bins.mean((fold.flux - template(fold, bins)) ** 2, weight) / np.maximum(bins.sizes - 1, 1)
    return bins.mean(fold.phase, weight), bins.mean(fold.flux, weight), np.sqrt(np.maximum(quoted, observed))


def _error(error: float | None) -> str:
    return "" if error is None else f" +- {error:.2g}"
