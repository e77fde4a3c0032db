"""A labelled light curve, as training takes it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from lightcurves.folding import Folded

if TYPE_CHECKING:
    from lightcurves.stars import Star

EVIDENCE = ("modelled", "inspected", "catalogue")  # strongest first
OTHER = "OTHER"


@dataclass(frozen=True, slots=True)
class Example:
    star: str  # the same for all curves of one star, which stay on one side of every split
    fold: Folded
    morphology: str  # C, SD, D or OTHER
    evidence: str
    ra: float | None = None  # degrees
    dec: float | None = None
    weight: float = 1.0  # beside the others of its class and evidence
    source: str = ""  # the survey or contributor


def examples_of(star: Star) -> Iterator[Example]:
    """A labelled star's bands, which together weigh one. A label without evidence counts as a catalogue's."""
    folds = [fold for fold in star.analysis.folds if fold]
    if star.morphology:
        evidence, source = star.evidence or "catalogue", star.fields.get("data_source", "")
        for fold in folds:
            yield Example(star.name, fold, star.morphology, evidence, star.ra, star.dec, 1 / len(folds), source)
