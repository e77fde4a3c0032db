"""The dashboard's counts. A worker makes them: soon after someone looks, and otherwise now and then."""

import math
import time
from collections import Counter
from datetime import timedelta
from itertools import accumulate
from typing import Any

from django.db.models import Count, F, Min, Q, QuerySet
from django.db.models.functions import TruncDate
from django.utils import timezone

from accounts.models import User
from classifier.networks.answers import CLASSES
from jobs.nudges import nudge
from submissions.models import Batch, Evidence, Figures, Morphology, Split, Star, Status, Submission
from submissions.models.star import DISPUTED
from submissions.review.second_look import doubted

UNWATCHED = timedelta(minutes=10)
FRESH_SECONDS = 5
REST = 20  # times as long as a count took, so that counting never takes much of a worker
AGES = {"under a day": 0, "1 to 7 days": 1, "7 to 30 days": 7, "over 30 days": 30}
GROUPS = 100
GROWTH_POINTS = 120
RARE_SHARE = 0.2
ENOUGH_TO_BE_RARE = 30


def figures() -> Figures:
    """The stored counts, which are empty in a new portal. If they are stale, a worker is asked for new ones."""
    row = Figures.objects.first() or Figures()
    if row.stale:
        Figures.objects.filter(due__gt=timezone.now()).update(due=timezone.now())
        nudge("submissions.count")
    return row


def count_if_due() -> None:
    now, start = timezone.now(), time.monotonic()
    row, _ = Figures.objects.get_or_create(pk=1, defaults={"due": now})
    # Of two workers with the same message, only one still finds it due.
    if row.due > now or not Figures.objects.filter(due__lte=now).update(due=now + UNWATCHED):
        return
    values = {"queue": _queue(), "agreement": _agreement(), "growth": _growth(), **_stars()}
    fresh_until = timezone.now() + timedelta(seconds=max(FRESH_SECONDS, REST * (time.monotonic() - start)))
    Figures.objects.update(values=values, counted=now, fresh_until=fresh_until, due=fresh_until + UNWATCHED)


def _queue() -> dict[str, Any]:
    waiting, now = Submission.objects.filter(status=Status.IN_REVIEW), timezone.now()
    older = {f"over_{days}": Count("pk", filter=Q(queued__lt=now - timedelta(days))) for days in AGES.values() if days}
    totals = waiting.aggregate(
        size=Count("pk"), oldest=Min("queued"), clear_cases=Count("pk", filter=Q(clear=True)), **older
    )
    at_least = [totals["size"], *(totals[name] for name in older), 0]
    batches, people = _groups(waiting, "batch"), _groups(waiting, "contributor")
    references = _groups(waiting.exclude(reference=""), "reference")
    batch_names = dict(Batch.objects.filter(pk__in=[group["key"] for group in batches]).values_list("pk", "name"))
    credits = {user.pk: user.credit for user in User.objects.filter(pk__in=[group["key"] for group in people])}
    return {
        "size": totals["size"],
        "oldest": totals["oldest"] and totals["oldest"].isoformat(),
        "clear": totals["clear_cases"],
        "second_look": doubted().count(),
        "ages": [{"age": age, "count": at_least[i] - at_least[i + 1]} for i, age in enumerate(AGES)],
        "reasons": dict(waiting.exclude(chief_reason="").values_list("chief_reason").annotate(Count("pk"))),
        "groups": {
            "batch": [group | {"name": batch_names.get(group["key"], "")} for group in batches],
            "reference": [group | {"name": group["key"]} for group in references],
            "contributor": [group | {"name": credits.get(group["key"], "")} for group in people],
        },
    }


def _groups(waiting: QuerySet[Submission], field: str) -> list[dict[str, Any]]:
    groups = waiting.filter(**{f"{field}__isnull": False}).values(key=F(field))
    largest = groups.annotate(count=Count("pk"), oldest=Min("queued")).order_by("-count", "key")[:GROUPS]
    return [{**group, "oldest": group["oldest"] and group["oldest"].isoformat()} for group in largest]


def _stars() -> dict[str, Any]:
    classes = {name: dict.fromkeys([*Evidence.values, "all", "held_out"], 0) for name in Morphology.values}
    disputes = 0
    stars = Star.objects.filter(public=True).values_list("morphology", "evidence", "split").annotate(Count("pk"))
    for morphology, evidence, split, count in stars:
        if morphology == DISPUTED:
            disputes += count
            continue
        for column in (evidence, "all", *(["held_out"] if split == Split.TEST else [])):
            classes[morphology][column] += count
    binaries = sum(classes[name]["all"] for name in CLASSES)
    rare = [name for name in CLASSES if binaries >= ENOUGH_TO_BE_RARE and classes[name]["all"] < RARE_SHARE * binaries]
    return {
        "classes": classes,
        "stars": sum(each["all"] for each in classes.values()),
        "disputes": disputes,
        "rare": rare,
    }


def _agreement() -> dict[str, Any]:
    """Each claim against the pre-label that it had in the queue: a later model may have learnt the star.

    Waiting held-out stars are left out, since among a few submissions even a sum would betray their pre-labels.
    """
    shown = Q(status__in=(Status.ACCEPTED, Status.REJECTED)) | Q(status=Status.IN_REVIEW, star__split=Split.TRAIN)
    rows = Submission.objects.filter(shown).exclude(morphology="").exclude(prelabel="")
    decided: Counter[tuple[str, str]] = Counter()
    waiting: Counter[tuple[str, str]] = Counter()
    for status, claim, prelabel, count in rows.values_list("status", "morphology", "prelabel").annotate(Count("pk")):
        (waiting if status == Status.IN_REVIEW else decided)[claim, prelabel] += count
    return {"decided": _matrix(decided), "all": _matrix(decided + waiting)}


def _matrix(pairs: Counter[tuple[str, str]]) -> dict[str, Any]:
    names = Morphology.values
    return {
        "compared": pairs.total(),
        "agreed": sum(pairs[name, name] for name in names),
        "by_claim": {claim: {prelabel: pairs[claim, prelabel] for prelabel in names} for claim in names},
    }


def _growth() -> list[tuple[str, int]]:
    """How many of today's accepted submissions had been decided by each date."""
    accepted = Submission.objects.filter(status=Status.ACCEPTED, review__isnull=False)
    days = dict(accepted.values_list(TruncDate("review__created")).annotate(Count("pk")))
    dates = sorted(days)
    totals = list(zip((day.isoformat() for day in dates), accumulate(days[day] for day in dates), strict=True))
    return totals[:: -max(1, math.ceil(len(totals) / GROWTH_POINTS))][::-1]


def shown_to(curator: User, values: dict[str, Any]) -> dict[str, Any]:
    """For a curator who reviews blind, without whatever tells of the pre-labels of waiting submissions."""
    if not values:
        return {}
    if not curator.reviews_blind:
        return values | {"agreement": values["agreement"]["all"]}
    return values | {
        "agreement": values["agreement"]["decided"],
        "queue": values["queue"] | {"reasons": {}, "clear": None},
    }
