"""A message only says that there may be work. The database says which."""

import logging

from celery import current_app
from django.db import transaction

log = logging.getLogger(__name__)


def nudge(job: str) -> None:
    """Wake a worker for one of `settings.JOBS`, once the current transaction has committed."""

    def send() -> None:
        try:
            current_app.send_task(job, retry=False)
        except Exception as error:  # The work is already stored, so no fault of the broker may fail the caller.
            log.warning("The broker did not take a nudge for %s; the sweep will repeat it: %s", job, error)

    transaction.on_commit(send)
