"""The job that turns a batch's archive into submissions, a slice at a time.

A slice's submissions and the batch's place in the manifest are written in one transaction, so a worker that is killed
leaves either both or neither, and no row is taken twice.
"""

import logging
import re
import time
from contextlib import suppress
from datetime import timedelta
from functools import lru_cache
from itertools import groupby, islice

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Exists, OuterRef, Sum

from jobs import leases
from jobs.nudges import nudge
from lightcurves import LightCurveError
from lightcurves.manifest import Row, read_rows
from submissions.archives import Archive
from submissions.batch_report import FATE_COLUMNS
from submissions.entries import Entry, files_named, new_submission, unpack_entry
from submissions.intake import check_files, check_room, discard, submit_all
from submissions.models import Batch, BatchRow, Stage, Submission
from submissions.resending import apply_again, possible_repeats, sent_before
from submissions.withdrawal import withdraw_accepted

log = logging.getLogger(__name__)

SLICE_ENTRIES = 32  # SQLite's one write lock is held while these are saved, and a single upload waits for it
SLICE_SECONDS = 0.3
TIME_LIMIT = timedelta(minutes=5)
MANIFEST_BYTES_PER_ROW = 1500
MAX_COLUMNS = 200
FULL_BATCHES_AN_HOUR = 4


def unpack_waiting() -> bool:
    """Do a slice of the batch that has got least far. False if there was none."""
    # A contributor's batches go in order, so that one sent twice finds the submissions of the first.
    ahead = Batch.objects.filter(contributor=OuterRef("contributor"), pk__lt=OuterRef("pk"), state="unpacking")
    waiting = Batch.objects.filter(~Exists(ahead), state__in=(Batch.State.UNPACKING, Batch.State.WITHDRAWING))
    claimed = leases.claim(waiting.order_by("unpacked", "id").select_related("contributor"))
    if not claimed:
        _open.cache_clear()
        return False
    with leases.working_on(claimed, at_most=TIME_LIMIT):
        batch = claimed[0]
        if batch.is_withdrawn:
            withdraw_accepted(batch)
            leases.release(batch)
        elif reason := _advance(batch):
            leases.release(batch, state=Batch.State.FAILED, error=reason)
    return True


def _advance(batch: Batch) -> str | None:
    """Take the next step, or say why there can be none."""
    if leases.exhausted(batch):
        return "Unpacking this archive stopped or hung a worker three times, so it was given up."
    if batch.contributor is None:
        return "Its contributor's account was deleted."
    try:
        (_unpack_slice if batch.total else _list_rows)(batch, _open(batch.file.name))
    except ValidationError as error:
        return " ".join(error.messages)
    except LightCurveError as error:
        return str(error)
    except FileNotFoundError:
        return "The stored archive is missing. Send it again."
    except leases.OUTAGES:
        _open.cache_clear()
        raise
    except Exception:
        log.exception("Batch %s could not be unpacked.", batch.pk)
        return "A fault in the portal stopped the work. The archive is kept; tell the operator."
    return None


@lru_cache(maxsize=4)
def _open(name: str) -> Archive:
    """Kept open between slices: reading a large directory for each would make the work quadratic."""
    return Archive(default_storage.open(name))


def _list_rows(batch: Batch, archive: Archive) -> None:
    rows, entries = [], dict[str | int, int]()
    for row in _read_manifest(batch, archive):
        cells = {name: text for name, text in row.cells.items() if name not in FATE_COLUMNS}
        entry = entries.setdefault(cells.get("submission", row.line), len(entries) + 1)
        error = row.fault[:1].upper() + row.fault[1:] if row.fault else ""
        rows.append(BatchRow(batch=batch, line=row.line, entry=entry, cells=cells, error=error))
    columns = list(dict.fromkeys(name for row in rows for name in row.cells))
    if len(columns) > MAX_COLUMNS:
        raise ValidationError(f"The manifest has more columns than the limit of {MAX_COLUMNS}.")
    content = 0  # many rows may name one large file
    for name in (name for listed in rows for name in files_named(listed.cells)):
        with suppress(ValidationError):  # that row will fail, alone
            content += archive.find(name).file_size
    archive.check_content(content)
    check_room(batch.contributor, content)
    _check_rate(batch, len(rows))
    for start in range(0, len(rows), 500):  # in short transactions; after a crash, some rows are there already
        BatchRow.objects.bulk_create(rows[start : start + 500], ignore_conflicts=True)
    leases.release(batch, total=len(rows), columns=columns)


