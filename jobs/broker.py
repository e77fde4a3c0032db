"""Care of the serverless broker, which is an SQLite file. Redis needs none of it."""

import sqlite3
from contextlib import closing

from celery import current_app
from django.conf import settings


def prepare() -> None:
    """Start from an empty file. Workers that make its tables and queues themselves race each other."""
    if settings.BROKER_FILE:
        for stale in settings.BROKER_FILE.parent.glob(f"{settings.BROKER_FILE.name}*"):
            stale.unlink()
        _execute("PRAGMA journal_mode=WAL")
        with current_app.connection_for_write() as connection:
            for queue in settings.QUEUES:
                current_app.amqp.queues[queue](connection.default_channel).declare()


def prune() -> None:
    """Kombu only hides a delivered message, and each poll has to step over the hidden ones."""
    if settings.BROKER_FILE:
        _execute("DELETE FROM kombu_message WHERE NOT visible")


def _execute(statement: str) -> None:
    with closing(sqlite3.connect(str(settings.BROKER_FILE), timeout=30, isolation_level=None)) as database:
        database.execute(statement)
