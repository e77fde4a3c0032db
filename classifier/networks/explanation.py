"""Why a model answered as it did: the phases that mattered, and the modelled stars that look alike."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from classifier.networks.answers import Similar
from classifier.networks.binning import PHASES, Binned, Floats, bridged
from classifier.networks.examples import OTHER, Example
from classifier.networks.shape import SAMPLES, signatures

WINDOWS = 8  # over half a cycle
LOOK_ALIKES = 3
MOST_CONFIRMED = 5000


def importance(curves: Binned, logits: Callable[[Binned], NDArray[np.floating]]) -> NDArray[np.float64]:
    """How far the likeliest class's lead moves when a range of phase and its mirror image are drawn straight.

    A row for each curve, of 2 * WINDOWS shares that sum to 1.
    """
    window = np.minimum(np.minimum(PHASES, 1 - PHASES) * 2 * WINDOWS, WINDOWS - 1).astype(int)
    known = window != np.arange(-1, WINDOWS)[:, None]  # The first copy stays whole.
    copies = curves[np.repeat(np.arange(len(curves)), WINDOWS + 1)]
    copies = replace(copies, flux=bridged(copies.flux, np.tile(known, (len(curves), 1))))
    scores = logits(copies).reshape(len(curves), WINDOWS + 1, -1)
    scores = scores - scores.mean(axis=2, keepdims=True)
    lead = scores[np.arange(len(curves)), :, scores[:, 0].argmax(axis=1)]
    moved = np.abs(lead[:, 1:] - lead[:, :1]) + 1e-6
    return np.asarray(np.hstack([moved, moved[:, ::-1]]) / (2 * moved.sum(axis=1, keepdims=True)), float)


@dataclass(frozen=True, slots=True)
class Confirmed:
    """The modelled binaries that a model has learnt from."""

    stars: tuple[tuple[str, str, float | None], ...] = ()  # name, class, period
    signatures: Floats = field(default_factory=lambda: np.zeros((0, SAMPLES + 2), np.float32))

    @classmethod
    def load(cls, path: Path) -> Confirmed:
        with np.load(path) as arrays:
            periods = [period or None for period in arrays["periods"].tolist()]
            stars = zip(arrays["names"].tolist(), arrays["classes"].tolist(), periods, strict=True)
            return cls(tuple(stars), arrays["signatures"])

    def save(self, path: Path) -> None:
        np.savez_compressed(
            path,
            names=np.array([star[0] for star in self.stars], str),
            classes=np.array([star[1] for star in self.stars], str),
            periods=np.array([star[2] or 0.0 for star in self.stars]),
            signatures=self.signatures,
        )

    def adding(self, examples: Sequence[Example]) -> Confirmed:
        """One curve for each star; a newer label replaces an older."""
        new = {each.star: each for each in examples if each.evidence == "modelled" and each.morphology != OTHER}
        old = [row for row, star in enumerate(self.stars) if star[0] not in new]
        stars = [self.stars[row] for row in old] + [(e.star, e.morphology, e.fold.period) for e in new.values()]
        shapes = np.vstack([self.signatures[old], signatures(Binned.of([each.fold for each in new.values()]))])
        return Confirmed(tuple(stars[:MOST_CONFIRMED]), shapes[:MOST_CONFIRMED])

    def nearest(self, curves: Binned) -> list[tuple[Similar, ...]]:
        own, known = signatures(curves), self.signatures
        squares = (own**2).sum(axis=1)[:, None] + (known**2).sum(axis=1) - 2 * own @ known.T
        distances = np.sqrt(np.maximum(squares, 0))
        return [
            tuple(
                Similar(*self.stars[star], round(float(row[star]), 3))
                for star in map(int, np.argsort(row)[:LOOK_ALIKES])
            )
            for row in distances
        ]
