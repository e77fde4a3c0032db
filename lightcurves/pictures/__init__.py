"""A folded light curve from a picture of it, such as a paper's figure.

The points are traced and drawn again as `render` draws them, so that the image network never sees a figure's style.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d

from lightcurves.curve import FloatArray
from lightcurves.folding import Folded, fold_phases
from lightcurves.notices import Notice, ReadError
from lightcurves.pictures.cycle import BINS, cycle_width, minima, outline
from lightcurves.pictures.decoding import decode
from lightcurves.pictures.layers import data_ink
from lightcurves.pictures.masks import coverage
from lightcurves.pictures.panel import panel
from lightcurves.pictures.tracing import centres, one_curve
from lightcurves.rendering import render

NOMINAL_DEPTH = 0.5  # of the flux. The scale is not read, and the rendered image does not depend on it.
FEWEST_MARKS = 15
NO_CURVE = "no light curve was found in the picture. Send a plot of brightness against phase, cropped to its axes."

UPSIDE_DOWN = Notice("picture_inverted", "The eclipses point upwards, so the picture was turned over.")
NO_ECLIPSES = Notice(
    "not_eclipsing", "The curve in the picture lacks the symmetric minima of an eclipsing binary over a whole orbit."
)
ONE_ECLIPSE = Notice(
    "picture_unclear", "The picture seems to show one eclipse alone, and not a whole orbit. Send the whole curve."
)
WIDEST_LONE_ECLIPSE = 0.33  # cycles. Stars close enough for a wider one also show a second minimum, by their tides.
TOO_ROUGH = Notice("picture_unclear", "The points traced in the picture scatter too much to show one curve's shape.")


@dataclass(frozen=True, slots=True, eq=False)
class Picture:
    image: NDArray[np.uint8]  # as the image network reads it
    points: int  # that were traced
    cycles: float  # that the figure shows
    warnings: tuple[Notice, ...] = ()
    doubts: tuple[Notice, ...] = ()  # reasons not to rely on any answer


def read_picture(data: bytes, name: str) -> Picture:
    """The curve in a PNG or JPEG file. Raises `ReadError`, beginning with `name`, if it holds none."""
    try:
        return _read(data)
    except ReadError as error:
        raise ReadError(f"{name}: {error}") from error.__cause__


def _read(data: bytes) -> Picture:
    colours = decode(data)
    ink = data_ink(panel(colours))
    drawn = one_curve(ink)
    if coverage(drawn) < 0.3 or drawn.sum() < 0.12 * ink.sum():
        raise ReadError(NO_CURVE)
    x, y = centres(drawn)
    if len(x) < FEWEST_MARKS or np.ptp(y) < 8:
        raise ReadError(NO_CURVE)
    order = np.argsort(x, kind="stable")
    x, height = x[order] - x.min(), (y.max() - y[order]) / np.ptp(y)
    # A binary spends more of its time near maximum than near minimum.
    inverted = bool(outline(x / x[-1], height).mean() < 0.42)
    height = 1 - height if inverted else height
    width = cycle_width(drawn, x, height)
    once = _one_cycle(x, width)
    fold = fold_phases(x[once] / width, 1 - NOMINAL_DEPTH * (1 - height[once]))
    image = render(fold)
    if colours.shape[:2] == image.shape and np.array_equal(np.unique(colours), np.unique(image)):
        image, inverted = colours[..., 0].astype(np.uint8), False  # one of our own, which is already as it should be
    return Picture(image, len(fold.phase), round(float(x[-1] / width), 2), (UPSIDE_DOWN,) * inverted, _doubts(fold))


def _one_cycle(x: FloatArray, width: float) -> NDArray[np.bool_]:
    """The middle one, since the frame may cut the markers at either end."""
    return np.asarray(np.abs(x - x[-1] / 2) <= width / 2)


def _doubts(fold: Folded) -> tuple[Notice, ...]:
    quality = fold.quality
    if not quality.usable:
        return quality.warnings[-1:]
    if quality.scatter > 0.3 * quality.primary_depth:
        return (TOO_ROUGH,)
    shape, near = outline(fold.phase, fold.flux), BINS // 6
    broad = gaussian_filter1d(shape, 3, mode="wrap")
    lopsided = np.abs(broad[:near] - broad[: -near - 1 : -1]).mean() > 0.2
    one_wave = minima(shape) < 2 and np.mean(shape < 0.5) > 0.3
    deep_dips = np.count_nonzero(np.diff((broad < 0.5)[np.abs(broad - 0.5) > 0.15].astype(int)) > 0)
    if lopsided or one_wave or deep_dips > 2:
        return (NO_ECLIPSES,)
    lone = quality.secondary_depth < 0.05 * quality.primary_depth and quality.primary_width > WIDEST_LONE_ECLIPSE
    return (ONE_ECLIPSE,) if lone else ()
