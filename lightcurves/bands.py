"""One band of a star, from its points as read to its fold."""

from dataclasses import dataclass, replace

import numpy as np

from lightcurves.curve import FloatArray, LightCurve
from lightcurves.eclipses import Eclipse
from lightcurves.ephemeris import wrapped
from lightcurves.folding import Folded, fold_cycles
from lightcurves.photometry import Series, series
from lightcurves.quality import Quality
from lightcurves.segments import Segments, segments_of

SMEARED = 0.1  # of the eclipse's duration
CHANGED = 0.05  # of its depth


@dataclass(frozen=True, slots=True, eq=False)
class Phased:
    fold: Folded
    eclipses: tuple[Eclipse, Eclipse]  # at their phases in `cycles`
    cycles: FloatArray  # since the middle of the star's observations, for each point of the fold


@dataclass(frozen=True, slots=True, eq=False)
class Band:
    curve: LightCurve
    flux: FloatArray
    error: FloatArray | None
    segments: Segments | None

    @staticmethod
    def of(curve: LightCurve) -> Band:
        return Band(curve, *curve.flux(), segments_of(curve))

    def for_search(self, middle: float) -> Series:
        factors = self.segments.rough_factors(self.flux) if self.segments else None
        return series(self.curve.time - middle, *self._scaled(factors))

    def folded_in_time(self, middle: float, period: float) -> Phased:
        return self._folded((self.curve.time - middle) / period, period)

    def folded_in_phase(self, period: float | None) -> Folded:
        """For a file of phases. They may run twice over the cycle, or be days since the minimum."""
        phase = self.curve.time
        extent = float(np.ptp(phase))
        in_days = period is not None and 0.95 * period < extent < 1.001 * period and abs(period - 1) > 0.06
        if in_days and period and (extent < 1 or self._overlap_disagrees()):
            fold = self._folded(phase / period, period).fold
            message = f"The phases span one period, {extent:.4g}, so they were taken as days and not as cycles."
            return replace(fold, quality=fold.quality.warned("phase_in_days", message))
        fold = self._folded(phase, period, once=extent > 1).fold
        if extent > 1 and self._overlap_disagrees():
            message = f"The phases span {extent:.4g}, but the curve does not repeat after 1. Are they days or degrees?"
            return replace(fold, quality=fold.quality.warned("phase_unit", message, usable=False))
        return fold

    def _overlap_disagrees(self) -> bool:
        folded = self.flux[np.argsort(wrapped(self.curve.time))]
        return bool(np.sum(np.diff(folded) ** 2) > 2 * np.sum(np.diff(self.flux) ** 2))

    def _scaled(self, factors: FloatArray | None) -> tuple[FloatArray, FloatArray | None]:
        if factors is None or self.segments is None:
            return self.flux, self.error
        scale = factors[self.segments.number]
        return self.flux * scale, None if self.error is None else self.error * scale

    def _folded(self, cycles: FloatArray, period: float | None, *, once: bool = False) -> Phased:
        factors, alone = self.segments.factors(cycles, self.flux) if self.segments else (None, [])
        flux, error = self._scaled(factors)
        if once:  # A point that is listed again a cycle later would make the curve look smoother than it is.
            first = np.unique([np.round(cycles % 1, 4) % 1, flux], axis=1, return_index=True)[1]
            fold, eclipses = fold_cycles(cycles[first], flux[first], None if error is None else error[first], period)
            fold = replace(fold, kept=first[fold.kept])
        else:
            fold, eclipses = fold_cycles(cycles, flux, error, period)
        quality, shown = self._with_smearing(fold.quality, period), {}
        if self.segments and factors is not None:
            shown = dict(zip(self.segments.names, factors.tolist(), strict=True))
            quality = _with_segments(quality, self.segments.depth_change(fold), alone)
        fold = replace(fold, band=self.curve.band, quality=quality, segment_factors=shown)
        return Phased(fold, eclipses, cycles[fold.kept])

    def _with_smearing(self, quality: Quality, period: float | None) -> Quality:
        if not (self.curve.exposure and period):
            return quality
        smearing = self.curve.exposure / (period * quality.primary_width)
        quality = replace(quality, smearing=smearing)
        message = (
            f"One exposure lasts {smearing:.0%} of the primary eclipse, which makes it look wider and shallower. "
            f"Integrate your model over {self.curve.exposure * 86400:.0f} s."
        )
        return quality.warned("smeared", message) if smearing > SMEARED else quality


def _with_segments(quality: Quality, change: tuple[float, bool] | None, alone: list[str]) -> Quality:
    if alone:
        message = f"Segment {', '.join(alone[:5])} shares no phases with the others, so its level is a guess."
        quality = quality.warned("segment_unmatched", message)
    if change is None:
        return quality
    share, real = change
    quality = replace(quality, depth_change=share)
    message = (
        f"The primary's depth differs by {share:.0%} between segments: a neighbour's light in the aperture, "
        "spots, or a tilting orbit. Fit the segments apart."
    )
    return quality.warned("depth_changes", message) if real and share > CHANGED else quality
