"""How wide one orbit is in a figure, found from the curve alone: the numbers on the axes are not read."""

import numpy as np
from scipy import fft, ndimage
from scipy.signal import find_peaks

from lightcurves.curve import FloatArray
from lightcurves.pictures.masks import Mask, runs

BINS = 200
SHORTEST = 0.3  # of the width: a figure shows three cycles at most


def cycle_width(drawn: Mask, x: FloatArray, height: FloatArray) -> float:
    """In pixels. `x` is sorted and starts at 0; `height` is the brightness, in any unit."""
    span = x[-1] * (1 + 1 / len(x))
    shape = outline(x / span, height)
    copied = _copied(drawn[:, np.argmax(drawn.any(axis=0)) :][:, : int(span)]) if _grainy(drawn) else None
    if copied and _mismatch(shape, shift := round(copied / span * BINS))[0] < 0.25:
        halved = minima(shape[:shift]) < 2 and np.mean(shape[:shift] < 0.5) > 0.25  # one of two like, broad minima
        return min(2 * copied, span) if halved else copied
    repeat = _repeated(shape)
    return float(span * repeat / BINS if repeat else span)


def outline(share: FloatArray, height: FloatArray) -> FloatArray:
    """The curve in equal bins from 0 to 1, scaled to run from 0 to 1. `share` is sorted."""
    reach = int(np.clip(len(height) / BINS, 1, 7))
    smooth = ndimage.median_filter(height, 2 * reach + 1, mode="nearest")
    fine = np.interp((np.arange(8 * BINS) + 0.5) / (8 * BINS), share, smooth)
    shape = ndimage.gaussian_filter1d(fine.reshape(BINS, 8).mean(axis=1), 1.0)
    return np.asarray((shape - shape.min()) / (np.ptp(shape) or 1))


def _grainy(drawn: Mask) -> bool:
    """Whether single points show. A smooth band or line is one stroke in nearly every column."""
    strokes = np.bincount(runs(drawn.T)[0], minlength=drawn.shape[1])
    return bool(np.mean(np.trim_zeros(strokes) != 1) > 0.1)


def _copied(drawn: Mask) -> float | None:
    """The shift at which the very same points come again, as they do where a figure shows more than one cycle."""
    width, ink = drawn.shape[1], drawn[drawn.any(axis=1)].astype(np.float32)
    scale = max(width / 150, 3)
    grain = ndimage.gaussian_filter1d(ink, 1.0, axis=1) - ndimage.gaussian_filter1d(ink, scale, axis=1)
    grain -= ndimage.gaussian_filter1d(grain, 1.5 * scale, axis=0)  # the flank of an eclipse is no grain
    size = fft.next_fast_len(2 * width)
    products = fft.irfft((np.abs(fft.rfft(grain, size, axis=1)) ** 2).sum(axis=0), size)[:width]
    energy = np.cumsum((grain**2).sum(axis=0)) + 1e-9
    shared = np.sqrt(energy[::-1] * (energy[-1] - np.append(0, energy[:-1])).clip(1e-9))
    likeness, shifts = products / shared, np.arange(width)
    allowed = (shifts > SHORTEST * width) & (shifts < 0.97 * width)
    # A short overlap agrees by chance more easily.
    found = allowed & (likeness > np.maximum(0.35, 0.12 / np.sqrt(1 - shifts / width)))
    if not found.any():
        return None
    first = np.argmax(found & (likeness > 0.85 * likeness[found].max()))
    return float(first + likeness[first : first + 4].argmax())


def _mismatch(shape: FloatArray, shift: int) -> tuple[float, float]:
    """How much the overlap of the shifted curve differs, and how much it varies."""
    one, other = shape[: BINS - shift], shape[shift:]
    return float(np.sqrt(np.mean((one - other) ** 2))), float(np.std(one + other) / 2)


def _repeated(shape: FloatArray) -> float | None:
    """The shift, in bins, at which the outline comes again. Two like minima alone are taken for one orbit's."""
    shifts = np.arange(int(0.15 * BINS), int(0.93 * BINS))
    differences, variations = np.array([_mismatch(shape, shift) for shift in shifts.tolist()]).T
    ratio = np.where(variations > 0.08, differences / variations.clip(1e-9), np.inf)
    found = shifts[(ratio < 0.4) & (ratio == ndimage.minimum_filter1d(ratio, 21))]
    for shift in found.tolist():
        if shift > 0.53 * BINS or (shift >= SHORTEST * BINS and minima(shape[:shift]) > 1):
            return float(shift)
    return 2.0 * found[0] if len(found) and SHORTEST < 2 * found[0] / BINS < 0.96 else None


def minima(cycle: FloatArray) -> int:
    """How many dips one turn of an outline has, beyond what its roughness explains."""
    turned = np.roll(cycle, -int(cycle.argmax()))
    rough = np.median(np.abs(turned - ndimage.gaussian_filter1d(turned, 2.0)))
    return len(find_peaks(-np.append(turned, turned[0]), prominence=max(0.04, 12 * rough))[0])
