"""Synthetic stars to learn from: their classes are true by construction, where real labels are few or only shapes."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, cycle, islice

import numpy as np

from classifier.networks.answers import CLASSES
from classifier.networks.examples import Example
from lightcurves import synthetic
from lightcurves.folding import Folded, fold_phases
from lightcurves.populations import near_contact

SYNTHETIC = "synthetic"  # as evidence and as a source
PRECISE_SHARE = 0.28  # of curves: a satellite's, an observer's run, or a model's smooth line
LONG_CADENCE = 30 / 1440  # days: Kepler's usual exposure


@dataclass(frozen=True, slots=True)
class Simulated(Example):
    near_contact: bool = False


def folded(star: synthetic.Synthetic) -> Folded:
    return fold_phases((star.curve.time - star.epoch) / star.period, *star.curve.flux(), star.period)


def _log_triangular(rng: np.random.Generator, low: float, commonest: float, high: float) -> float:
    return math.exp(rng.triangular(math.log(low), math.log(commonest), math.log(high)))


def _observed(rng: np.random.Generator, kind: str) -> synthetic.Synthetic:
    """A binary of a class, or an impostor of a kind, as anything from a sparse survey to a satellite would see it."""
    precise = rng.random() < PRECISE_SHARE
    points = round(_log_triangular(rng, 50, 500, 6000) if precise else _log_triangular(rng, 35, 350, 1200))
    band, flawed = str(rng.choice(list(synthetic.BANDS), p=[0.1, 0.4, 0.25, 0.25])), rng.random() < 0.6
    if kind in synthetic.IMPOSTORS:
        return synthetic.impostor(rng, kind, points=points, band=band, flawed=flawed and not precise)
    if not precise:
        noise = _log_triangular(rng, 0.005, 0.035, 0.13)
        return synthetic.binary(rng, kind, points=points, noise=noise, band=band, flawed=flawed)
    # A satellite's large pixels take in brighter neighbours, and it still sees the eclipses.
    blending = 1 - _log_triangular(rng, 0.02, 0.2, 0.5) if rng.random() < 0.25 else 0.0
    return synthetic.binary(
        rng,
        kind,
        points=points,
        noise=_log_triangular(rng, 1e-4, 2e-3, 0.01) * (1 - blending),
        band=band,
        flawed=flawed and not blending,
        exposure=LONG_CADENCE * (rng.random() < 0.25),
        blending=blending,
    )


def simulate(binaries: int, impostors: int, seed: int) -> Iterator[Simulated]:
    """Binaries of each class in turn, and then impostors of each kind."""
    rng = np.random.default_rng([seed, 1])
    kinds = chain(islice(cycle(CLASSES), binaries), islice(cycle(synthetic.IMPOSTORS), impostors))
    for index, kind in enumerate(kinds):
        star = _observed(rng, kind)
        marginal = star.system is not None and near_contact(star.system)
        yield Simulated(
            f"{SYNTHETIC} {index}", folded(star), star.morphology, SYNTHETIC, source=SYNTHETIC, near_contact=marginal
        )
