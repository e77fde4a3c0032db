"""Asking for a training run, by hand or by schedule, and calling one off."""

from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from accounts.models import User
from classifier.models import OPEN, RunStatus, Schedule, TrainingRun, hours_from_now
from jobs.nudges import nudge

CANCELLED = "An admin cancelled it. The active model stays."


def request_run(*, by: User | None) -> TrainingRun:
    """Queue a run, or give the one that is queued already: it will take the curated set as it is when it starts."""
    run, _ = TrainingRun.objects.get_or_create(
        status=RunStatus.QUEUED,
        defaults={"requested_by": by, "scheduled": by is None, "message": "Waiting for the training worker."},
    )
    nudge("submissions.retrain")
    return run


def cancel(run: TrainingRun) -> None:
    """A queued run ends at once, and a running one within seconds, when its worker sees the mark."""
    row = TrainingRun.objects.filter(pk=run.pk)
    ending = {"status": RunStatus.CANCELLED, "message": CANCELLED, "ended": timezone.now(), "lease": None}
    if not row.filter(status=RunStatus.QUEUED).update(**ending) and not row.filter(status__in=OPEN).update(
        cancelling=True
    ):
        raise ValidationError(f"Run {run.pk} has already ended.")
    run.refresh_from_db()


def schedule() -> Schedule:
    return Schedule.objects.get_or_create(pk=1)[0]


def reschedule(**changes: object) -> Schedule:
    """Change the schedule. A shorter interval brings the next run forward, unless that is given too."""
    plan = schedule()
    for name, value in changes.items():
        setattr(plan, name, value)
    plan.full_clean()
    if "every_hours" in changes and "next_run" not in changes:
        plan.next_run = changes["next_run"] = min(plan.next_run, hours_from_now(plan.every_hours))
    plan.save(update_fields=list(changes))
    return plan


def request_due_run() -> None:
    """Queue one run if one is due, however many were missed, and keep to the time of day."""
    plan, now = schedule(), timezone.now()
    if not plan.enabled or plan.next_run > now:
        return
    interval = timedelta(hours=plan.every_hours)
    following = now + interval - (now - plan.next_run) % interval
    with transaction.atomic():
        # Two beats may both have seen it due; only one's UPDATE matches.
        if Schedule.objects.filter(pk=plan.pk, next_run=plan.next_run).update(next_run=following):
            request_run(by=None)
