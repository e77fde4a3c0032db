"""Who may decide a submission: a curator, not its own contributor, and not while another curator holds it."""

from collections.abc import Collection
from datetime import timedelta

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.access import IsCurator
from accounts.models import Role, User
from submissions.models import Submission

HOLD = timedelta(minutes=10)


def check_impartial(by: User, contributors: Collection[int | None]) -> None:
    """Nobody judges their own work while there is a curator who has no part in it."""
    if not by.is_curator:
        raise PermissionDenied(IsCurator.message)
    if by.pk in contributors and _has_curator_besides(contributors):
        raise PermissionDenied("This is your own contribution, so another curator has to review it.")


def _has_curator_besides(users: Collection[int | None]) -> bool:
    curators = User.objects.filter(role__in=(Role.CURATOR, Role.ADMIN), is_active=True)
    return curators.exclude(pk__in=[pk for pk in users if pk]).exists()


def lock(submission: Submission, *, by: User) -> None:
    """Read the row anew and keep it to ourselves until the transaction ends, if this curator may change it."""
    submission.refresh_from_db(from_queryset=Submission.objects.select_for_update(no_key=True))
    check_impartial(by, [submission.contributor_id])
    if (other := holder(submission)) and other != by:
        raise ValidationError(f"{other.credit} is reviewing {submission} just now.", "held")


def holder(submission: Submission) -> User | None:
    return submission.held_by if submission.held_until and submission.held_until > timezone.now() else None


@transaction.atomic
def take(rows: QuerySet[Submission], *, by: User, limit: int = 1) -> list[int]:
    """Hold the first of `rows` that this curator may decide, in place of whatever they held. Their ids, in order."""
    now = timezone.now()
    free = rows.filter(Q(held_by=None) | Q(held_by=by) | Q(held_until__lte=now))
    if _has_curator_besides([by.pk]):
        free = free.exclude(contributor=by)
    # A row that is locked is being taken or decided by someone else.
    locked = free.select_for_update(skip_locked=True, no_key=True, of=["self"])
    taken = list(locked.values_list("pk", flat=True)[:limit])
    let_go(by=by)
    Submission.objects.filter(pk__in=taken).update(held_by=by, held_until=now + HOLD)
    return taken


def renew(*, by: User) -> None:
    Submission.objects.filter(held_by=by).update(held_until=timezone.now() + HOLD)


def let_go(*, by: User) -> None:
    Submission.objects.filter(held_by=by).update(held_by=None, held_until=None)
