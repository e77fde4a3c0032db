"""From the ink of a panel to the points of its one curve."""

import numpy as np
from scipy import ndimage

from lightcurves.curve import FloatArray
from lightcurves.pictures.masks import Mask, Pieces, coverage, in_strips, runs, spread

MOST_POINTS = 3000
JUMP = 4.0  # what it costs the path to jump the panel's whole height, in strips with ink


def one_curve(drawn: Mask) -> Mask:
    """Without residuals, legends, remarks and further curves."""
    drawn = _tallest_band(drawn)
    height, width = drawn.shape
    count = int(np.clip(np.count_nonzero(drawn.any(axis=0)) / 12, 24, 64))
    cells = spread(in_strips(drawn, count), max(height // 70, 1), 0)
    path = np.repeat(_path(cells), np.diff(np.linspace(0, width, count + 1).astype(int)), axis=1)
    # Letters merge into words, which are wide. A narrow eclipse's points are also off the path, but stay narrow.
    words = Pieces.of(spread(drawn, 1, reach := max(width // 110, 2)))
    wide = words.widths - 2 * reach > np.maximum(max(width / 35, 16), 0.8 * words.heights)
    strays = wide & (words.within(drawn & path) < 0.25 * words.within(drawn))
    filled = words.within(drawn) > 0.12 * words.widths * np.minimum(words.heights, height / 25)
    drawn = drawn & ~words.only(strays & filled)
    offset = _second_curve(drawn)
    return drawn & spread(path, offset // 5, 0) if offset else drawn


def _second_curve(drawn: Mask) -> int:
    """How many rows away the ink comes again, as it does where bands are plotted above each other; else 0."""
    cells = ndimage.gaussian_filter1d(in_strips(drawn).astype(float), len(drawn) / 70, axis=0)
    likeness = np.fft.irfft((np.abs(np.fft.rfft(cells, 2 * len(cells), axis=0)) ** 2).sum(axis=1))[: len(cells)]
    rise = likeness - np.minimum.accumulate(likeness)
    return int(rise.argmax()) if rise.max() > 0.1 * likeness[0] else 0


def _tallest_band(drawn: Mask) -> Mask:
    """Cut where an empty stretch of rows has ink across the width both above and below it."""
    cells = in_strips(drawn)
    _, starts, stops = runs(cells.mean(axis=1) < 0.04)
    above, below = (np.logical_or.accumulate(rows) for rows in (cells, cells[::-1]))
    both = (above & below[::-1]).mean(axis=1)
    gaps = [(start, stop) for start, stop in zip(starts, stops, strict=True) if both[start] > 0.7 * coverage(drawn)]
    if not gaps:
        return drawn
    start, stop = max(gaps, key=lambda gap: (round(both[gap[0]], 1) >= round(both.max(), 1), gap[1] - gap[0]))
    if stop - start < len(drawn) / 50:
        return drawn
    upper, lower = drawn.copy(), drawn.copy()
    upper[(start + stop) // 2 :], lower[: (start + stop) // 2] = False, False
    return _tallest_band(max(upper, lower, key=_swing))


def _swing(drawn: Mask) -> float:
    """How far the middle of the ink moves up and down. That of residuals hardly does."""
    middles = [np.median(rows) for strip in np.array_split(drawn, 60, axis=1) if len(rows := np.nonzero(strip)[0])]
    return float(np.std(middles))


def _path(cells: Mask) -> Mask:
    """At most one run of ink in each strip, such that they follow on from each other best: Viterbi's algorithm."""
    strips, tops, bottoms = runs(cells.T)
    height, path = len(cells), np.zeros_like(cells)
    # Most of a curve lies near one level, and legends are put where it does not.
    level = np.median(np.nonzero(cells)[0]) if len(strips) else 0
    away = np.maximum(np.maximum(tops - level, level - bottoms), 0)
    worth = 1 + 0.5 * np.minimum((bottoms - tops) / height, 0.2) - 0.6 * away / height
    scores, before = np.zeros(len(strips)), np.full(len(strips), -1)
    for run, first in enumerate(np.searchsorted(strips, strips)):
        if first:
            jumps = np.maximum(np.maximum(tops[:first] - bottoms[run], tops[run] - bottoms[:first]), 0)
            drift = np.abs(tops[:first] + bottoms[:first] - tops[run] - bottoms[run]) / 2
            options = scores[:first] - JUMP * (jumps + 0.1 * drift) / height
            before[run], scores[run] = options.argmax(), options.max()
        scores[run] += worth[run]
    run = int(scores.argmax()) if len(scores) else -1
    while run >= 0:
        path[tops[run] : bottoms[run], strips[run]] = True
        run = before[run]
    return path


def centres(drawn: Mask) -> tuple[FloatArray, FloatArray]:
    """The column and row of each marker. Where markers merge, or form a line, points are spread through their cores.

    What is much thinner than a marker, such as an error bar or a model's line, has no core.
    """
    holes = Pieces.of(~drawn, corners=False)
    drawn = drawn | holes.only(np.maximum(holes.heights, holes.widths) < max(drawn.shape) / 60)
    depth = ndimage.distance_transform_edt(np.pad(drawn, 1))[1:-1, 1:-1]
    radius = _radius(drawn, depth)
    cores = Pieces.of(depth >= 0.75 * radius)
    small = cores.widths < max(drawn.shape) / 50
    single = np.zeros_like(small)
    if small.sum() > 15:
        single = (cores.widths <= 1.3 * np.median(cores.widths[small]) + 1) & (
            cores.heights <= 2 * np.median(cores.heights[small]) + 1
        )
    rows, columns = np.nonzero(cores.labels)
    piece = cores.labels[rows, columns] - 1
    # One point for a single marker, and one for each cell of a grid laid over a larger core.
    side = max(1.5 * radius, max(drawn.shape) / 300, (len(rows) / MOST_POINTS) ** 0.5)
    cell = np.where(single[piece], 0, 1 + rows // side * drawn.shape[1] + columns // side).astype(np.int64)
    _, group, sizes = np.unique(cell * len(single) + piece, return_inverse=True, return_counts=True)
    return np.bincount(group, columns) / sizes, np.bincount(group, rows) / sizes


def _radius(drawn: Mask, depth: FloatArray) -> float:
    """Of a marker, in pixels: the depth of ink that most narrow strips reach, or that most lone pieces do if less."""
    starts = np.arange(0, drawn.shape[1], max(drawn.shape[1] // 50, 1))
    reached = np.maximum.reduceat(depth.max(axis=0), starts)
    radius = float(np.quantile(reached[reached > 0], 0.15))
    pieces = Pieces.of(drawn)
    peaks = np.zeros(len(pieces.widths))
    np.maximum.at(peaks, pieces.labels[drawn] - 1, depth[drawn])
    lone = peaks[pieces.widths < max(drawn.shape) / 35]
    return min(radius, float(np.median(lone)) if len(lone) >= 6 else radius, max(drawn.shape) / 130)
