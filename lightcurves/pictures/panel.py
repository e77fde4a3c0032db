"""Find the plotting area of a figure, and clear it of grids and ticks."""

import numpy as np

from lightcurves.notices import ReadError
from lightcurves.pictures.decoding import Colours
from lightcurves.pictures.masks import Mask, Pieces, in_strips, runs, spread, stroke

FAINTEST = 30  # of 255: what differs less from the background is not ink
Rule = tuple[int, int, int]  # a straight line's row, start and stop


def panel(colours: Colours) -> Colours:
    """Each pixel's difference from the background, within the largest pair of axes."""
    height, width, _ = colours.shape
    background = _commonest(colours[height // 7 : -height // 7, width // 7 : -width // 7])
    plain = strength(colours - background) < 7
    tinted = np.concatenate([plain[0], plain[-1], plain[:, 0], plain[:, -1]]).mean() < 0.5  # unlike the page round it
    if tinted:
        colours = colours[_longest(plain.mean(axis=1) > 0.12), _longest(plain.mean(axis=0) > 0.12)]
    ink = colours - background
    drawn = strength(ink) > FAINTEST
    if min(drawn.shape) < 30 or drawn.mean() > 0.6:
        raise ReadError("it has no plain background, as a plot has. Send a plot of brightness against phase.")
    return ink[_frame(strength(ink) > 3 * FAINTEST if tinted else drawn)]


def strength(ink: Colours) -> Colours:
    size = np.abs(ink)
    return np.asarray(np.maximum(np.maximum(size[..., 0], size[..., 1]), size[..., 2]))


def _commonest(colours: Colours) -> Colours:
    sample = colours[::3, ::3].reshape(-1, 3)
    keys = (sample >> 3).astype(np.int64) @ np.array([1024, 32, 1], np.int64)
    return np.asarray(np.median(sample[keys == np.bincount(keys).argmax()].astype(float), axis=0), np.int16)


def _longest(wanted: Mask) -> slice:
    """The longest stretch, across breaks as narrow as a grid's lines."""
    reach = max(len(wanted) // 120, 2)
    _, starts, stops = runs(~spread(~spread(wanted[None], 0, reach), 0, reach))
    longest = np.argmax(stops - starts) if len(starts) else None
    return slice(0) if longest is None else slice(starts[longest], stops[longest])


def _rules(drawn: Mask) -> list[Rule]:
    """Long, unbroken, horizontal lines that are thin for much of their length. A border round it all is none."""
    height, width = drawn.shape
    reach, (rows, starts, stops) = stroke(drawn), runs(drawn)
    long = (stops - starts > width / 4) & (stops - starts < 0.985 * width) & (rows > 0) & (rows < height - 1)
    return [
        (row, start, stop)
        for row, start, stop in np.column_stack([rows, starts, stops])[long].tolist()
        if drawn[[max(row - reach, 0), min(row + reach, height - 1)], start:stop].any(axis=0).mean() < 0.6
    ]


def _frame(drawn: Mask) -> tuple[slice, slice]:
    """Where an upright line and a level one form a lower left corner; failing that, the width of a level grid."""
    height, width = drawn.shape
    level, upright = _rules(drawn)[-200:], _rules(drawn.T)[:200]
    boxes = [
        # The lines of a grid without axes cross and run on, further than any tick.
        (top, bottom if bottom - row > height / 30 else row + 1, left if column - left > width / 50 else column, right)
        for row, left, right in level
        for column, top, bottom in upright
        if abs(column - left) < 0.05 * width and top + height / 5 < row < bottom + 0.06 * height
    ]
    for _, left, right in level if not boxes else ():
        alike = [row for row, start, stop in level if abs(start - left) + abs(stop - right) < 5]
        if np.count_nonzero(np.diff(alike) > height / 20) >= 2:
            boxes.append((max(alike[0] - height // 8, 0), alike[-1] + height // 8, left, right))

    def area(box: tuple[int, int, int, int]) -> int:
        return (box[1] - box[0]) * (box[3] - box[2])

    boxes = [box for box in boxes if area(box) > drawn.size / 8]  # A smaller one is a legend's.
    top, bottom, left, right = max(boxes, key=area, default=(0, height, 0, width))
    return slice(top, bottom), slice(left, right)


def without_rules(drawn: Mask, *, grid: bool = True) -> Mask:
    """Without the lines, solid or dashed, that cross the whole panel, and their ticks.

    Unless `grid`, level lines away from the edges stay: the constant light of a precise curve can look like one.
    """
    clear, solid = drawn.copy(), np.zeros_like(drawn)
    reach = stroke(drawn)
    for lines, marks, before, inner in ((clear, solid, drawn, grid), (clear.T, solid.T, drawn.T, True)):
        padded = np.pad(lines, ((2, 2), (0, 0)))
        for start, stop in _crossing(before, reach, inner=inner):
            marks[start:stop] = before[start:stop].any(axis=0).mean() > 0.95
            # What stands on both sides of the line, and of its blurred rim, goes on under it.
            lines[max(start - 1, 0) : stop + 1] &= padded[start] & padded[stop + 3]
    pieces = Pieces.of(clear)
    thin = np.minimum(pieces.heights, pieces.widths) <= reach
    short = np.maximum(pieces.heights, pieces.widths) < max(drawn.shape) / 20
    return clear & ~pieces.only(thin & short & (pieces.within(spread(solid, 3, 3)) > 0))


def _crossing(drawn: Mask, reach: int, *, inner: bool) -> list[tuple[int, int]]:
    """The first row of each level line, and the row after its last."""
    share, spanned = np.pad(drawn.mean(axis=1), reach), in_strips(drawn, 25).mean(axis=1)
    beside = (share[: -2 * reach] + share[2 * reach :]) / 2
    _, starts, stops = runs((spanned > 0.6) & (share[reach:-reach] > beside + 0.15))
    lines = [(start, stop) for start, stop in zip(starts, stops, strict=True) if stop - start <= reach + 1]
    whole = [(start, stop) for start, stop in lines if spanned[start:stop].max() > 0.9]
    edges = [(start, stop) for start, stop in whole if min(start, len(drawn) - stop) < len(drawn) / 40]
    if not inner:
        return edges
    grid = [line for line in whole if line not in edges and _regular(drawn[slice(*line)].max(axis=0))]
    # A legend may hide a part of a line, which is then known by being as thin as its fellows.
    thin = np.median([stop - start for start, stop in grid]) if len(grid) > 1 else 0
    return [line for line in lines if line in edges or line in grid or line[1] - line[0] <= thin]


def _regular(line: Mask) -> bool:
    """Whether it is unbroken or evenly dashed, and not a row of points with eclipses in it."""
    _, starts, stops = runs(~line[len(line) // 40 : -len(line) // 40])
    gaps = stops - starts
    return not len(gaps) or bool(len(gaps) > 10 and np.quantile(gaps, 0.95) <= 1.5 * np.median(gaps) + 1)
