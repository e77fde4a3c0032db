"""Taking files in, and sending a submission on its way. Nothing is parsed here: that is a worker's job."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import PurePath
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction

from jobs.leases import RELEASED
from jobs.nudges import nudge
from lightcurves.limits import MAX_BYTES
from submissions.models import Lane, Stage, Status, Submission, Upload
from submissions.stars import name_key

MAX_FILES = 100
LARGE_BYTES = 500_000  # about a second's work at worst; anything larger has a worker of its own
PICTURES = (b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff")


def store(file: "File[Any]", *, options: Mapping[str, str] | None = None, solution: bool = False) -> Upload:
    """Write a file to the store, byte for byte. `options` are the fields of `lightcurves.ReadOptions`."""
    name = PurePath(file.name or "upload").name[-255:]
    if file.size > MAX_BYTES:
        raise ValidationError({"file": f"{name} is larger than the limit of {MAX_BYTES // 10**6} MB."})
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    file.seek(0)
    kind = Upload.Kind.PICTURE if file.read(8).startswith(PICTURES) else Upload.Kind.CURVE
    upload = Upload(
        kind=Upload.Kind.SOLUTION if solution else kind,
        name=name,
        size=file.size,
        sha256=digest.hexdigest(),
        options={option: value for option, value in (options or {}).items() if value},
    )
    file.seek(0)
    upload.file.save(name, file, save=False)
    return upload


@transaction.atomic
def submit(submission: Submission, uploads: Sequence[Upload]) -> Submission:
    """Save a new submission with its stored files, and have it read."""
    if all(upload.kind == Upload.Kind.SOLUTION for upload in uploads):
        raise ValidationError({"file": "Give at least one file with a light curve."})
    if len(uploads) > MAX_FILES:
        raise ValidationError({"file": f"One submission takes at most {MAX_FILES} files."})
    _enqueue(submission, uploads)
    for upload in uploads:
        upload.submission = submission
    Upload.objects.bulk_create(uploads)
    return submission


@transaction.atomic
def reprocess(submission: Submission) -> None:
    """Save a mended claim or ephemeris, and read the files again. A worker that is still at it loses its lease."""
    submission.lane = Lane.SINGLE
    _enqueue(submission, list(submission.uploads.all()))


def _enqueue(submission: Submission, uploads: Sequence[Upload]) -> None:
    submission.stage = Stage.INGEST_LARGE if sum(upload.size for upload in uploads) > LARGE_BYTES else Stage.INGEST
    submission.status, submission.error, submission.question = Status.PROCESSING, "", None
    submission.name_key = name_key(submission.name)
    for field, value in RELEASED.items():
        setattr(submission, field, value)
    submission.save()
    nudge(f"submissions.{submission.stage}")
