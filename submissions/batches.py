"""Taking a batch in. The archive is only checked here; `unpacking` reads it."""

from pathlib import PurePath
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db.models import QuerySet

from accounts.limits import charge
from accounts.models import User
from jobs.nudges import nudge
from submissions.archives import Archive
from submissions.models import Batch


def send_batch(file: "File[Any]", *, by: User) -> Batch:
    """Store a zip with a manifest, and have it unpacked. An unsafe or oversized one is refused at once."""
    try:
        Archive(file)
    except ValidationError as refusal:
        raise ValidationError({"file": refusal.messages}) from refusal
    batch = Batch(contributor=by, name=PurePath(file.name or "batch.zip").name[-255:], size=file.size)
    file.seek(0)
    batch.file.save(batch.name, file)
    charge(by, batch.size)
    nudge("submissions.unpack")
    return batch


def visible_batches(user: User) -> QuerySet[Batch]:
    return Batch.objects.all() if user.is_curator else user.batches.all()
