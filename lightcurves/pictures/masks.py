"""Measures of a picture's ink, as an array that is true where something is drawn."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

Mask = NDArray[np.bool_]
Integers = NDArray[np.int64]

STRIPS = 40


class Pieces(NamedTuple):
    """The connected parts of a mask. `labels` numbers them from 1; the other arrays are in that order."""

    labels: Integers
    heights: Integers
    widths: Integers

    @classmethod
    def of(cls, mask: Mask, *, corners: bool = True) -> Pieces:
        labels, _ = ndimage.label(mask, np.ones((3, 3)) if corners else None)
        sizes = [[side.stop - side.start for side in box] for box in ndimage.find_objects(labels)]
        return cls(labels, *np.array(sizes, np.int64).reshape(-1, 2).T)

    def within(self, mask: Mask) -> Integers:
        """How many of each one's pixels are in the mask."""
        return np.bincount(self.labels[mask], minlength=len(self.widths) + 1)[1:]

    def only(self, chosen: Mask) -> Mask:
        return np.asarray(np.append(False, chosen)[self.labels])


def runs(mask: Mask) -> tuple[Integers, Integers, Integers]:
    """The row, start and stop of each horizontal run, in reading order."""
    rows, places = np.nonzero(np.diff(np.atleast_2d(mask), axis=1, prepend=False, append=False))
    return rows[::2], places[::2], places[1::2]


def spread(mask: Mask, rows: int, columns: int) -> Mask:
    """Each pixel grown by so many on either side."""
    return np.asarray(ndimage.maximum_filter(mask, (2 * rows + 1, 2 * columns + 1)))


def in_strips(mask: Mask, count: int = STRIPS) -> Mask:
    """For each row, whether each of `count` upright strips has ink."""
    starts = np.linspace(0, mask.shape[1], count, endpoint=False).astype(int)
    return np.asarray(np.logical_or.reduceat(mask, starts, axis=1))


def coverage(mask: Mask) -> float:
    """The share of the width that has ink."""
    return float(in_strips(np.atleast_2d(mask.any(axis=0))).mean())


def stroke(mask: Mask) -> int:
    """The most pixels that a ruled line is thick, in a picture of this size."""
    return max(3, round(max(mask.shape) / 160))
