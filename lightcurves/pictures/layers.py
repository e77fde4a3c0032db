"""Tell the measurements from whatever else is drawn in a panel, by colour."""

from collections.abc import Iterator

import numpy as np

from lightcurves.pictures.decoding import Colours
from lightcurves.pictures.masks import STRIPS, Mask, Pieces, coverage, runs, spread
from lightcurves.pictures.panel import FAINTEST, strength, without_rules

HUES = 12


def data_ink(ink: Colours) -> Mask:
    """The most particular colour that spans the panel and is more than a line, as a model's curve would be."""
    power = strength(ink)
    drawn = power > FAINTEST
    unruled = without_rules(drawn)
    grid = coverage(unruled) > 0.5
    everything = unruled if grid else without_rules(drawn, grid=False)
    for layer in _layers(ink, everything):
        peaks = (power * (layer & everything)).max(axis=0)
        if coverage(layer & everything) > 0.85 * coverage(everything):
            for share in (0.55, 0.25):
                strong = without_rules(layer & drawn & (power > share * np.median(peaks[peaks > 0])), grid=grid)
                if coverage(strong) > 0.85 * coverage(everything) and not _mere_line(strong, unruled):
                    return strong
    return everything


def _layers(ink: Colours, everything: Mask) -> Iterator[Mask]:
    """One band's colour, where there are several; then all that is coloured; then all."""
    red, green, blue = np.moveaxis(ink, 2, 0)
    across, up = red - (green + blue) / np.float32(2), (green - blue) * np.float32(0.87)
    coloured = across**2 + up**2 > np.maximum(0.13 * strength(ink), 16) ** 2
    if (coloured & everything).any():
        hue = np.full(coloured.shape, -1)
        hue[coloured] = np.round(np.arctan2(up[coloured], across[coloured]) * HUES / (2 * np.pi)) % HUES
        commonest = np.bincount(hue[coloured & everything]).argmax()
        own = np.isin(hue, (commonest + np.arange(-1, 2)) % HUES)
        if _offset(own & everything, coloured & everything & ~own):
            yield own
        yield coloured
    yield np.ones_like(coloured)


def _offset(one: Mask, other: Mask) -> bool:
    """Whether they are two curves, and not two seasons of one."""
    apart = []
    for strips in zip(*(np.array_split(mask, STRIPS, axis=1) for mask in (one, other)), strict=True):
        first, second = (np.nonzero(strip)[0] for strip in strips)
        if len(first) and len(second):
            apart.append(abs(first.mean() - second.mean()) > first.std() + 2 or second.std() > 2 * first.std() + 2)
    return sum(apart) > STRIPS / 2


def _mere_line(layer: Mask, everything: Mask) -> bool:
    """Whether it is one stroke, through other ink that spans the panel too."""
    _, starts, stops = runs(layer.T)
    pieces = Pieces.of(spread(layer, 1, 1))
    thin = np.quantile(stops - starts, 0.3) < max(layer.shape) / 110
    joined = pieces.within(layer)[pieces.widths > layer.shape[1] / 15].sum() > 0.9 * layer.sum()
    return bool(thin and joined) and coverage(everything & ~spread(layer, 2, 2)) > 0.7
