"""What a fine-tuning keeps of a stream of examples, and which of them each network validates on."""

import heapq
import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from classifier.networks.examples import Example
from classifier.networks.folder import TrainedStar
from classifier.networks.lessons import PARTS
from classifier.networks.training import positions
from lightcurves.folding import Folded

KEPT_PER_CELL = 1000  # curves of one class and evidence
MOST_POINTS = 2000  # of each kept curve


def _thinned(fold: Folded) -> Folded:
    if len(fold.phase) <= MOST_POINTS:
        return fold
    rows = np.linspace(0, len(fold.phase) - 1, MOST_POINTS).astype(int)
    error = None if fold.error is None else fold.error[rows]
    return replace(fold, phase=fold.phase[rows], flux=fold.flux[rows], error=error, kept=fold.kept[rows])


def sample(examples: Iterable[Example], seed: int) -> tuple[list[Example], list[TrainedStar]]:
    """A bounded sample of each class and evidence, and where all the stars are.

    Curves are drawn by weight (priority sampling), so that a huge batch, whose curves weigh little, cannot crowd out
    the rest. Each then stands for those that were passed over: its weight is divided by its chance of being drawn.
    """
    rng, stars = np.random.default_rng(seed), dict[TrainedStar, None]()
    heaps: dict[tuple[str, str], list[tuple[float, int, Example]]] = defaultdict(list)
    passed_over: dict[tuple[str, str], float] = defaultdict(float)  # the highest priority among those
    for place, example in enumerate(examples):
        stars.update(dict.fromkeys(positions([example])))
        if example.weight > 0:
            cell, priority = (example.evidence, example.morphology), example.weight / (1 - rng.random())
            heapq.heappush(heaps[cell], (priority, place, replace(example, fold=_thinned(example.fold))))
            if len(heaps[cell]) > KEPT_PER_CELL:
                passed_over[cell] = max(passed_over[cell], heapq.heappop(heaps[cell])[0])
    kept = (example for *_, example in chain(*heaps.values()))
    return [replace(e, weight=max(e.weight, passed_over[e.evidence, e.morphology])) for e in kept], list(stars)


def lasting_parts(examples: Sequence[Example]) -> NDArray[np.int64]:
    """Each example's part, which follows from its star's name alone.

    A model is fine-tuned again and again. Were the parts dealt anew each time, it would be calibrated on stars that it
    had learnt in the run before. Only where a class is too small to fill the first part and another does a star move.
    """
    parts = {each.star: zlib.crc32(each.star.encode()) % PARTS for each in examples}
    cells: dict[tuple[str, str], set[str]] = defaultdict(set)
    for each in examples:
        cells[each.evidence, each.morphology].add(each.star)
    for stars in cells.values():
        held = sum(parts[star] == 0 for star in stars)
        if held == len(stars):
            parts[max(stars)] = 1
        elif held == 0 and len(stars) > 1:
            parts[min(stars)] = 0
    return np.array([parts[each.star] for each in examples], np.int64)
