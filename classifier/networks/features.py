"""What the `profile` network reads: a curve's shape on a grid, and the numbers that a picture loses."""

import numpy as np

from classifier.networks.binning import BINS, PHASES, Binned, Floats

STEPS = BINS // 2
CHANNELS = 4
HARMONICS = 6
NUMBERS = 11 + 3 * HARMONICS

_TURNS = 2 * np.pi * np.outer(PHASES, np.arange(1, HARMONICS + 1))
_SERIES = np.hstack([np.ones((BINS, 1)), np.cos(_TURNS), np.sin(_TURNS)]).astype(np.float32)
_PRODUCTS = np.einsum("bi,bj->bij", _SERIES, _SERIES).reshape(BINS, -1)


def _fourier(curves: Binned) -> tuple[Floats, Floats]:
    """Cosine and sine terms by least squares, from which surveys draw their classes (Rucinski 1993; Pojmański 2002)."""
    weight, terms = curves.count + np.float32(0.02), _SERIES.shape[1]
    normal = (weight @ _PRODUCTS).reshape(-1, terms, terms)
    solved = np.linalg.solve(normal, ((weight * curves.flux) @ _SERIES)[..., None])[..., 0]
    return solved[:, 1 : HARMONICS + 1], solved[:, HARMONICS + 1 :]


def features(curves: Binned) -> list[Floats]:
    """Arrays of shape (curves, STEPS, CHANNELS) and (curves, NUMBERS), of order 1."""
    fine, broad = curves.smoothed(0.005, step=2), curves.smoothed(0.02, step=2)
    top = broad.max(axis=1, keepdims=True)
    depth = np.maximum(top - fine.min(axis=1, keepdims=True), 1e-3)
    points = curves.count.sum(axis=1)
    nearby = curves.count[:, 0::2] + curves.count[:, 1::2]
    shape = (top - fine) / depth
    channels = [
        2 * shape - 0.5,
        np.arcsinh((top - broad) / depth * 15) / 2 - 0.5,  # what happens between the eclipses
        np.arcsinh((top - fine) / 0.04) / 2 - 0.5,
        (nearby == 0) * np.float32(0.5),
    ]
    cosines, sines = _fourier(curves)
    depth, known = depth[:, 0], ~np.isnan(curves.period)
    period = np.log10(np.where(known, curves.period, 1))
    scatter = curves.scatter / depth
    secondary = shape[:, STEPS // 2 - 3 : STEPS // 2 + 4].max(axis=1)
    second, fourth = cosines[:, 1], cosines[:, 3]
    numbers = [
        known,
        np.clip(period, -1.5, 2.5),
        np.tanh(3 * (period + 0.2)) * known,  # The classes change quickest near 0.6 days.
        np.log10(depth) * 2 + 1,
        3 * depth - 1,
        # Past these limits a curve is simply clean, whichever instrument made it.
        np.log10(np.clip(scatter, 0.01, 3)) * 2 + 2,
        np.log10(np.clip(scatter / np.sqrt(points), 1e-3, 1)) * 2 + 4.5,
        3 * secondary - 1.5,
        4 * shape.mean(axis=1) - 1,
        np.arcsinh((fourth - second * (0.125 - second)) / 0.005),  # Rucinski's envelope of contact binaries
        np.clip(fourth / np.minimum(second, -0.003), -1, 2) * 3 - 1,
    ]
    terms = [np.arcsinh(cosines / 0.03), 5 * cosines / depth[:, None], 5 * sines / depth[:, None]]
    return [
        np.stack(channels, axis=-1, dtype=np.float32),
        np.clip(np.column_stack([*numbers, *terms]), -6, 6).astype(np.float32),
    ]
