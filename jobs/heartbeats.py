"""Signs of life from the workers and the scheduler."""

import socket
from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone

from jobs.models import Heartbeat

SECONDS = 15
FORGOTTEN_AFTER = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class Process:
    name: str
    kind: str
    device: str
    silent_seconds: float
    alive: bool


def here() -> str:
    """How the names of this machine's workers end."""
    return f"@{socket.gethostname()}"


def beat(name: str, *, kind: str, device: str = "") -> None:
    now = timezone.now()
    Heartbeat.objects.update_or_create(name=name, defaults={"kind": kind, "device": device, "seen": now})
    Heartbeat.objects.filter(seen__lt=now - FORGOTTEN_AFTER).delete()


def processes() -> list[Process]:
    """Those that are alive, and of a kind that has none, the one seen last."""
    now, listed = timezone.now(), list[Process]()
    for row in Heartbeat.objects.order_by("kind", "-seen"):
        silent = (now - row.seen).total_seconds()
        alive = silent < 3 * SECONDS
        if alive or not listed or listed[-1].kind != row.kind:
            listed.append(Process(row.name, row.kind, row.device, round(silent, 1), alive))
    return listed
