"""A short description of a curve's shape that no model has a say in, for finding look-alikes."""

import numpy as np

from classifier.networks.binning import Binned, Floats
from lightcurves.folding import Folded

SAMPLES = 32


def signatures(curves: Binned) -> Floats:
    """The dimming over half a cycle, mirrored halves averaged, in units of its depth; and then that depth."""
    flux = curves.smoothed(0.01, step=4)
    flux = (flux + np.roll(flux[:, ::-1], 1, axis=1))[:, : SAMPLES + 1] / 2
    dimming = flux.max(axis=1, keepdims=True) - flux
    depth = np.maximum(dimming.max(axis=1, keepdims=True), 1e-4)
    return np.hstack([dimming / depth, np.sqrt(depth)]).astype(np.float32)


def signature(fold: Folded) -> Floats:
    """34 numbers. The nearer two signatures are, by Euclid's measure, the more alike their curves look."""
    return np.asarray(signatures(Binned.of([fold]))[0])
