"""A fixed test that no contributor's labels can move."""

from functools import cache

import numpy as np

from classifier.networks.answers import CLASSES
from classifier.networks.examples import Example
from classifier.networks.simulations import SYNTHETIC, folded
from lightcurves import synthetic
from lightcurves.populations import near_contact

PER_CLASS = 60
PLAIN_DEPTH = 0.25  # of the primary eclipse; grazing eclipses tell little of the geometry


@cache
def _stars() -> tuple[Example, ...]:
    rng, stars = np.random.default_rng([0, 2]), list[Example]()  # Training's streams all end in 1.
    while len(stars) < PER_CLASS * len(CLASSES):
        star = synthetic.binary(rng, CLASSES[len(stars) % 3], points=500)
        fold = folded(star)
        if (
            fold.quality.usable
            and fold.quality.primary_depth > PLAIN_DEPTH
            and not (star.system and near_contact(star.system))
        ):
            stars.append(Example(f"reference {len(stars)}", fold, star.morphology, "modelled", source=SYNTHETIC))
    return tuple(stars)


def reference_set() -> list[Example]:
    """Well-observed synthetic binaries, equally many of each class, that no model is trained on."""
    return list(_stars())
