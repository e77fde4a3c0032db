"""How workers share rows: claim with a lease, renew it while working, and write only if it is still held."""

import faulthandler
import sys
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any

from django.db import Error, InterfaceError, OperationalError
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from jobs.background import repeating
from jobs.models import Leased

LEASE = timedelta(seconds=40)
MAX_ATTEMPTS = 3
RELEASED: dict[str, Any] = {"lease": None, "leased_until": None, "attempts": 0}
OUTAGES = (OperationalError, InterfaceError, OSError)  # faults of the database or the disk, and not of the row


def claim[Row: Leased](waiting: QuerySet[Row], *, limit: int = 1) -> list[Row]:
    """Lease the first free rows of `waiting`, in its order, and count the attempt.

    A row whose worker died is claimed alone, so that if it kills this one too, no other row shares the blame.
    """
    while True:
        now, lease = timezone.now(), uuid.uuid4()
        free = waiting.filter(Q(leased_until=None) | Q(leased_until__lt=now))
        attempts = dict(free.values_list("pk", "attempts")[:limit])
        if not attempts:
            return []
        wanted = [pk for pk, count in attempts.items() if count][:1] or list(attempts)
        # Another worker may have chosen the same rows; only one worker's UPDATE still matches them.
        if free.filter(pk__in=wanted).update(lease=lease, leased_until=now + LEASE, attempts=F("attempts") + 1):
            return list(waiting.filter(pk__in=wanted, lease=lease))


def exhausted(row: Leased) -> bool:
    """Whether the row has killed or hung its worker so often that it must be given up."""
    return row.attempts > MAX_ATTEMPTS


def held[Row: Leased](*rows: Row) -> QuerySet[Row]:
    """Those rows of one claim that are still ours. Write through this: others may have been withdrawn or retaken."""
    return type(rows[0])._base_manager.filter(pk__in=[row.pk for row in rows], lease=rows[0].lease)


def release(row: Leased, **changes: Any) -> bool:
    """Store the outcome and free the row. False, with nothing written, if the lease was lost."""
    return bool(held(row).update(**RELEASED, **changes))


def hand_back(rows: Sequence[Leased]) -> None:
    """Free rows that were not really tried."""
    if rows:
        held(*rows).update(lease=None, leased_until=None, attempts=F("attempts") - 1)


@contextmanager
def working_on(rows: Sequence[Leased], *, at_most: timedelta) -> Iterator[None]:
    """Keep the lease alive. Past `at_most` the process exits, to be restarted: nothing else stops compiled code."""
    faulthandler.dump_traceback_later(at_most.total_seconds(), exit=True, file=sys.__stderr__ or sys.stderr)
    try:
        with repeating(lambda: held(*rows).update(leased_until=timezone.now() + LEASE), seconds=LEASE.seconds / 4):
            yield
    except OUTAGES:
        with suppress(Error):
            hand_back(rows)
        raise
    finally:
        faulthandler.cancel_dump_traceback_later()
