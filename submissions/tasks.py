"""Celery's names for the jobs. Each imports its work when it runs, so a worker loads only what its queue needs."""

from celery import shared_task

from jobs.nudges import nudge
from submissions.models import Stage


def _ingest(stage: Stage) -> None:
    from submissions.ingest import ingest_waiting

    if ingest_waiting(stage):
        nudge(f"submissions.{stage}")


@shared_task(name="submissions.ingest")
def ingest() -> None:
    _ingest(Stage.INGEST)


@shared_task(name="submissions.ingest_large")
def ingest_large() -> None:
    _ingest(Stage.INGEST_LARGE)


@shared_task(name="submissions.predict")
def predict() -> None:
    from submissions.prelabel import prelabel_waiting

    if prelabel_waiting():
        nudge("submissions.predict")
