"""Which stars may judge a model. A star moves from `test` to `train`, and never back."""

import random
from typing import Protocol

from django.db.models import Q, QuerySet

from classifier.models import SeenStar
from submissions.models import Split, Star
from submissions.sky import box, separation

TWIN_RADIUS = 30 / 3600  # degrees
PERIOD_TOLERANCE = 0.01
TEST_SHARE = 0.3


class Entry(Protocol):
    @property
    def ra(self) -> float | None: ...
    @property
    def dec(self) -> float | None: ...
    @property
    def period(self) -> float | None: ...


def periods_agree(one: float | None, other: float | None) -> bool:
    """Equal or twofold apart, since catalogues confuse those. An unknown period contradicts none."""
    return not one or not other or any(abs(one / other / ratio - 1) < PERIOD_TOLERANCE for ratio in (0.5, 1, 2))


def are_twins(one: Entry, other: Entry) -> bool:
    """Whether two entries are probably one star."""
    if one.ra is None or one.dec is None or other.ra is None or other.dec is None:
        return False
    return separation(one.ra, one.dec, other.ra, other.dec) <= TWIN_RADIUS and periods_agree(one.period, other.period)


def twins[Placed: (Star, SeenStar)](entry: Entry, among: QuerySet[Placed]) -> list[Placed]:
    if entry.ra is None or entry.dec is None:
        return []
    return [other for other in among.filter(box(entry.ra, entry.dec, TWIN_RADIUS)) if are_twins(entry, other)]


def may_judge(entry: Entry) -> bool:
    """Without a position, nothing shows that a model has not learnt this star under another name."""
    return entry.ra is not None and not twins(entry, SeenStar.objects.all())


def draw_split(star: Star) -> Split:
    """By lot. The position is the seed, so a star cannot be sent again until it gets the other split."""
    lot = random.Random(f"{star.ra or 0:.2f} {star.dec or 0:.2f}").random()
    return Split.TEST if lot < TEST_SHARE else Split.TRAIN


def move_to_train(*stars: Star) -> None:
    """Their twins and all that was merged with them go too, and so on from those."""
    moving = list(stars)
    while moving:
        star = moving.pop()
        star.split = Split.TRAIN
        Star.objects.filter(pk=star.pk).update(split=Split.TRAIN)
        held_out = Star.objects.filter(split=Split.TEST)
        moving += [*twins(star, held_out), *held_out.filter(Q(merged_into=star) | Q(pk=star.merged_into_id))]
