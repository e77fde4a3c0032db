"""From the manifest rows of one submission to its claim and its stored files."""

import posixpath
import uuid
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.forms import modelform_factory

from lightcurves.numerals import to_number
from submissions.archives import Archive
from submissions.claims import CLAIM_FIELDS, YES_OR_NO, ClaimForm, explain
from submissions.intake import MAX_FILES, checked_option, store
from submissions.models import Batch, BatchRow, Lane, Split, Submission, Upload

# What the rows of one submission may each say in their own way. On any other field they must agree.
LISTED = ("aliases", "reference", "method", "notes", "data_source", "data_reference", "data_licence")
FIRST_COUNTS = ("name", "epoch", "time_system")


@dataclass
class Entry:
    """The rows of one submission. Those that cannot be used have their `error` set, and no upload."""

    rows: list[BatchRow]
    curves: dict[int, Upload] = field(default_factory=dict)  # by the row's line
    solutions: list[Upload] = field(default_factory=list)

    @property
    def good_rows(self) -> list[BatchRow]:
        return [row for row in self.rows if not row.error]

    @property
    def uploads(self) -> list[Upload]:
        return [*self.curves.values(), *self.solutions]

    def fail(self, error: ValidationError) -> None:
        for row in self.good_rows:
            row.error = explain(error)


def unpack_entry(rows: list[BatchRow], archive: Archive) -> Entry:
    """Store each row's files. A row whose file is missing fails alone."""
    from lightcurves.stars import READING_FIELDS

    entry, solutions = Entry(rows), dict[str, Upload]()
    if len(rows) > MAX_FILES:
        entry.fail(ValidationError(f'{len(rows)} rows share this "submission", and the limit is {MAX_FILES} files.'))
    one_time_system = len({row.cells.get("time_system") for row in rows}) == 1  # then the claim holds it
    for row in entry.good_rows:
        options = {option: row.cells[name] for name, option in READING_FIELDS.items() if name in row.cells}
        if one_time_system:
            options.pop("time_system", None)
        try:
            options = {option: checked_option(option, value) for option, value in options.items()}
            curve, *attached = files_named(row.cells)
            file = _member(archive, curve)
            for name in [name for name in attached if name not in solutions]:
                solutions[name] = store(_member(archive, name), solution=True)
            entry.curves[row.line] = store(file, options=options)
        except ValidationError as error:
            row.error = explain(error)
    entry.solutions = list(solutions.values())
    return entry


def files_named(cells: Mapping[str, str]) -> list[str]:
    """A row's light curve, then its solution's files."""
    solutions = (name.strip().replace("\\", "/") for name in cells.get("solution", "").split(";"))
    return [cells.get("file", ""), *filter(None, solutions)]


def claim_of(rows: Sequence[BatchRow]) -> dict[str, str]:
    """What the rows say together. A field may be given in any one of them."""
    claim = {}
    for name in CLAIM_FIELDS:
        texts = {_meaning(row.cells[name]): row.cells[name] for row in rows if name in row.cells}
        if len(texts) > 1 and name not in LISTED + FIRST_COUNTS:
            one, other, *_ = texts.values()
            raise ValidationError(f'The rows of this submission differ in {name}: "{one[:40]}" and "{other[:40]}".')
        if texts:
            claim[name] = "; ".join(texts.values()) if name in LISTED else next(iter(texts.values()))
    return claim


def new_submission(entry: Entry, batch: Batch) -> Submission:
    """The entry's submission, checked and not yet saved."""
    claim = claim_of(entry.rows)
    submission: Submission = _form_of(frozenset(claim))(claim, has_solution=bool(entry.solutions)).checked()
    submission.contributor, submission.batch, submission.lane = batch.contributor, batch, Lane.BATCH
    cells = {name: text for row in reversed(entry.rows) for name, text in row.cells.items()}
    submission.synthetic = YES_OR_NO.get(cells.get("synthetic", "").lower(), False)
    if batch.contributor and batch.contributor.is_admin:
        submission.credit, submission.split = cells.get("credit", "")[:500], cells.get("split", "").lower()
        with suppress(ValueError):  # anything else is the sender's own numbering
            submission.star_uid = uuid.UUID(cells.get("star_id", ""))
        if submission.split not in ("", *Split.values):
            raise ValidationError({"split": f'"{submission.split[:40]}" is neither "train" nor "test".'})
    return submission


@lru_cache(maxsize=64)
def _form_of(given: frozenset[str]) -> Any:
    """`ClaimForm` without the fields that a row leaves empty, which would take most of its time."""
    needed = given | {"ra", "dec", "reference"}
    return modelform_factory(Submission, ClaimForm, fields=[name for name in CLAIM_FIELDS if name in needed])


def _member(archive: Archive, name: str) -> ContentFile[bytes]:
    if not name:
        raise ValidationError("The row names no file.")
    return ContentFile(archive.read(archive.find(name)), name=posixpath.basename(name))


def _meaning(text: str) -> float | str:
    number = to_number(text)
    return text.casefold() if number is None else number
