"""Synthetic stars to learn from: their classes are true by construction, where real labels are few or only shapes."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from classifier.networks.answers import CLASSES
from classifier.networks.examples import Example
from lightcurves import synthetic
from lightcurves.folding import Folded, fold_phases
from lightcurves.populations import near_contact

SYNTHETIC = "synthetic"  # as evidence and as a source


@dataclass(frozen=True, slots=True)
class Simulated(Example):
    near_contact: bool = False


def folded(star: synthetic.Synthetic) -> Folded:
    return fold_phases((star.curve.time - star.epoch) / star.period, *star.curve.flux(), star.period)


def simulate(binaries: int, impostors: int, seed: int) -> Iterator[Simulated]:
    """Stars of each class and kind in turn, as anything from a sparse survey to a satellite would see them."""
    rng = np.random.default_rng([seed, 1])
    for index in range(binaries + impostors):
        precise = rng.random() < 0.2  # a satellite's curve, an observer's run, or a model's smooth line
        low, high = (60, 4000) if precise else (50, 1200)
        points = round(math.exp(rng.triangular(math.log(low), math.log(400), math.log(high))))
        noise = math.exp(rng.uniform(-8.5, -5) if precise else rng.uniform(-5, -2.7))
        band, flawed = str(rng.choice(list(synthetic.BANDS), p=[0.1, 0.45, 0.25, 0.2])), rng.random() < 0.6
        if index < binaries:
            star = synthetic.binary(rng, CLASSES[index % 3], points=points, noise=noise, band=band, flawed=flawed)
        else:
            kind = synthetic.IMPOSTORS[index % len(synthetic.IMPOSTORS)]
            star = synthetic.impostor(rng, kind, points=points, band=band, flawed=flawed and not precise)
        marginal = star.system is not None and near_contact(star.system)
        yield Simulated(
            f"{SYNTHETIC} {index}", folded(star), star.morphology, SYNTHETIC, source=SYNTHETIC, near_contact=marginal
        )