def _check_rate(batch: Batch, rows: int) -> None:
    """A batch is one upload to `accounts.limits`, and a row that fails costs no quota."""
    if batch.contributor and not batch.contributor.is_admin:
        recent = batch.contributor.batches.filter(created__gt=batch.created - timedelta(hours=1))
        limit = FULL_BATCHES_AN_HOUR * settings.BATCH_ROWS
        if recent.aggregate(rows=Sum("total", default=0))["rows"] + rows > limit:
            raise ValidationError(f"That is more than the {limit:,} rows allowed in an hour. Send it again later.")


def _read_manifest(batch: Batch, archive: Archive) -> list[Row]:
    limit = settings.BATCH_ROWS
    too_long = ValidationError(f"The manifest is longer than the limit of {limit:,} rows. Split the batch.")
    if (batch.manifest.size if batch.manifest else archive.manifest.file_size) > limit * MANIFEST_BYTES_PER_ROW:
        raise too_long
    if batch.manifest:
        with batch.manifest.open("rb") as file:
            data = file.read()
    else:
        data = archive.read(archive.manifest)
    # A row may have several lines, but a million short ones would fill the memory before they were counted.
    if any(islice(re.finditer(rb"[^\s,;\0][^\r\n]*", data), 10 * limit, None)):
        raise too_long
    rows = read_rows(data, "The manifest")
    if len(rows) > limit:
        raise too_long
    if not rows:
        raise ValidationError("The manifest has a header but no rows. Add one for each light-curve file.")
    return rows


def _unpack_slice(batch: Batch, archive: Archive) -> None:
    rows = batch.rows.filter(entry__gt=batch.unpacked, entry__lte=batch.unpacked + SLICE_ENTRIES)
    deadline, entries = time.monotonic() + SLICE_SECONDS, list[Entry]()
    saved = False
    try:
        for _, together in groupby(rows.order_by("entry", "line"), key=lambda row: row.entry):
            entries.append(unpack_entry(list(together), archive))
            if time.monotonic() > deadline:
                break
        done = batch.unpacked + len(entries)
        state = Batch.State.UNPACKING if batch.rows.filter(entry__gt=done).exists() else Batch.State.UNPACKED
        with transaction.atomic():
            # This comes first, so that a withdrawal either cancels the whole slice or waits to see all of it.
            if not leases.release(batch, unpacked=done, state=state):
                return
            _take(entries, batch)
            for stage in (Stage.INGEST, Stage.INGEST_LARGE):
                nudge(f"submissions.{stage}")
        saved = True
    finally:
        discard([upload for entry in entries for upload in entry.uploads if not (saved and upload.pk)])


def _take(entries: list[Entry], batch: Batch) -> None:
    new: list[tuple[Submission, Entry]] = []
    for entry, may_repeat in zip(entries, possible_repeats(entries, batch), strict=True):
        rest = entry
        if may_repeat:
            _submit(new)  # it may repeat one of these
        try:
            if may_repeat and entry.curves and (earlier := sent_before(entry, batch)):
                rest = apply_again(entry, earlier, batch)
            if rest.curves:
                check_files(rest.uploads)
                new.append((new_submission(rest, batch), rest))
        except ValidationError as error:
            rest.fail(error)
    _submit(new)
    _save_fates([row for entry in entries for row in entry.rows if row.error or row.note])


def _submit(new: list[tuple[Submission, Entry]]) -> None:
    """Save these, and empty the list."""
    if new:
        submit_all([(submission, entry.uploads) for submission, entry in new])
    for submission, entry in new:
        for row in entry.rows:
            row.submission = submission
    _save_fates([row for _, entry in new for row in entry.rows])
    new.clear()


def _save_fates(rows: list[BatchRow]) -> None:
    """An insert that meets its own rows is several times quicker than `bulk_update`."""
    fate = ["submission", "error", "note"]
    BatchRow.objects.bulk_create(rows, update_conflicts=True, unique_fields=["id"], update_fields=fate)
