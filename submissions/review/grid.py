"""Accepting clear cases among thumbnails."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import F, Q, QuerySet

from accounts.models import User
from classifier.networks.answers import CLASSES
from submissions.models import Decision, Review, Status, Submission, Way
from submissions.review import holds
from submissions.review.decisions import decide
from submissions.review.queue import queue

TILES = 40  # as many as a laptop shows at once
UNTICKED = "Its thumbnail did not look like its claim."


def uncontested(rows: QuerySet[Submission]) -> QuerySet[Submission]:
    """Those that wait with a claim, and that no deferral, copy or label of their star speaks against."""
    rows = rows.filter(status=Status.IN_REVIEW, duplicate_of=None).exclude(morphology="")
    return rows.filter(Q(star__public=False) | Q(star__morphology=F("morphology")), ~Q(review__decision=Decision.DEFER))


def _offered(curator: User, chosen: Mapping[str, Any]) -> QuerySet[Submission]:
    """A held-out star is never `clear`. For a curator who reviews blind, the model picks nothing at all."""
    rows = uncontested(queue(curator, chosen))
    return rows if curator.reviews_blind else rows.filter(clear=True)


def take_grid(curator: User, chosen: Mapping[str, Any], morphology: str = "") -> list[Submission]:
    """Hold a gridful of one claimed class, so that the odd one stands out: this class, or the first that has any."""
    for claim in [morphology] if morphology else CLASSES:
        if held := holds.take(_offered(curator, chosen).filter(morphology=claim), by=curator, limit=TILES):
            rows = Submission.objects.filter(pk__in=held).defer("search", "signature").order_by("used_period", "id")
            return list(rows.prefetch_related("star", "contributor", "held_by", "review", "prediction"))
    return []


def accept_grid(ids: Iterable[int], *, by: User) -> list[Review]:
    """Accept as claimed those that the grid may offer this curator. The others stay as they are."""
    return list(filter(None, (accept_as_claimed(_offered(by, {}), pk, by=by, way=Way.GRID) for pk in ids)))


def leave_to_desk(ids: Iterable[int], *, by: User) -> None:
    """What a curator would not accept at a glance is deferred, so that no grid and no batch takes it along."""
    for pk in ids:
        _decide_among(_offered(by, {}), pk, by=by, way=Way.GRID, decision=Decision.DEFER, comment=UNTICKED)


def accept_as_claimed(among: QuerySet[Submission], pk: int, *, by: User, way: Way) -> Review | None:
    return _decide_among(among, pk, by=by, way=way, decision=Decision.ACCEPT)


def _decide_among(among: QuerySet[Submission], pk: int, **verdict: Any) -> Review | None:
    """None if it is no longer among these, or is not this curator's to decide."""
    with suppress(ValidationError, PermissionDenied), transaction.atomic():
        if submission := among.select_for_update(no_key=True, of=["self"]).filter(pk=pk).first():
            return decide(submission, **verdict)
    return None
