"""Taking files in, and sending a submission on its way. Nothing is parsed here: that is a worker's job."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import fields
from pathlib import PurePath
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction
from django.http import QueryDict

from accounts.limits import charge
from accounts.models import User
from jobs.leases import RELEASED
from jobs.nudges import nudge
from lightcurves import ReadOptions
from lightcurves.limits import MAX_BYTES
from submissions.models import Lane, Stage, Status, Submission, Upload
from submissions.stars import name_key

MAX_FILES = 100
OPTIONS = [option.name for option in fields(ReadOptions)]
OPTION_LENGTH = 100
LARGE_BYTES = 500_000  # about a second's work at worst; anything larger has a worker of its own
PICTURES = (b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff")


def store(file: File[Any], *, options: Mapping[str, str] | None = None, solution: bool = False) -> Upload:
    """Write a file to the store, byte for byte. `options` are the fields of `lightcurves.ReadOptions`."""
    name = PurePath(file.name or "upload").name[-255:]
    if file.size > MAX_BYTES:
        raise ValidationError({"file": f"{name} is larger than the limit of {MAX_BYTES // 2**20} MB."})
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


@contextmanager
def stored(files: Sequence[File[Any]], solutions: Sequence[File[Any]], said: QueryDict) -> Iterator[list[Upload]]:
    """Store a request's files, each with the reading options `said` of it. If the block fails, they are removed."""
    uploads: list[Upload] = []
    try:
        for file, options in zip(files, _options_of_each(said, len(files)), strict=True):
            uploads.append(store(file, options=options))
        for file in solutions:
            uploads.append(store(file, solution=True))
        yield uploads
    except ValidationError:
        discard(uploads)
        raise


def discard(uploads: Iterable[Upload]) -> None:
    """Remove files from the store that no row names."""
    for upload in uploads:
        upload.file.delete(save=False)


def checked_option(name: str, value: str) -> str:
    if len(value) > OPTION_LENGTH or "\0" in value:
        raise ValidationError({name: f"Write at most {OPTION_LENGTH} characters of plain text."})
    return value.strip()


def _options_of_each(said: QueryDict, count: int) -> list[dict[str, str]]:
    """An option is given once for all files, or once for each."""
    options: list[dict[str, str]] = [{} for _ in range(count)]
    for name in OPTIONS if count else ():
        values = said.getlist(name)
        if len(values) not in (0, 1, count):
            raise ValidationError({name: "Give it once, or once for each file."})
        if name != "time_system" or len(values) > 1:  # one for all is part of the claim, where it can be mended
            for chosen, value in zip(options, values * count, strict=False):
                chosen[name] = checked_option(name, value)
    return options


def submit(submission: Submission, uploads: Sequence[Upload]) -> Submission:
    """Save a new submission with its stored files, and have it read."""
    submit_all([(submission, uploads)])
    return submission


@transaction.atomic
def submit_all(new: Sequence[tuple[Submission, Sequence[Upload]]]) -> None:
    """The same for several submissions of one contributor, in as many queries as for one."""
    contributor, files = new[0][0].contributor, [upload for _, uploads in new for upload in uploads]
    check_room(contributor, sum(upload.size for upload in files))
    for submission, uploads in new:
        check_files(uploads)
        _enqueue(submission, uploads)
    Submission.with_trials.bulk_create(submission for submission, _ in new)
    for submission, uploads in new:
        for upload in uploads:
            upload.submission = submission
    keep(files, contributor)


def check_files(uploads: Sequence[Upload]) -> None:
    if all(upload.kind == Upload.Kind.SOLUTION for upload in uploads):
        raise ValidationError({"file": "Give at least one file with a light curve."})
    if len(uploads) > MAX_FILES:
        raise ValidationError({"file": f"One submission takes at most {MAX_FILES} files."})


def check_room(user: User | None, size: int) -> None:
    """For bytes that come out of an archive or a draft: `accounts.limits` sees only those of a request."""
    if user and size and user.stored_bytes + size > user.quota_bytes:
        raise ValidationError("These files would take your account past its quota. Ask an admin for more room.")


def keep(uploads: Sequence[Upload], user: User | None) -> None:
    """Save stored files that have been given their submission, at the cost of the user's quota."""
    Upload.objects.bulk_create(uploads)
    charge(user, sum(upload.size for upload in uploads))


@transaction.atomic
def reprocess(submission: Submission, *, lane: Lane = Lane.SINGLE) -> None:
    """Save a mended claim or ephemeris, and read the files again. A worker that is still at it loses its lease."""
    submission.lane = lane
    _enqueue(submission, list(submission.uploads.all()))
    submission.save()


def _enqueue(submission: Submission, uploads: Sequence[Upload]) -> None:
    submission.stage = Stage.INGEST_LARGE if sum(upload.size for upload in uploads) > LARGE_BYTES else Stage.INGEST
    submission.status, submission.error, submission.question = Status.PROCESSING, "", None
    submission.name_key = name_key(submission.name)
    for field, value in RELEASED.items():
        setattr(submission, field, value)
    if submission.lane != Lane.BATCH:  # a batch nudges once for each slice
        nudge(f"submissions.{submission.stage}")
