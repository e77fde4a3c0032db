"""Average a fold in bins that are narrow in the eclipses and wide between them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lightcurves.curve import FloatArray
from lightcurves.folding import Folded

OUTSIDE = 100  # bins in a whole cycle, away from the eclipses
INSIDE = 50  # bins across each eclipse


@dataclass(frozen=True, slots=True, eq=False)
class Bins:
    """Runs of a fold's points."""

    starts: NDArray[np.intp]
    sizes: NDArray[np.intp]

    def mean(self, values: FloatArray, weight: FloatArray | None = None) -> FloatArray:
        if weight is None:
            return np.add.reduceat(values, self.starts) / self.sizes
        return np.add.reduceat(values * weight, self.starts) / np.add.reduceat(weight, self.starts)


def bins_of(fold: Folded) -> Bins:
    """The bins that hold a point. A sparse curve gets fewer, but an eclipse always has at least 12."""
    quality = fold.quality
    outside = min(max(quality.points // 6, 20), OUTSIDE)
    edges = [np.arange(outside) / outside]
    for centre, width in ((0.0, quality.primary_width), (quality.secondary_phase, quality.secondary_width)):
        inside = min(max(int(quality.points * width / 4), 12), INSIDE)
        edges = [edge[np.abs((edge - centre + 0.5) % 1 - 0.5) > 0.55 * width] for edge in edges]
        edges.append((centre + (np.arange(inside + 1) / inside - 0.5) * 1.1 * width) % 1)
    starts = np.unique(np.append(np.searchsorted(fold.phase, np.concatenate(edges)), 0))
    starts = starts[starts < len(fold.phase)]
    return Bins(starts, np.diff(starts, append=len(fold.phase)))


def template(fold: Folded, bins: Bins | None = None) -> FloatArray:
    """The mean curve at each point's phase."""
    bins = bins or bins_of(fold)
    phase, flux = bins.mean(fold.phase), bins.mean(fold.flux)
    ring = np.concatenate([phase[-1:] - 1, phase, phase[:1] + 1])
    return np.asarray(np.interp(fold.phase, ring, np.concatenate([flux[-1:], flux, flux[:1]])))
