"""Confirmed stars with a similar curve. A worker finds them, among a bounded set that it keeps in memory."""

import time
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from submissions.models import Evidence, Star
from submissions.models.star import DISPUTED

SHOWN = 6
COMPARED = 5000
REFRESH_SECONDS = 30


def find_lookalikes(signature: bytes, *, but: int | None) -> list[int]:
    """The ids of the nearest stars, nearest first, other than `but`."""
    ids, shapes = _confirmed(int(time.monotonic() / REFRESH_SECONDS))
    if not signature or not len(ids):
        return []
    distances = np.square(shapes - np.frombuffer(signature, np.float32)).sum(axis=1)
    return [star for star in ids[np.argsort(distances)[: SHOWN + 1]].tolist() if star != but][:SHOWN]


def forget_confirmed() -> None:
    """Have the next search see the curated set as it is now."""
    _confirmed.cache_clear()


@lru_cache(maxsize=1)
def _confirmed(era: int) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    """The newest stars with the strongest evidence. `era` only expires the cache."""
    stars = Star.objects.filter(public=True, cover__depth__isnull=False).exclude(morphology=DISPUTED).order_by("-id")
    rows: list[tuple[int, bytes | memoryview]] = []
    for evidence in Evidence.values:
        rows += stars.filter(evidence=evidence).values_list("id", "cover__signature")[: COMPARED - len(rows)]
    return np.array([star for star, _ in rows]), np.array([np.frombuffer(shape, np.float32) for _, shape in rows])
