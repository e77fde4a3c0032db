"""Signs of life from the workers and the scheduler."""

from datetime import timedelta

from django.utils import timezone

from jobs.models import Heartbeat

SECONDS = 15
FORGOTTEN_AFTER = timedelta(days=1)


def beat(name: str, *, kind: str, device: str = "") -> None:
    now = timezone.now()
    Heartbeat.objects.update_or_create(name=name, defaults={"kind": kind, "device": device, "seen": now})
    Heartbeat.objects.filter(seen__lt=now - FORGOTTEN_AFTER).delete()
