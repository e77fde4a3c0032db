"""Two models' answers for the same stars, and the scores that follow from them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from classifier.networks.answers import CLASSES, Answer, combine

if TYPE_CHECKING:
    from classifier.networks.examples import Example
    from classifier.networks.model import Model

Floats = NDArray[np.float64]

# Some published solutions are wrong. Without a floor, one such star could outweigh all the others.
LEAST_PROBABILITY = 0.01
BATCH = 64


@dataclass(frozen=True, slots=True)
class Panel:
    """A row for each star."""

    stars: Sequence[str]
    labels: NDArray[np.int64]  # indices into CLASSES
    active: Floats  # the probability of each class
    candidate: Floats

    @property
    def counts(self) -> dict[str, int]:
        return dict(zip(CLASSES, np.bincount(self.labels, minlength=len(CLASSES)).tolist(), strict=True))

    @property
    def weights(self) -> Floats:
        """They sum to 1, and give each class an equal part, as the models' probabilities assume."""
        weights = 1 / np.bincount(self.labels)[self.labels]
        return np.asarray(weights / weights.sum())

    def losses(self, probabilities: Floats) -> Floats:
        return -np.log(np.maximum(probabilities[np.arange(len(self.labels)), self.labels], LEAST_PROBABILITY))

    def confusion(self, probabilities: Floats) -> NDArray[np.int64]:
        """Labels down, answers across."""
        size = len(CLASSES)
        return np.bincount(self.labels * size + probabilities.argmax(axis=1), minlength=size**2).reshape(size, size)

    def score(self, probabilities: Floats) -> dict[str, Any]:
        confusion, losses = self.confusion(probabilities), self.losses(probabilities)
        present = {name: row for row, name in enumerate(CLASSES) if confusion[row].any()}
        recall = {name: float(confusion[row, row] / confusion[row].sum()) for name, row in present.items()}
        return {
            "stars": self.counts,
            "log_loss": float(losses @ self.weights),
            "balanced_accuracy": sum(recall.values()) / len(recall),
            "recall": recall,
            "class_log_loss": {name: float(losses[self.labels == row].mean()) for name, row in present.items()},
            "confusion": confusion.tolist(),
        }

    def scores(self) -> dict[str, dict[str, Any]] | None:
        return {"active": self.score(self.active), "candidate": self.score(self.candidate)} if self.stars else None


def convene(examples: Iterable[Example], active: Model, candidate: Model, pause: Callable[[], None]) -> Panel:
    """Ask both models about each star, as the portal would: all its bands together. `pause` is called between batches.

    A curve that no model would answer for, such as one with an eclipse missing, says nothing of either.
    """
    stars: list[str] = []
    labels: list[int] = []
    answers: tuple[list[list[float]], ...] = ([], [])
    waiting: list[list[Example]] = []

    def ask() -> None:
        pause()
        for model, given in zip((active, candidate), answers, strict=True):
            bands = iter(model.predict([example.fold for star in waiting for example in star]))
            given += [_probabilities([next(bands) for _ in star]) for star in waiting]
        waiting.clear()

    for star, curves in groupby((each for each in examples if each.fold.quality.usable), attrgetter("star")):
        waiting.append(list(curves))
        stars.append(star)
        labels.append(CLASSES.index(waiting[-1][0].morphology))
        if sum(map(len, waiting)) >= BATCH:
            ask()
    if waiting:
        ask()
    return Panel(stars, np.array(labels, np.int64), *(np.reshape(given, (-1, len(CLASSES))) for given in answers))


def _probabilities(bands: list[Answer]) -> list[float]:
    probabilities = combine(bands).probabilities
    return [probabilities[name] for name in CLASSES]
