"""The orbital period of a star from all its bands: find one, or check one that was given."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from lightcurves.candidates import Trial, harmonic, is_daily, is_significant, rank, sharpened, shortest_repeat
from lightcurves.curve import FloatArray
from lightcurves.doubling import chance_of_double
from lightcurves.eclipses import find_eclipses
from lightcurves.ephemeris import wrapped
from lightcurves.notices import Notice
from lightcurves.outliers import noise
from lightcurves.photometry import Series, redundancy
from lightcurves.polishing import polish

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FEWEST_POINTS = 20  # in a band, for it to join the search
SHORTEST_SPAN, LONGEST_SPAN = 0.1, 60_000.0  # days
RIVAL = 5.0  # a frequency whose log likelihood is within this of the best is not ruled out
LIKELY, CERTAIN = 0.9, 0.98
ALIASES = np.array([1 / 365.25, 1.0, 1.00274, 2.00548])  # cycles a day: a year, a solar and a sidereal day


@dataclass(frozen=True, slots=True, eq=False)
class Search:
    period: float | None  # days; None where the data show none, and `warnings` says why
    candidates: tuple[float, ...]  # periods, best first
    periods: FloatArray = field(repr=False)  # a periodogram for plotting: days, rising
    power: FloatArray = field(repr=False)  # at most 1
    warnings: tuple[Notice, ...] = ()
    best: Trial | None = field(default=None, repr=False)  # how well the curve repeats

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the periodogram with Matplotlib, and mark the period. The highest peak is usually at half of it."""
        from matplotlib import pyplot

        ax = ax or pyplot.subplots()[1]
        ax.plot(self.periods, self.power, linewidth=0.7)
        if self.period:
            ax.axvline(self.period, color="C1", linestyle=":")
        ax.set(xscale="log", xlabel="Period (days)", ylabel="Power")
        return ax


@dataclass(frozen=True, slots=True)
class Suggestion:
    period: float  # days
    notice: Notice
    certain: bool  # the given period is ruled out


def find_period(bands: Sequence[Series], span: float) -> Search:
    """`span` is the days from the first point of any band to the last."""
    bands = _searchable(bands)
    if not bands:
        return _refusal("few_points", f"a search needs at least {FEWEST_POINTS} points in one band")
    if span < SHORTEST_SPAN:
        return _refusal("less_than_one_orbit", f"the data span {span:.2g} d, which is less than one orbit")
    if span > LONGEST_SPAN:
        reason = (
            f"the times span {span:,.0f} d, past the search's limit of {LONGEST_SPAN:,.0f}; check that they are days"
        )
        return _refusal("span_too_long", reason)
    ranking = rank(bands, span)
    bands, plot = ranking.bands, ranking.spectrum.thinned()
    if not ranking.trials or not is_significant(bands, best := ranking.trials[0]):
        reason = f"nothing repeats within these {span:.3g} d. The star does not eclipse, or its orbit is longer"
        return _refusal("no_period", reason, plot)
    if not _minimum_recurs(bands, best, span):
        reason = (
            f"no minimum is seen to repeat within these {span:.3g} d, so they hold less than one orbit of any binary"
        )
        return _refusal("less_than_one_orbit", reason, plot)
    double = chance_of_double(bands, best.frequency)
    period, other = (2 / best.frequency, 1 / best.frequency)[:: 1 if double > 0.5 else -1]
    if period > span:
        reason = f"the minima suggest an orbit of about {period:.2g} d, but the data span less than that: {span:.3g} d"
        return _refusal("less_than_one_orbit", reason, plot)
    period = polish(bands, period, span, min(0.05 / span, 0.02 / period), worthwhile=0)
    runners = [(2 if double > 0.5 else 1) / trial.frequency for trial in ranking.trials[1:5]]
    chance, warnings = max(double, 1 - double), []
    if span < 3 * period:
        message = f"The data span only {span / period:.1f} orbits, so the period of {period:.4g} d is provisional."
        warnings.append(Notice("provisional_period", message))
    if is_daily(bands, best.frequency, span):
        message = f"A period of {period:.7g} d is in step with the day, as any slow change of the star or camera is."
        warnings.append(Notice("daily_alias", message))
    if chance < LIKELY:
        message = (
            f"The period may be {other:.7g} d instead ({1 - chance:.0%} likely): one eclipse with a faint secondary "
            "and two alike at twice the period look much the same here. Radial velocities would tell."
        )
        warnings.append(Notice("half_or_double", message))
    if runners and best.gain - ranking.trials[1].gain < RIVAL * redundancy(bands):
        warnings.append(_ambiguous(runners[0]))
        runners.insert(1, other)
    else:
        runners.insert(0, other)
    return Search(period, (period, *runners), *plot, tuple(warnings), best)


