"""Quarters, sectors and cameras each have a zero point of their own. Bring them to one level, and compare them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lightcurves.binning import template
from lightcurves.curve import FloatArray, LightCurve
from lightcurves.ephemeris import centred, wrapped
from lightcurves.folding import Folded

FEWEST_SHARED = 3  # points


@dataclass(frozen=True, slots=True, eq=False)
class Segments:
    names: tuple[str, ...]
    number: NDArray[np.intp]  # each point's place in `names`

    def members(self) -> list[NDArray[np.intp]]:
        """The points of each."""
        return np.split(np.argsort(self.number, kind="stable"), np.cumsum(np.bincount(self.number))[:-1])

    def rough_factors(self, flux: FloatArray) -> FloatArray:
        """Factors that match the upper quartiles: good enough to find a period with."""
        levels = np.array([np.quantile(flux[points], 0.75) for points in self.members()])
        return 1 / np.where(levels > 0, levels, 1)

    def factors(self, cycles: FloatArray, flux: FloatArray) -> tuple[FloatArray, list[str]]:
        """Factors fitted on shared phases, with 1 for the largest segment; and the segments that share none.

        Each segment in turn joins those already matched. Only the brighter shared points count, since the depths of
        eclipses may truly differ.
        """
        bins = int(np.clip(len(flux) // 10, 25, 200))
        place, members = (wrapped(cycles) * bins).astype(int), self.members()
        waiting = sorted(range(len(members)), key=lambda number: -len(members[number]))
        factors = self.rough_factors(flux)
        factors /= factors[waiting[0]]
        sums, counts, alone = np.zeros(bins), np.zeros(bins), []
        while waiting:
            sharing = (n for n in waiting if np.count_nonzero(counts[place[members[n]]]) >= FEWEST_SHARED)
            number = next(sharing, waiting[0])
            waiting.remove(number)
            own, own_place = flux[members[number]], place[members[number]]
            shared = (counts[own_place] > 0) & (own > 0)
            if shared.sum() >= FEWEST_SHARED:
                known = sums[own_place[shared]] / counts[own_place[shared]]
                ratio = float(np.median((known / own[shared])[known >= np.quantile(known, 0.3)]))
                factors[number] = ratio if ratio > 0 else factors[number]
            elif counts.any():
                alone.append(self.names[number])
            sums += np.bincount(own_place, own * factors[number], bins)
            counts += np.bincount(own_place, minlength=bins)
        return factors, alone

    def depth_change(self, fold: Folded) -> tuple[float, bool] | None:
        """The range of the primary's depth among the segments that cover it, as a share; and whether it is real."""
        core = np.abs(centred(fold.phase)) < fold.quality.primary_width / 6
        number, expected = self.number[fold.kept[core]], 1 - template(fold)[core]
        strength = np.bincount(number, expected**2, len(self.names))
        covered = (np.bincount(number, minlength=len(self.names)) >= FEWEST_SHARED) & (strength > 0)
        if covered.sum() < 2:
            return None
        scale = np.bincount(number, expected * (1 - fold.flux[core]), len(self.names))[covered] / strength[covered]
        margin = 3 * fold.quality.scatter / np.sqrt(strength[covered])
        return float(np.ptp(scale)), bool((scale - margin).max() > (scale + margin).min())


def segments_of(curve: LightCurve) -> Segments | None:
    """None where there is nothing to match."""
    if curve.segment is None or not len(curve):
        return None
    starts = np.flatnonzero(np.append(True, curve.segment[1:] != curve.segment[:-1]))
    names, numbers = np.unique(curve.segment[starts], return_inverse=True)
    if len(names) < 2:
        return None
    return Segments(tuple(names.tolist()), np.repeat(numbers, np.diff(starts, append=len(curve))))
