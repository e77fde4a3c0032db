"""From the curves of one star to its ephemeris and folds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lightcurves.curve import LightCurve
from lightcurves.ephemeris import Ephemeris
from lightcurves.folding import FEWEST_POINTS, Folded, fold_cycles
from lightcurves.notices import LightCurveError, Notice
from lightcurves.photometry import series
from lightcurves.polishing import leeway, polish


@dataclass(frozen=True, slots=True, eq=False)
class Search:
    candidates: tuple[float, ...]
    periods: np.ndarray
    power: np.ndarray


@dataclass(frozen=True, slots=True, eq=False)
class Analysis:
    curves: tuple[LightCurve, ...]
    folds: tuple[Folded | None, ...]
    ephemeris: Ephemeris | None = None
    given_period: float | None = None
    suggested_period: float | None = None
    search: Search | None = None
    warnings: tuple[Notice, ...] = ()

    def warnings_of(self, index: int) -> tuple[Notice, ...]:
        fold = self.folds[index]
        return (*self.curves[index].warnings, *self.warnings, *(fold.quality.warnings if fold else ()))


def analyse(
    curves: Sequence[LightCurve], *, period: float | None = None, epoch: float | None = None, periodogram: bool = False
) -> Analysis:
    if period is not None and not (math.isfinite(period) and period > 0):
        raise LightCurveError(f"The period must be a positive number of days, not {period}.")
    given, middle, warnings = period, 0.0, []
    timed = [c for c in curves if c.axis == "time" and len(c) >= FEWEST_POINTS]
    if timed and period:
        first, last = min(c.time[0] for c in timed), max(c.time[-1] for c in timed)
        middle = (first + last) / 2
        if last - first > 1.5 * period:
            bands = [series(c.time - middle, *c.flux()) for c in timed]
            period = polish(bands, float(period), last - first, leeway(float(period), last - first))
    folds, ephemeris = [], None
    for curve in curves:
        try:
            if curve.axis == "time" and not period:
                raise LightCurveError("No period was found. Give one.")
            cycles = curve.time if curve.axis == "phase" else (curve.time - middle) / period
            fold, eclipses = fold_cycles(cycles, *curve.flux(), period)
            folds.append(replace(fold, band=curve.band))
            if curve.axis == "time" and ephemeris is None:
                ephemeris = Ephemeris(period, float(middle + eclipses[0].phase * period))
        except LightCurveError as error:
            folds.append(None)
            warnings.append(Notice("not_folded", str(error)))
    return Analysis(tuple(curves), tuple(folds), ephemeris, given, warnings=tuple(warnings))
