"""Training examples as arrays, each star in one of a few parts so that every part can be held out in turn."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import groupby
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from classifier.networks.answers import CLASSES
from classifier.networks.binning import Binned
from classifier.networks.examples import EVIDENCE, OTHER, Example
from classifier.networks.simulations import Simulated

if TYPE_CHECKING:
    from classifier.networks.picture_sets import Pictured

PARTS = 4
LABELS = (*CLASSES, OTHER)
SAME_STAR = np.radians(30 / 3600)


@dataclass(frozen=True, slots=True)
class Lessons:
    curves: Binned
    label: NDArray[np.int64]  # index into LABELS
    evidence: NDArray[np.str_]
    weight: NDArray[np.float64]
    part: NDArray[np.int64]
    near_contact: NDArray[np.bool_]  # known of synthetic stars alone

    @classmethod
    def of(cls, examples: Sequence[Example], seed: int) -> Lessons:
        return cls(
            Binned.of([each.fold for each in examples]),
            np.array([LABELS.index(each.morphology) for each in examples], np.int64),
            np.array([each.evidence for each in examples], str),
            np.array([each.weight for each in examples], float),
            parts_of(examples, seed),
            np.array([isinstance(each, Simulated) and each.near_contact for each in examples], bool),
        )

    def __len__(self) -> int:
        return len(self.label)

    def __getitem__(self, rows: NDArray[Any]) -> Lessons:
        return Lessons(*(getattr(self, each.name)[rows] for each in fields(self)))

    @property
    def binary(self) -> NDArray[np.bool_]:
        return self.label < len(CLASSES)

    def classed_by(self, *evidence: str) -> NDArray[np.bool_]:
        """Which are binaries with one of these kinds of evidence."""
        return self.binary & np.isin(self.evidence, evidence)

    def shares(self, chosen: NDArray[np.bool_]) -> NDArray[np.float64]:
        """Weights that give each label among the chosen an equal part of 1, and the others nothing."""
        weight = self.weight * chosen
        shares = weight / np.maximum(np.bincount(self.label, weight), 1e-12)[self.label]
        return np.asarray(shares / max(shares.sum(), 1e-12))

    def complete_evidence(self) -> list[str]:
        """The kinds of evidence, strongest first, with stars of every class both in the first part and outside it."""
        cell = 2 * self.label + (self.part == 0)
        return [kind for kind in EVIDENCE if len(set(cell[self.classed_by(kind)])) == 2 * len(CLASSES)]


def _stars(examples: Sequence[Example | Pictured]) -> NDArray[np.int64]:
    """A number for each example, shared by those that have one name or lie within 30 arcseconds."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components
    from scipy.spatial import KDTree

    first: dict[str, int] = {}
    links = np.array([(row, first.setdefault(each.star, row)) for row, each in enumerate(examples)])
    placed = np.flatnonzero([each.ra is not None and each.dec is not None for each in examples])
    if len(placed):
        ra, dec = np.radians(np.array([(examples[row].ra, examples[row].dec) for row in placed.tolist()], float)).T
        sky = KDTree(np.column_stack([np.cos(dec) * np.cos(ra), np.cos(dec) * np.sin(ra), np.sin(dec)]))
        links = np.vstack([links, placed[sky.query_pairs(SAME_STAR, output_type="ndarray")]])
    graph = coo_array((np.ones(len(links)), tuple(links.T)), shape=(len(examples), len(examples)))
    return np.asarray(connected_components(graph, directed=False)[1])


def parts_of(examples: Sequence[Example | Pictured], seed: int) -> NDArray[np.int64]:
    """Deal the stars of each class and evidence round the parts, in an order that their names and the seed fix."""
    stars, parts = _stars(examples), dict[int, int]()

    def place(row: int) -> tuple[int, str, bytes]:
        each = examples[row]
        strength = EVIDENCE.index(each.evidence) if each.evidence in EVIDENCE else len(EVIDENCE)
        return strength, each.morphology, hashlib.sha256(f"{seed} {each.star}".encode()).digest()

    for _, rows in groupby(sorted(range(len(examples)), key=place), key=lambda row: place(row)[:2]):
        before = len(parts)
        for row in rows:
            parts.setdefault(stars[row], (len(parts) - before) % PARTS)
    return np.array([parts[star] for star in stars], np.int64)
