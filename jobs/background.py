"""Small duties that go on beside a worker's one task."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import Error, connection

log = logging.getLogger(__name__)


@contextmanager
def repeating(duty: Callable[[], object], *, seconds: float) -> Iterator[None]:
    """Call `duty` from another thread at each interval, through any outage of the database."""
    finished = threading.Event()

    def repeat() -> None:
        while not finished.wait(seconds):
            try:
                duty()
            except Error as error:
                log.warning("The database is not available: %s", error)
            finally:
                connection.close()

    threading.Thread(target=repeat, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