def challenge(
    bands: Sequence[Series], span: float, period: float, search: Search | None, *, unequal_minima: bool = False
) -> Suggestion | None:
    """A better period than the given, polished one, if the data insist. The full search runs only where in doubt.

    A fold with two plainly `unequal_minima`, half a cycle apart, is neither halved nor doubled.
    """
    bands = _searchable(bands)
    if not bands or span < SHORTEST_SPAN:
        return None
    given = shortest_repeat(bands, Trial(1 / period, 0, 0), span)
    if search or not _beyond_doubt(bands, given, span):
        search = search or find_period(bands, span)
        if search.period and abs(1 / search.period - 1 / period) * span < 0.5:
            return None
        if search.period and search.best and not harmonic(search.best.frequency, given.frequency, span):
            reciprocal = any(abs(search.period * period / factor - 1) < 0.01 for factor in (0.5, 1, 2))
            better = search.best.gain > 1.15 * given.gain + 2 * RIVAL * min(redundancy(bands), 10)
            # A few nights that do not overlap at the given period say nothing against it.
            if better and (reciprocal or _jaggedness(bands, period) > 1.1 * _jaggedness(bands, search.period)):
                return _suggestion(period, search.period, certain=search.best.gain > 1.5 * given.gain)
    repeats = given.frequency * period
    if unequal_minima and min(abs(repeats - 1), abs(repeats - 2)) < 0.05:
        return None
    if not is_significant(bands, given) or given.frequency * span < 2 or not _minimum_recurs(bands, given, span):
        return None
    double = chance_of_double(bands, given.frequency)
    chance = 1 - double if abs(repeats - 1) < 0.05 else double if abs(repeats - 2) < 0.1 else 0.0
    if chance > 1 - LIKELY or (repeats > 1.1 and _coverage(bands, period) < 0.7):
        return None
    return _suggestion(period, (2 if double > 0.5 else 1) / given.frequency, certain=chance < 1 - CERTAIN)


def cycle_count_doubt(bands: Sequence[Series], span: float, period: float) -> Notice | None:
    """A warning if the curve folds as well with one cycle more or fewer across its longest gap."""
    time = np.sort(np.concatenate([band.time for band in bands]))
    split = int(np.diff(time).argmax()) + 1
    apart = float(time[split:].mean() - time[:split].mean())
    if time[split] - time[split - 1] < 0.3 * span or apart < 3 * period:
        return None
    own, *rivals = sharpened(bands, 1 / period + np.array([0, -1, 1]) / apart, span, 0.1)
    rival = max(rivals, key=lambda trial: trial.gain)
    close = is_significant(bands, own) and own.gain - rival.gain < RIVAL * redundancy(bands)
    return _ambiguous(1 / rival.frequency) if close else None


def _ambiguous(rival: float) -> Notice:
    message = f"A period of {rival:.7g} d fits about as well: the count of cycles across the gaps is ambiguous."
    return Notice("ambiguous_cycle_count", message)


def _searchable(bands: Sequence[Series]) -> list[Series]:
    return [band for band in bands if len(band) >= FEWEST_POINTS]


def _refusal(code: str, reason: str, plot: tuple[FloatArray, FloatArray] | None = None) -> Search:
    notice = Notice(code, f"No period was found: {reason}. If you know the period, give it.")
    return Search(None, (), *(plot or (np.empty(0), np.empty(0))), (notice,))


def _suggestion(given: float, better: float, *, certain: bool) -> Suggestion:
    relations = {
        "twice the given one": 2 * given,
        "half the given one": given / 2,
        "so a frequency was given": 1 / given,
    }
    relation = next((f", {words}" for words, value in relations.items() if abs(better / value - 1) < 0.002), "")
    message = f"The data prefer a period of {better:.7g} d{relation}. The curve is still folded on {given:.7g} d."
    return Suggestion(better, Notice("better_period", message), certain)


def _beyond_doubt(bands: Sequence[Series], given: Trial, span: float) -> bool:
    """Whether the curve folds so well, and better than at the usual aliases, that a search would be wasted."""
    if given.explained > 0.9 and span > 10:
        return True
    if span < 300 or given.explained < 0.25 or given.gain < 3 * RIVAL**2:
        return False
    aliases = np.abs(given.frequency + np.concatenate([ALIASES, -ALIASES]))
    return all(trial.gain < given.gain for trial in sharpened(bands, aliases, span, 0.3))


def _minimum_recurs(bands: Sequence[Series], trial: Trial, span: float) -> bool:
    """Whether the fold's deepest minimum is there in two cycles or more, and in most of those that cover it."""
    if trial.frequency * span > 100 and trial.explained > 0.3:
        return True
    dim, seen = set[int](), set[int]()
    for band in bands:
        cycles = band.time * trial.frequency
        order = np.argsort(wrapped(cycles))
        minimum = find_eclipses(wrapped(cycles[order]), band.signal[order], noise(band.signal[order]))[0]
        core = minimum.outline(cycles) > 0.3
        numbers, places = np.unique(np.round(cycles[core] - minimum.phase), return_inverse=True)
        expected = minimum.drop * minimum.outline(cycles[core])
        dimming = np.bincount(places, minimum.bottom + minimum.drop - band.signal[core]) / np.bincount(
            places, expected + 1e-9
        )
        if len(np.flatnonzero(dimming > 0.3)) > len(dim):
            dim, seen = set(numbers[dimming > 0.3]), set(numbers)
    return len(dim) >= max(2, len(seen) / 2) and (trial.frequency * span > 20 or trial.explained > 0.4)


def _jaggedness(bands: Sequence[Series], period: float) -> float:
    return float(sum(np.abs(np.diff(band.signal[np.argsort(band.time % period)])).sum() for band in bands))


def _coverage(bands: Sequence[Series], period: float) -> float:
    return len(np.unique(np.concatenate([band.time % period // (period / 20) for band in bands]))) / 20
