"""Choosing the held-out stars that score a run, after checking once more that no model can have learnt them."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from operator import itemgetter

from django.conf import settings
from django.db.models import Q, QuerySet

from classifier.models import SeenStar
from classifier.networks.answers import CLASSES
from classifier.networks.folder import TrainedStar
from classifier.snapshots import Use
from submissions import splits
from submissions.models import Evidence, Split, Star, Submission

MOST_IN_CLASS = {Use.JUDGE: 500, Use.COMPARE: 100}


def choose_judges(curated: QuerySet[Star], learnt: list[TrainedStar], pause: Callable[[], None]) -> dict[int, Use]:
    """The use of each chosen star, by its id. One that turns out to be known moves to `train` instead."""
    learnt = sorted(learnt, key=itemgetter(1))
    held_out = curated.filter(split=Split.TEST).order_by("uid")  # a random order, but always the same
    if not settings.DEMO:
        held_out = held_out.filter(synthetic=False)
    modelled = Q(evidence=Evidence.MODELLED)
    chosen: dict[int, Use] = {}
    for use, evidence in ((Use.JUDGE, modelled), (Use.COMPARE, ~modelled)):
        for morphology in CLASSES:
            pause()
            for star in held_out.filter(evidence, morphology=morphology)[: MOST_IN_CLASS[use]]:
                entries = [star, *Star.objects.filter(merged_into=star)]
                related = [twin for entry in entries for twin in splits.twins(entry, Star.objects.all())]
                related += _with_the_same_files(star)
                if _known(entries, related, learnt):
                    splits.move_to_train(star)
                elif not any(other.pk in chosen for other in related):  # two entries of one star judge once
                    chosen[star.pk] = use
    return chosen


def _known(entries: list[Star], related: list[Star], learnt: list[TrainedStar]) -> bool:
    """`entries` are a star and those merged into it."""
    placed = [entry for entry in entries if entry.ra is not None]
    return (
        entries[0].ra is None
        or any(star.split == Split.TRAIN for star in entries + related)
        or any(not splits.may_judge(entry) or _among(entry, learnt) for entry in placed)
    )


def _among(star: Star, learnt: list[TrainedStar]) -> bool:
    """The model's own list outlasts any change to the portal's rows. It is sorted by declination."""
    assert star.dec is not None
    south = bisect_left(learnt, star.dec - splits.TWIN_RADIUS, key=itemgetter(1))
    north = bisect_right(learnt, star.dec + splits.TWIN_RADIUS, key=itemgetter(1))
    return any(splits.are_twins(star, SeenStar(ra=ra, dec=dec, period=days)) for ra, dec, days in learnt[south:north])


def _with_the_same_files(star: Star) -> list[Star]:
    """One file sent under two names and positions is still one star."""
    pairs = Submission.objects.filter(star=star).values_list("pk", "duplicate_of")
    originals = {pk for pair in pairs for pk in pair if pk}
    copies = Submission.objects.filter(Q(pk__in=originals) | Q(duplicate_of__in=originals)).exclude(star=star)
    return list(Star.objects.filter(pk__in=copies.values("star")))
