"""What a model says about a light curve. Importing this does not import Keras."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from lightcurves.notices import Notice

CLASSES = ("C", "SD", "D")
NAMES = {"C": "contact", "SD": "semi-detached", "D": "detached"}
DECISIVE = 0.6  # Below this probability for the likeliest class, the answer is "don't know".


class Similar(NamedTuple):
    """A modelled star that the model was trained on."""

    name: str
    morphology: str
    period: float | None  # days
    distance: float  # between the two curves' signatures


@dataclass(frozen=True, slots=True)
class Answer:
    morphology: str
    probabilities: dict[str, float]  # for an eclipsing binary, were the three classes equally common
    eclipsing: float = 1.0
    reliable: bool = True
    warnings: tuple[Notice, ...] = ()
    networks: dict[str, dict[str, float]] = field(default_factory=dict)  # each one's own probabilities
    importance: tuple[float, ...] = ()  # of equal bins over phase 0 to 1, summing to 1
    similar: tuple[Similar, ...] = ()
    advice: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        lists = {
            "warnings": [asdict(notice) for notice in self.warnings],
            "importance": list(self.importance),
            "similar": [star._asdict() for star in self.similar],
            "advice": list(self.advice),
        }
        return {name: getattr(self, name) for name in self.__slots__} | lists

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Answer:
        tuples: dict[str, Any] = {
            "warnings": tuple(Notice(**notice) for notice in data["warnings"]),
            "importance": tuple(data["importance"]),
            "similar": tuple(Similar(**star) for star in data["similar"]),
            "advice": tuple(data["advice"]),
        }
        return cls(**data | tuples)


def by_class(probabilities: Sequence[float] | np.ndarray[Any, Any]) -> dict[str, float]:
    return dict(zip(CLASSES, map(float, probabilities), strict=True))


def ranked(probabilities: dict[str, float]) -> list[str]:
    """The classes, likeliest first."""
    return sorted(CLASSES, key=lambda name: -probabilities[name])


def doubts(probabilities: dict[str, float], eclipsing: float) -> list[Notice]:
    """The reasons that these numbers themselves give for answering "don't know"."""
    if eclipsing < 0.5:
        message = (
            "This curve looks more like a pulsating or rotating star, a transit or noise than an eclipsing binary."
        )
        return [Notice("not_eclipsing", message)]
    first, second, _ = ranked(probabilities)
    if probabilities[first] < DECISIVE:
        return [Notice("undecided", f"The curve does not decide between {NAMES[first]} and {NAMES[second]}.")]
    return []


def doubted(answer: Answer, reasons: Sequence[Notice]) -> Answer:
    """The answer, unreliable if there are reasons that the model could not see."""
    return replace(answer, reliable=False, warnings=(*reasons, *answer.warnings)) if reasons else answer


def _mean(probabilities: Sequence[dict[str, float]]) -> dict[str, float]:
    return {name: sum(each[name] for each in probabilities) / len(probabilities) for name in CLASSES}


def combine(answers: Sequence[Answer]) -> Answer:
    """One answer for a star from those for its bands.

    The bands show the same geometry and mislead in the same ways, so their probabilities are averaged, not multiplied.
    A band with too little data counts only where no band has enough.
    """
    own = {"not_eclipsing", "undecided"}
    sound = [each for each in answers if each.reliable or all(n.code != "insufficient_data" for n in each.warnings)]
    counted = sound or list(answers)
    if len(counted) == 1:
        return counted[0]
    probabilities = _mean([each.probabilities for each in counted])
    eclipsing = sum(each.eclipsing for each in counted) / len(counted)
    morphology, reasons = ranked(probabilities)[0], doubts(probabilities, eclipsing)
    warnings = {n.code: n for each in counted for n in each.warnings if n.code not in own}
    if len({each.morphology for each in counted if each.reliable}) > 1:
        warnings["bands_disagree"] = Notice("bands_disagree", "The bands favour different classes. Look at each one.")
    networks = {name: [e.networks[name] for e in counted if name in e.networks] for e in counted for name in e.networks}
    return replace(
        max(counted, key=lambda each: each.probabilities[morphology]),  # for its explanation
        morphology=morphology,
        probabilities=probabilities,
        eclipsing=eclipsing,
        reliable=bool(sound) and not reasons,
        warnings=(*reasons, *warnings.values()),
        networks={name: _mean(each) for name, each in networks.items()},
    )
