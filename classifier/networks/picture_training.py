"""Train the image network on pictures alone, by the paper's recipe."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from classifier.networks import image
from classifier.networks.answers import CLASSES
from classifier.networks.backend import keras
from classifier.networks.calibration import Correction
from classifier.networks.card import card, description, scores
from classifier.networks.examples import EVIDENCE
from classifier.networks.folder import ModelError
from classifier.networks.lessons import parts_of
from classifier.networks.model import Model
from classifier.networks.picture_sets import Pictured
from classifier.networks.training import Progress, Recipe


@dataclass(frozen=True, slots=True)
class Split:
    """Pictures with one kind of evidence, and every class on both sides."""

    training: Sequence[Pictured]
    validation: Sequence[Pictured]

    @classmethod
    def of(cls, training: Sequence[Pictured], validation: Sequence[Pictured], seed: int) -> Split:
        """By the strongest evidence that has enough. Without a validation set, a quarter of the stars form one."""
        everything = [*training, *validation]
        if training and not validation:
            held = parts_of(training, seed) == 0
            training, validation = ([training[row] for row in np.flatnonzero(side).tolist()] for side in (~held, held))
        for kind in EVIDENCE:
            sides = [
                [p for p in side if p.evidence == kind and p.morphology in CLASSES] for side in (training, validation)
            ]
            if all(len({each.morphology for each in side}) == len(CLASSES) for side in sides):
                return cls(*sides)
        counts = Counter(each.morphology for each in everything)
        raise ModelError(
            "Both training and validation need stars of each of C, SD and D with one kind of evidence; there are "
            f"{', '.join(f'{counts[name]} {name}' for name in CLASSES)} in all."
        )

    def labelled(self) -> tuple[image.Labelled, image.Labelled]:
        return _labelled(self.training), _labelled(self.validation)


def _labelled(pictures: Sequence[Pictured]) -> image.Labelled:
    """A star's pictures together weigh one."""
    per_star = Counter(each.star for each in pictures)
    return image.Labelled(
        image.shrunk(each.image for each in pictures),
        np.array([CLASSES.index(each.morphology) for each in pictures]),
        np.array([1 / per_star[each.star] for each in pictures]),
    )


def train_on_pictures(split: Split, recipe: Recipe, progress: Progress) -> Model:
    training, validation = split.labelled()
    report = keras.callbacks.LambdaCallback(
        on_epoch_end=lambda epoch, logs: progress("Training image", epoch + 1, recipe.epochs)
    )
    network, history = image.fit(
        training,
        validation,
        filters=recipe.filters,
        learning_rate=recipe.learning_rate,
        epochs=recipe.epochs,
        seed=recipe.seed,
        callbacks=[report],
    )
    logits = image.outputs(network, validation.images)
    correction = Correction.fit(logits, validation.labels, validation.balanced())
    correction.write(network.get_layer("classes"))
    sides = {"training": split.training, "validation": split.validation}
    about = description(
        {"image": network},
        evidence=split.training[0].evidence,
        seed=recipe.seed,
        curves=[(each.morphology, each.evidence, each.source, name) for name, side in sides.items() for each in side],
        history={"image": history},
        metrics={"image": scores(correction.apply(logits), validation.labels)},
        image_share=1.0,
    )
    learnt = (*split.training, *split.validation)
    stars = [(each.ra, each.dec, None) for each in learnt if each.ra is not None and each.dec is not None]
    return Model({"image": network}, about, card(about), list(stars))
