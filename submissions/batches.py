"""Taking a batch in. The archive is only checked here; `unpacking` reads it."""

from pathlib import PurePath
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.core.files import File
from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet
from django.db.models.fields.files import FieldFile
from django.utils.datastructures import MultiValueDict

from accounts.limits import charge
from accounts.models import User
from jobs.nudges import nudge
from submissions.archives import Archive
from submissions.intake import check_room
from submissions.models import Batch


def one_file(sent: MultiValueDict[str, UploadedFile[bytes]]) -> UploadedFile[bytes]:
    files = sent.getlist("file")
    if len(files) != 1:
        raise ValidationError({"file": "Send one file: a zip of manifest.csv and the files that it names."})
    return files[0]


def send_batch(file: File[Any], *, by: User) -> Batch:
    """Store a zip with a manifest, and have it unpacked. An unsafe or oversized one is refused at once."""
    try:
        Archive(file)
    except ValidationError as refusal:
        raise ValidationError({"file": refusal.messages}) from refusal
    batch = Batch(contributor=by, name=PurePath(file.name or "batch.zip").name[-255:], size=file.size)
    return _keep(batch, batch.file, file)


def resend_batch(earlier: Batch, file: File[Any], *, by: User) -> Batch:
    """Send a mended manifest for the files of an earlier batch, or a whole new zip."""
    if earlier.contributor_id != by.pk:
        raise PermissionDenied("Only its contributor may send a batch again.")
    if file.read(2) == b"PK":
        return send_batch(file, by=by)
    batch = Batch(contributor=by, name=earlier.name, file=earlier.file.name, size=file.size)
    return _keep(batch, batch.manifest, file)


def _keep(batch: Batch, field: FieldFile, file: File[Any]) -> Batch:
    check_room(batch.contributor, batch.size)
    file.seek(0)
    field.save(batch.name, file)
    charge(batch.contributor, batch.size)
    nudge("submissions.unpack")
    return batch


def visible_batches(user: User) -> QuerySet[Batch]:
    return Batch.objects.all() if user.is_curator else user.batches.all()
