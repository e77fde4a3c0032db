"""Who may decide a submission: a curator, not its own contributor, and not while another curator holds it."""

from collections.abc import Collection
from datetime import timedelta

from django.core.exceptions import PermissionDenied, ValidationError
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


def open_to(user: User, rows: QuerySet[Submission]) -> QuerySet[Submission]:
    """Those of `rows` that this curator may take."""
    rows = rows.filter(Q(held_by=None) | Q(held_by=user) | Q(held_until__lte=timezone.now()))
    return rows.exclude(contributor=user) if _has_curator_besides([user.pk]) else rows


def take(rows: QuerySet[Submission], *, by: User, limit: int = 1) -> list[int]:
    """Hold the first free ones of `rows` in place of whatever the curator held. Their ids, in order."""
    while True:
        free = open_to(by, rows)
        wanted = list(free.values_list("pk", flat=True)[:limit])
        # Another curator may have chosen the same rows; only one UPDATE still matches them.
        if not wanted or free.filter(pk__in=wanted).update(held_by=by, held_until=timezone.now() + HOLD):
            break
    mine = Submission.objects.filter(held_by=by)
    mine.exclude(pk__in=wanted).update(held_by=None, held_until=None)
    held = set(mine.values_list("pk", flat=True))
    return [pk for pk in wanted if pk in held]


def renew(*, by: User) -> None:
    Submission.objects.filter(held_by=by).update(held_until=timezone.now() + HOLD)


def let_go(*, by: User) -> None:
    Submission.objects.filter(held_by=by).update(held_by=None, held_until=None)
