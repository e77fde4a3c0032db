from celery import shared_task
from django.conf import settings
from django.core.management import call_command

from ebportal.personal_data.deletion import erase_leaving
from jobs import broker, heartbeats
from jobs.nudges import nudge
from submissions.relabel import requeue_outdated


@shared_task(name="ebportal.sweep")
def sweep() -> None:
    """Pick up whatever a crash or a lost message left waiting."""
    requeue_outdated()
    for job in settings.JOBS:
        nudge(job)
    heartbeats.beat("beat", kind="beat")
    broker.prune()


@shared_task(name="ebportal.erase")
def erase() -> None:
    if erase_leaving():
        nudge("ebportal.erase")


@shared_task(name="ebportal.tidy")
def tidy() -> None:
    call_command("clearsessions")
