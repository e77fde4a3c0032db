"""Taking contributions back."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet

from accounts.models import User
from jobs.leases import RELEASED
from jobs.nudges import nudge
from submissions.curation import refresh_star
from submissions.models import Batch, Star, Status, Submission

SLICE = 20
# Without its lease, a worker that is at the submission writes nothing.
WITHDRAWN: dict[str, Any] = {"status": Status.WITHDRAWN, "stage": "", "error": "", "question": None, **RELEASED}
WITHDRAWN |= {"doubt": None, "held_by": None, "held_until": None}


def withdraw(submission: Submission, *, by: User) -> None:
    """Take a submission out of the queue, the catalogue and future training. Published releases keep it."""
    _check_right(submission.contributor_id, by)
    _withdraw(Submission.objects.filter(pk=submission.pk))
    submission.refresh_from_db()


@transaction.atomic
def withdraw_batch(batch: Batch, *, by: User) -> None:
    """Stop unpacking a batch, and withdraw the submissions that it made. A worker finishes a large accepted one."""
    _check_right(batch.contributor_id, by)
    Batch.objects.filter(pk=batch.pk).update(state=Batch.State.WITHDRAWING, **RELEASED)
    batch.submissions.exclude(status=Status.ACCEPTED).update(**WITHDRAWN)
    withdraw_accepted(batch)
    nudge("submissions.unpack")
    batch.refresh_from_db()


@transaction.atomic
def withdraw_accepted(batch: Batch) -> None:
    """A slice of a withdrawn batch's remaining submissions, each of whose stars has to be worked out again."""
    ids = list(batch.submissions.exclude(status=Status.WITHDRAWN).values_list("pk", flat=True)[:SLICE])
    _withdraw(Submission.objects.filter(pk__in=ids))
    if len(ids) < SLICE:
        Batch.objects.filter(pk=batch.pk).update(state=Batch.State.WITHDRAWN)


@transaction.atomic
def _withdraw(submissions: QuerySet[Submission]) -> None:
    submissions.update(**WITHDRAWN)
    for star in Star.objects.filter(pk__in=submissions.values("star"), public=True).order_by("pk"):
        refresh_star(star)


def _check_right(contributor: int | None, by: User) -> None:
    if contributor != by.pk and not by.is_admin:
        raise PermissionDenied("Only its contributor or an admin may withdraw it.")
