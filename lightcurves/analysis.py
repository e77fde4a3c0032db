"""From the curves of one star to its ephemeris and folds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from lightcurves.bands import Band, Phased
from lightcurves.curve import LightCurve
from lightcurves.ephemeris import Ephemeris
from lightcurves.folding import FEWEST_POINTS, Folded
from lightcurves.notices import LightCurveError, Notice
from lightcurves.periods import Search, Suggestion, challenge, cycle_count_doubt, find_period
from lightcurves.photometry import Series
from lightcurves.polishing import leeway, polish
from lightcurves.quality import Quality
from lightcurves.timing import adopt_epoch, clearest, measure

SHORTEST_PERIOD, LONGEST_PERIOD = 1e-4, 1e6  # days, for one that is given
MOST_CYCLES = 1e9  # beyond this, double precision cannot hold a phase


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Analysis:
    curves: tuple[LightCurve, ...]
    folds: tuple[Folded | None, ...]  # one for each curve; None where `warnings_of` says why
    ephemeris: Ephemeris | None = None
    given_period: float | None = None  # days, before polishing
    suggested_period: float | None = None  # days: one that the data prefer to the given one
    search: Search | None = None
    warnings: tuple[Notice, ...] = ()  # about the whole star
    failures: tuple[Notice | None, ...] = ()  # for each curve: what kept it, in particular, from being folded

    def __repr__(self) -> str:
        notices = dict.fromkeys(notice for index in range(len(self.curves)) for notice in self.warnings_of(index))
        lines = [self.ephemeris or "No ephemeris", *filter(None, self.folds), *(notice.message for notice in notices)]
        return "\n".join(map(str, lines))

    def warnings_of(self, index: int) -> tuple[Notice, ...]:
        """All that concerns one curve: its reading, the star, and its quality."""
        fold, failure = self.folds[index], self.failures[index] if self.failures else None
        own = fold.quality.warnings if fold else (failure,) if failure else ()
        return tuple(dict.fromkeys((*self.curves[index].warnings, *self.warnings, *own)))


@dataclass(frozen=True, slots=True)
class _Choice:
    period: float | None
    middle: float = 0.0  # of the times
    span: float = 0.0  # days
    series: Sequence[Series] = ()
    search: Search | None = None
    suggestion: Suggestion | None = None
    warnings: tuple[Notice, ...] = ()


def analyse(
    curves: Sequence[LightCurve], *, period: float | None = None, epoch: float | None = None, periodogram: bool = False
) -> Analysis:
    """Fold all bands of one star on one ephemeris.

    A given `period` (days) is polished and checked, but never replaced; without one, it is searched for. A given
    `epoch` that falls on a minimum sets the phases that are shown. `periodogram` asks for `search` in any case.
    """
    if period is not None and not SHORTEST_PERIOD <= period <= LONGEST_PERIOD:
        raise LightCurveError(
            f"The period must be a positive number of days, from {SHORTEST_PERIOD:g} to {LONGEST_PERIOD:,.0f}, "
            f"not {period:g}. Leave it out to have it searched for."
        )
    if epoch is not None and not math.isfinite(epoch):
        raise LightCurveError(f"The epoch must be a time of minimum, not {epoch}. Leave it out to have it measured.")
    period = None if period is None else float(period)
    bands = {index: Band.of(curve) for index, curve in enumerate(curves) if len(curve) >= FEWEST_POINTS}
    choice = _choose_period([band for band in bands.values() if band.curve.axis == "time"], period, periodogram)

    folds: list[Folded | None] = [None] * len(curves)
    failures: list[Notice | None] = [None] * len(curves)
    phased: dict[int, Phased] = {}
    for index, curve in enumerate(curves):
        try:
            if index not in bands:
                message = f"Only {len(curve)} points: folding needs at least {FEWEST_POINTS}."
                failures[index] = Notice("few_points", message)
            elif curve.axis == "phase":
                folds[index] = bands[index].folded_in_phase(period)
            elif choice.period:
                phased[index] = bands[index].folded_in_time(choice.middle, choice.period)
        except LightCurveError as error:
            failures[index] = Notice("not_folded", str(error))

    if period is not None:
        choice = _checked(choice, [band.fold.quality for band in phased.values()])
    ephemeris, warnings = None, choice.warnings
    if phased and choice.period:
        ephemeris = measure(list(phased.values()), choice.middle, choice.period)
        if epoch is not None:
            offset = curves[next(iter(phased))].time_offset
            adopted = adopt_epoch(ephemeris, clearest(list(phased.values())), float(epoch), period, offset)
            if isinstance(adopted, Ephemeris):
                ephemeris = adopted
            else:
                warnings += (adopted,)
        for index, band in phased.items():
            folds[index] = _finished(band, ephemeris, choice)
    suggested = choice.suggestion.period if choice.suggestion else None
    return Analysis(tuple(curves), tuple(folds), ephemeris, period, suggested, choice.search, warnings, tuple(failures))


def _choose_period(bands: Sequence[Band], given: float | None, periodogram: bool) -> _Choice:
    if not bands:
        return _Choice(None)
    first, last = float(min(b.curve.time[0] for b in bands)), float(max(b.curve.time[-1] for b in bands))
    span, middle = last - first, (first + last) / 2
    if not span / (given or 1) < MOST_CYCLES:
        message = f"The times span {span:.3g}, too much to be days. Check the column of times for a stray value."
        return _Choice(None, warnings=(Notice("span_too_long", message),))
    series = [band.for_search(middle) for band in bands]
    search = find_period(series, span) if given is None or periodogram else None
    if given is None:
        if search is None:
            return _Choice(None, middle)
        return _Choice(search.period, middle, search=search, warnings=search.warnings)
    period = polish(series, given, span, leeway(given, span)) if span > given else given
    return _Choice(period, middle, span, series, search)


def _checked(choice: _Choice, qualities: Sequence[Quality]) -> _Choice:
    """With whatever the data have against a given period."""
    if not choice.period:
        return choice
    unequal = any(quality.unequal_minima for quality in qualities)
    if suggestion := challenge(choice.series, choice.span, choice.period, choice.search, unequal_minima=unequal):
        return replace(choice, suggestion=suggestion, warnings=(suggestion.notice,))
    doubt = cycle_count_doubt(choice.series, choice.span, choice.period)
    return replace(choice, warnings=(doubt,) if doubt else ())


def _finished(band: Phased, ephemeris: Ephemeris, choice: _Choice) -> Folded:
    quality = band.fold.quality
    if choice.suggestion and choice.suggestion.certain:
        quality = replace(quality, usable=False, warnings=(choice.suggestion.notice, *quality.warnings))
    shift = band.eclipses[0].phase - (ephemeris.epoch - choice.middle) / ephemeris.period
    return replace(band.fold, quality=quality, display_shift=round(shift % 1, 7) % 1)
