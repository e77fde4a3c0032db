"""Ask a model about labelled curves and pictures, a chunk at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from classifier.networks.answers import CLASSES, Answer, combine, doubted, ranked
from classifier.networks.examples import Example
from classifier.networks.folder import TrainedStar
from classifier.networks.lessons import SAME_STAR
from classifier.networks.model import CHUNK, Model
from classifier.networks.picture_sets import Pictured
from classifier.networks.reports.metrics import Scored
from lightcurves.rendering import render

SHOWN = 4  # of the best and of the worst curves in each class

Case = Example | Pictured


class Shown(NamedTuple):
    case: Case
    answer: Answer

    @property
    def chance(self) -> float:
        """Of the labelled class."""
        return self.answer.probabilities[self.case.morphology]

    @property
    def image(self) -> NDArray[np.uint8]:
        return render(self.case.fold) if isinstance(self.case, Example) else self.case.image


@dataclass(slots=True)
class Scoring:
    stars: list[Scored] = field(default_factory=list)
    curves: int = 0
    extremes: dict[str, list[Shown]] = field(default_factory=lambda: {name: [] for name in CLASSES})  # best first


def score(model: Model, cases: Iterable[Case], progress: Callable[[], None]) -> Scoring:
    """Each star counts once, with the answer of all its curves together."""
    scoring, learnt = Scoring(), _Learnt(model.stars)
    stars: dict[tuple[str, str, str], tuple[str, list[Answer], set[bool | None]]] = {}
    for case, answer in _answered(model, cases, progress):
        scoring.curves += 1
        _, answers, seen = stars.setdefault((case.star, case.morphology, case.evidence), (case.source, [], set()))
        answers.append(answer)
        seen.add(any(each.name == case.star for each in answer.similar) or learnt.includes(case))
        if (kept := scoring.extremes.get(case.morphology)) is not None:
            kept.append(Shown(case, answer))
            kept.sort(key=lambda shown: -shown.chance)
            del kept[SHOWN:-SHOWN]
    for (name, label, evidence), (source, answers, seen) in stars.items():
        answer = combine(answers)
        scoring.stars.append(
            Scored(
                name,
                label,
                answer.morphology,
                evidence,
                source,
                answer.probabilities,
                eclipses=answer.eclipsing >= 0.5 if "profile" in answer.networks else None,
                reliable=answer.reliable,
                networks={network: ranked(chances)[0] for network, chances in answer.networks.items()},
                trained_on=True if True in seen else False if False in seen else None,
            )
        )
    return scoring


def _answered(model: Model, cases: Iterable[Case], progress: Callable[[], None]) -> Iterator[tuple[Case, Answer]]:
    waiting = iter(cases)
    while chunk := list(islice(waiting, CHUNK // 4)):
        progress()
        curves = [case for case in chunk if isinstance(case, Example)]
        yield from zip(curves, model.predict([case.fold for case in curves]), strict=True)
        if pictures := [case for case in chunk if isinstance(case, Pictured)]:
            answers = model.predict_pictures([case.image for case in pictures])
            yield from ((case, doubted(each, case.doubts)) for case, each in zip(pictures, answers, strict=True))


class _Learnt:
    """A model's stars. As in its own splits, whatever lies within 30 arcseconds of one counts as that star."""

    def __init__(self, stars: Sequence[TrainedStar]) -> None:
        self._sky = KDTree(np.reshape([self._direction(ra, dec) for ra, dec, _ in stars], (-1, 3)))

    def includes(self, case: Case) -> bool | None:
        if case.ra is None or case.dec is None or not self._sky.n:
            return None
        return bool(self._sky.query_ball_point(self._direction(case.ra, case.dec), SAME_STAR))

    @staticmethod
    def _direction(ra: float, dec: float) -> NDArray[np.float64]:
        around, up = np.exp(1j * np.radians([ra, dec]))
        return np.array([up.real * around.real, up.real * around.imag, up.imag])
