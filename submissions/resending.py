"""Rows that their contributor has sent before. They mend the earlier submission, and never double it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from django.core.exceptions import ValidationError

from submissions.entries import Entry, claim_of
from submissions.mending import MENDABLE, mend
from submissions.models import Batch, Lane, Status, Submission, Upload
from submissions.stars import name_key

STUCK = (Status.FAILED, Status.NEEDS_INPUT)
COMPARED = 200


def possible_repeats(entries: Sequence[Entry], batch: Batch) -> list[bool]:
    """Whether it is worth asking `sent_before` about each; this takes two queries for all."""
    digests = Counter(upload.sha256 for entry in entries for upload in entry.curves.values())
    known = {digest for digest, count in digests.items() if count > 1}
    known.update(Upload.objects.filter(sha256__in=digests).order_by().values_list("sha256", flat=True).distinct())
    named = Submission.objects.filter(name_key__in={_key(entry) for entry in entries} - {""})
    # Sifted here, since SQLite would rather walk through all of the contributor's stuck submissions.
    stuck = {key for key, status in named.values_list("name_key", "status").distinct() if status in STUCK}
    return [
        _key(entry) in stuck
        or any("portal_id" in row.cells for row in entry.rows)
        or any(upload.sha256 in known for upload in entry.curves.values())
        for entry in entries
    ]


def _key(entry: Entry) -> str:
    return name_key(next((row.cells["name"] for row in entry.rows if "name" in row.cells), ""))


def sent_before(entry: Entry, batch: Batch) -> Submission | None:
    """The contributor's submission that the entry is a second version of.

    It is the one whose id a report wrote into the rows, or the one of the same star that has one of the same files.
    Where that one is stuck, a file of the same name will do, since mending a file changes its content.
    """
    key = _key(entry)
    texts = {row.cells.get("portal_id", "") for row in entry.rows}
    reported = {int(text) for text in texts if text.isascii() and text.isdecimal() and len(text) < 19}
    copies = Upload.objects.filter(sha256__in=[upload.sha256 for upload in entry.curves.values()])
    ids = {*reported, *copies.order_by("-id").values_list("submission", flat=True)[:COMPARED]}
    own = Submission.objects.filter(contributor=batch.contributor)
    if key:
        ids.update(own.filter(name_key=key, status__in=STUCK).values_list("pk", flat=True)[:COMPARED])
    if not ids:
        return None
    found = own.filter(pk__in=ids).exclude(status=Status.WITHDRAWN).defer("search").prefetch_related("uploads")
    matches = []
    for earlier in found.order_by("id"):
        uploads = list(earlier.uploads.all())
        same_star = earlier.name_key == key
        same_file = any(_among(upload, uploads) for upload in entry.curves.values())
        same_name = bool(_names(entry.curves.values()) & _names(uploads))
        if earlier.pk in reported and (same_name or same_file or (key and same_star)):
            return earlier  # the id alone is not enough: the report may be another portal's
        if same_star and (same_file or (same_name and earlier.status in STUCK)):
            differs = bool(_changes(entry, earlier))
            # Within one manifest, rows that say different things, or are set apart, are all meant.
            if earlier.batch_id != batch.pk or (same_file and not differs and "submission" not in entry.rows[0].cells):
                matches.append(((not same_file, differs), earlier))
    return min(matches, key=lambda match: match[0])[1] if matches else None


def apply_again(entry: Entry, earlier: Submission, batch: Batch) -> Entry:
    """Bring the earlier submission up to date. What it cannot take is given back, to be a new submission."""
    uploads = list(earlier.uploads.all())
    changes = _changes(entry, earlier)
    new = [upload for upload in entry.uploads if not _among(upload, uploads)]
    repeated = entry.good_rows
    if earlier.batch_id == batch.pk or earlier.status not in MENDABLE:
        why = "repeats an earlier row" if earlier.batch_id == batch.pk else f"was {earlier.status} before"
        note = f"It {why}, so " + ("its changes were not applied." if changes else "nothing was added.")
        repeated = [row for row in repeated if _among(entry.curves[row.line], uploads)]
    elif changes or new or earlier.status == Status.FAILED:
        replaced = [old.pk for old in uploads if _is_replaced(old, entry, earlier)]
        mend(earlier, by=batch.contributor, claim=changes, add=new, remove=replaced, lane=Lane.BATCH)
        note = "It was sent before; that submission was brought up to date."
    else:
        note = "It was sent before, so nothing was added."
    for row in repeated:
        row.submission, row.note = earlier, note
    rest = [row for row in entry.good_rows if row not in repeated]
    return replace(entry, rows=rest, curves={row.line: entry.curves[row.line] for row in rest})


def _changes(entry: Entry, earlier: Submission) -> dict[str, str]:
    """The cells that differ from those last sent. What was mended on the page since then is thus not undone."""
    last = earlier.batch_rows.filter(error="").order_by("-batch", "line").first()
    before: dict[str, str] = {}
    if last:
        with suppress(ValidationError):
            before = claim_of(list(earlier.batch_rows.filter(batch=last.batch_id, entry=last.entry).order_by("line")))
    now = claim_of(entry.rows)
    # Emptying a cell is a way to mend a stuck row. Elsewhere, a shorter manifest must not erase what was said.
    cleared = dict.fromkeys(before, "") if earlier.status in STUCK else {}
    return {name: text for name, text in (cleared | now).items() if text != before.get(name, "")}


def _is_replaced(old: Upload, entry: Entry, earlier: Submission) -> bool:
    """By a file of its name; or, in a submission that failed, by whatever curves the rows now name."""
    if any(_among(upload, [old]) for upload in entry.uploads):
        return False
    unreadable = earlier.status == Status.FAILED and old.kind != Upload.Kind.SOLUTION
    return unreadable or old.name.casefold() in _names(entry.uploads)


def _among(upload: Upload, earlier: Iterable[Upload]) -> bool:
    """Whether the same bytes are there, read in the same way. An answer given on the page adds to the options."""
    return any(old.sha256 == upload.sha256 and upload.options.items() <= old.options.items() for old in earlier)


def _names(uploads: Iterable[Upload]) -> set[str]:
    return {upload.name.casefold() for upload in uploads}
