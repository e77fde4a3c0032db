"""The picture that the image network reads: dark dots on white, from phase 0.25 to 1.25, with no axes."""

from io import BytesIO

import numpy as np
from numpy.typing import NDArray

from lightcurves.folding import Folded

SIZE = 256  # pixels a side
MARGIN = 0.05  # of the data's range on each side, as Matplotlib leaves

_ROWS, _COLUMNS = np.mgrid[-2:3, -2:3]
# A dot five pixels across, with a soft rim: (squared radius, grey) from the outside in.
_RINGS = [
    ((_ROWS * SIZE + _COLUMNS)[limit >= _ROWS**2 + _COLUMNS**2], grey) for limit, grey in ((5, 150), (4, 70), (2, 0))
]


def render(fold: Folded) -> NDArray[np.uint8]:
    """The flux axis spans the points, except lone ones far beyond the curve's own range."""
    quality = fold.quality
    depth = max(quality.primary_depth, quality.secondary_depth)
    slack = 4 * quality.scatter + 0.15 * depth
    shown = (fold.flux > 1 - depth - slack) & (fold.flux < 1 + slack)
    if shown.mean() < 0.97:
        shown[:] = True
    flux = fold.flux[shown]
    height = (flux.max() - flux) / np.ptp(flux) if np.ptp(flux) else np.full(len(flux), 0.5)
    centres = _pixel(height) * SIZE + _pixel((fold.phase[shown] - 0.25) % 1)
    if len(centres) > 4 * SIZE * 4:
        centres = np.flatnonzero(np.bincount(centres))
    image = np.full(SIZE * SIZE, 255, np.uint8)
    for offsets, grey in _RINGS:
        image[centres[:, None] + offsets] = grey
    return image.reshape(SIZE, SIZE)


def png(image: NDArray[np.uint8]) -> bytes:
    from PIL import Image

    buffer = BytesIO()
    Image.fromarray(image).save(buffer, "PNG", compress_level=1)
    return buffer.getvalue()


def _pixel(share: NDArray[np.float64]) -> NDArray[np.int64]:
    return ((share + MARGIN) * (SIZE / (1 + 2 * MARGIN))).astype(np.int64)
