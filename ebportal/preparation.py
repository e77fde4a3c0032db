"""All that must be so before a portal's processes start. Doing it twice changes nothing."""

from collections.abc import Callable
from pathlib import Path

from django.conf import settings
from django.core.management import call_command

from classifier.models import ModelVersion
from classifier.networks.folder import SHIPPED
from classifier.versions import activate, register
from jobs import broker


def prepare_database() -> None:
    call_command("migrate", verbosity=0)
    call_command("createcachetable", verbosity=0)


def prepare_portal(model: Path | None, *, say: Callable[[str], object]) -> None:
    say("Preparing the database.")
    prepare_database()
    broker.prepare()
    if not ModelVersion.objects.filter(active=True).exists():
        say("Checking and storing the first model.")
        activate(register(model or SHIPPED))
    elif model:
        say("This portal has a model already, and keeps it: --model is for a new portal.")
    if settings.DEMO:
        from ebportal import demo

        demo.fill(say=say)
