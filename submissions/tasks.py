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


@shared_task(name="submissions.unpack")
def unpack() -> None:
    from submissions.unpacking import unpack_waiting

    if unpack_waiting():
        nudge("submissions.unpack")


@shared_task(name="submissions.announce")
def announce() -> None:
    from submissions.announcements import announce_waiting

    if announce_waiting():
        nudge("submissions.announce")


@shared_task(name="submissions.accept_batches")
def accept_batches() -> None:
    from submissions.review.sampling import accept_waiting

    if accept_waiting():
        nudge("submissions.accept_batches")


@shared_task(name="submissions.count")
def count() -> None:
    from submissions.review.figures import count_if_due

    count_if_due()


@shared_task(name="submissions.downloads")
def downloads() -> None:
    from submissions.downloads import write_waiting

    if write_waiting():
        nudge("submissions.downloads")


@shared_task(name="submissions.expire")
def expire() -> None:
    from submissions.trials import remove_expired

    if remove_expired():
        nudge("submissions.expire")


@shared_task(name="submissions.retrain")
def retrain() -> None:
    from classifier.retraining import train_waiting
    from submissions.snapshot import curated_curves

    train_waiting(curated_curves)
