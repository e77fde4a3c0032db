"""Celery's names for the catalogue's jobs."""

from celery import shared_task

from catalogue.lookalikes import renew_lookalikes
from catalogue.releases.building import build_waiting


@shared_task(name="catalogue.release")
def release() -> None:
    build_waiting()


@shared_task(name="catalogue.lookalikes")
def lookalikes() -> None:
    renew_lookalikes()
