"""The curated set as a training run takes it: each curve with its star's label, its use and its weight."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any

from django.db.models import Count, Exists, OuterRef, QuerySet

from classifier.networks.folder import TrainedStar
from classifier.snapshots import Entry, Use, checksum
from submissions.curation import curated
from submissions.judges import choose_judges
from submissions.models import LightCurve, Split, Star

STARS_AT_ONCE = 250
MOST_CURVES = 20  # of one star
ALLOWANCE = 50  # stars of one class and evidence from one contributor that always count in full

_GROUP = ("evidence", "morphology", "cover__contributor", "cover__credit")


def curated_curves(learnt: list[TrainedStar], pause: Callable[[], None]) -> Iterator[tuple[Entry, bytes]]:
    """Every curated curve with its packed fold. `learnt` are the stars that the model to build on has seen.

    Training stars come first, so that a curve which is on both sides under two names never judges.
    """
    stars = Star.objects.filter(Exists(curated().filter(star=OuterRef("pk"))))
    held_out = choose_judges(stars, learnt, pause)
    weights, seen = _weights(stars.filter(split=Split.TRAIN)), set[str]()
    for split in (Split.TRAIN, Split.TEST):
        last = 0
        while chunk := _next_stars(stars.filter(split=split), after=last):
            pause()
            last = max(chunk)
            for pk, curves in groupby(_curves(list(chunk)), lambda curve: curve["submission__star"]):
                star = chunk[pk]
                use = Use.TRAIN if split == Split.TRAIN else held_out.get(pk, Use.NONE)
                weight = weights.get(tuple(star[key] for key in _GROUP), 1.0) if use == Use.TRAIN else 1.0
                yield from _entries(star, curves, use, weight, seen)


def _next_stars(stars: QuerySet[Star], *, after: int) -> dict[int, dict[str, Any]]:
    rows = stars.filter(pk__gt=after).order_by("pk").values("pk", "uid", "ra", "dec", *_GROUP)
    return {row["pk"]: dict(row) for row in rows[:STARS_AT_ONCE]}


def _curves(stars: list[int]) -> Iterator[Any]:
    """The folds are fetched apart, so that the database does not have to sort them."""
    curves = LightCurve.objects.filter(submission__in=curated().filter(star__in=stars))
    fields = ("pk", "submission", "index", "submission__star", "submission__data_source")
    rows = list(curves.order_by("submission__star", "submission", "index").values(*fields))
    for start in range(0, len(rows), 16):
        some = rows[start : start + 16]
        folds = dict(LightCurve.objects.filter(pk__in=[row["pk"] for row in some]).values_list("pk", "fold"))
        yield from ({**row, "fold": bytes(folds[row["pk"]])} for row in some if row["pk"] in folds)


def _entries(
    star: dict[str, Any], curves: Iterator[Any], use: Use, weight: float, seen: set[str]
) -> Iterator[tuple[Entry, bytes]]:
    """A star's curves share its weight. Pictures have no fold to learn from, and a copy counts once."""

    def entry(curve: Any, use: Use, weight: float) -> tuple[Entry, bytes]:
        facts = {key: star[key] for key in ("ra", "dec", "morphology", "evidence")}
        name, source = f"{curve['submission']}/{curve['index']}", curve["submission__data_source"] or "contributed"
        return Entry(name, str(star["uid"]), source=source, use=use, weight=weight, **facts), curve["fold"]

    counted: list[Any] = []
    for curve in curves:
        if use != Use.NONE and curve["fold"] and len(counted) < MOST_CURVES and checksum(curve["fold"]) not in seen:
            seen.add(checksum(curve["fold"]))
            counted.append(curve)
        else:
            yield entry(curve, Use.NONE, 0.0)
    for curve in counted:
        yield entry(curve, use, weight / len(counted))


def _weights(stars: QuerySet[Star]) -> dict[tuple[Any, ...], float]:
    """The weight of each star, by `_GROUP`: in a class and evidence, nobody outweighs all others together.

    The stars of an imported release count for those whom it credits.
    """
    counts = {tuple(group): count for *group, count in stars.values_list(*_GROUP).annotate(Count("pk")).order_by()}
    totals: dict[tuple[Any, ...], int] = defaultdict(int)
    for group, count in counts.items():
        totals[group[:2]] += count
    return {group: min(max(totals[group[:2]] - count, ALLOWANCE) / count, 1.0) for group, count in counts.items()}
