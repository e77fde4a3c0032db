"""What became of each row of a batch."""

import csv
import io
from collections.abc import Iterator

from django.db.models import Case, CharField, Count, F, Q, QuerySet, Value, When

from accounts.models import User
from lightcurves.manifest import FIELDS, text_cell
from lightcurves.numerals import to_number
from submissions.familiar import remarks
from submissions.models import Batch, BatchRow, Status

FATE_COLUMNS = ("portal_line", "portal_status", "portal_message")  # left out when a report is sent again
BULKY = ("search", "signature", "lookalikes", "warnings", "notes")
TEMPLATE_COLUMNS = [name for name in (*FIELDS, "solution") if name not in ("split", "credit")]


def rows_of(batch: Batch) -> QuerySet[BatchRow]:
    """The rows, each with its `status`: that of its submission, or `failed` if it could not become part of one."""
    untaken = Status.WITHDRAWN if batch.is_withdrawn else Status.FAILED if batch.error else Status.PROCESSING
    status = Case(
        When(~Q(error=""), then=Value(Status.FAILED)),
        When(submission=None, then=Value(untaken)),
        default=F("submission__status"),
        output_field=CharField(),
    )
    return (batch.rows.all() if batch.total else batch.rows.none()).annotate(status=status)


def count_rows(batch: Batch) -> dict[str, int]:
    """By status; they add up to the batch's total."""
    return dict.fromkeys(Status.values, 0) | dict(rows_of(batch).values_list("status").annotate(Count("id")))  # type: ignore[misc]


def is_busy(batch: Batch, counts: dict[str, int]) -> bool:
    """Whether a worker still has something to do for it. `counts` is what `count_rows` gave."""
    return batch.state in (Batch.State.UNPACKING, Batch.State.WITHDRAWING) or counts[Status.PROCESSING] > 0


def described_rows(batch: Batch, *statuses: str) -> QuerySet[BatchRow]:
    """`rows_of`, or those of some statuses, in order, with all that `message` reads."""
    unread = [f"{path}__{name}" for path in ("submission", "submission__duplicate_of") for name in BULKY]
    rows = rows_of(batch).select_related("submission__star", "submission__duplicate_of")
    chosen = Q(status__in=statuses) if any(statuses) else Q()
    return rows.filter(chosen).defer(*unread).order_by("line")


def message(row: BatchRow, viewer: User) -> str:
    """The row's fate in words. It is empty where the status says all."""
    if row.error or not row.submission:
        return row.error or row.batch.error
    texts = [row.note, row.submission.error, *(remark.text for remark in remarks(row.submission, viewer))]
    return " ".join(filter(None, texts))


def report_lines(batch: Batch, viewer: User) -> Iterator[str]:
    """The manifest as it was sent, with each row's fate in front. Mended, it is a manifest again."""
    columns = ["file", *(name for name in batch.columns if name not in ("file", "portal_id"))]
    yield "\ufeff" + _line([*FATE_COLUMNS, "portal_id", *columns])  # without the mark, Excel misreads accents
    after = 0
    while rows := list(described_rows(batch).filter(line__gt=after)[:500]):
        for row in rows:
            known = row.submission_id or row.cells.get("portal_id")
            fate = [row.line, row.status, message(row, viewer), known]  # type: ignore[attr-defined]
            yield _line([*fate, *(row.cells.get(name) for name in columns)])
        after = rows[-1].line


def manifest_template() -> str:
    """A header, and rows to overwrite: one star in one file, and one in two bands."""
    first = {"name": "Example A", "ra": "12:34:56.7", "dec": "05:43:21", "period": 0.3712, "morphology": "C"}
    second = {"name": "Example B", "ra": 301.25, "dec": -12.5, "period": 2.867, "morphology": "SD", "submission": "B"}
    rows: list[dict[str, object]] = [
        first | {"file": "example_a.csv", "band": "V", "evidence": "inspected"},
        second | {"file": "example_b_V.csv", "band": "V", "evidence": "modelled", "solution": "example_b.wd"},
        {"file": "example_b_R.csv", "band": "R", "submission": "B"},
    ]
    return _line([*TEMPLATE_COLUMNS]) + "".join(_line([row.get(name) for name in TEMPLATE_COLUMNS]) for row in rows)


def _line(cells: list[object]) -> str:
    text = io.StringIO()
    numbers_kept = (
        cell if isinstance(cell, str) and to_number(cell) is not None else text_cell(cell) for cell in cells
    )
    csv.writer(text).writerow(numbers_kept)
    return text.getvalue()
