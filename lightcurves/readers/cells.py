"""From the lines of a text file to its columns, in little more memory than the text takes."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice, takewhile
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lightcurves.limits import check_shape
from lightcurves.notices import ReadError
from lightcurves.readers.layout import BLANKS, COMMENT, Layout, is_datum
from lightcurves.readers.sheet import ArrayColumn, Column, TextColumn

HEAD_LINES = 5000  # how far down a table may start
HEAD_ROWS = 300  # lines, other than comments, in which its layout is sought
LONGEST_LINE = 2**20  # bytes
BATCH_CELLS = 20_000
LARGE = 2**16  # bytes from which Arrow's parser is worth loading
JOINT = "\x1f"


def lines_of(data: bytes, skip: int = 0) -> Iterator[str]:
    """The lines of a file, each ending in a plain newline."""
    return islice(io.TextIOWrapper(io.BytesIO(data), "utf-8"), skip, None)


def count_lines(data: bytes) -> int:
    """How many lines a file has, unless it has too many or too long ones."""
    for start in range(0, len(data) - LONGEST_LINE, LONGEST_LINE):
        if all(data.find(end, start, start + LONGEST_LINE) < 0 for end in b"\n\r"):
            raise ReadError("it has a line of over a million characters. A table has one line for each point.")
    octets = np.frombuffer(data, np.uint8)
    blocks = [octets[start : start + LONGEST_LINE] for start in range(0, len(data), LONGEST_LINE)]
    count = max(sum(int(np.count_nonzero(block == end)) for block in blocks) for end in b"\n\r")
    check_shape(count - HEAD_LINES)
    return count


def head_of(data: bytes) -> list[str]:
    """The first lines of a file: all that precedes its table, and some rows."""
    head, rows, size = [], 0, 0
    for line in islice(lines_of(data), HEAD_LINES):
        head.append(line.rstrip("\n"))
        rows += len(line) > 2 and not line.startswith(COMMENT)
        size += len(line)
        if rows >= HEAD_ROWS or size > LONGEST_LINE:
            break
    return head


@dataclass(slots=True)
class Cells:
    """A table's body."""

    columns: list[Column]
    lines: NDArray[np.intp]  # each row's line in the file
    malformed: list[int] = field(default_factory=list)  # the lines whose numbers did not fit
    remarks: dict[int, str] = field(default_factory=dict)  # the other text among the rows, by its line


def separated(data: bytes, layout: Layout) -> Cells:
    """The rows of a table with separators."""
    count = count_lines(data)
    check_shape(count - HEAD_LINES, len(layout.names))
    if len(data) > LARGE and (cells := _regular(data, layout, count - layout.start)):
        return cells
    if b'"' in data:
        lines = lines_of(data, layout.start)
        lines = (" ".join(line.split()) for line in lines) if layout.separator == BLANKS else lines
        try:
            return gather(csv.reader(lines, delimiter=layout.separator, skipinitialspace=True, strict=True), layout)
        except csv.Error:
            pass  # its quotation marks are seconds of arc, or left open: they must not swallow rows
    separator = None if layout.separator == BLANKS else layout.separator
    return gather((line.split(separator) for line in lines_of(data, layout.start)), layout)


def fixed_width(data: bytes, start: int, spans: Sequence[slice], names: list[str], units: list[str]) -> Cells:
    """The rows of a table whose columns lie at known places, from line `start` to any rule under them."""
    check_shape(count_lines(data) - HEAD_LINES, len(names))
    lines = takewhile(lambda line: not line.startswith("-----"), lines_of(data, start))
    layout = Layout("", start, names, units, numeric=[], decimal=None, sample=[], notes="")
    cut = itemgetter(*spans, slice(0))  # one more, so that even one column comes as a tuple
    return gather((list(cut(line)[:-1]) if not line.isspace() else [] for line in lines), layout)


def gather(rows: Iterator[list[str]], layout: Layout) -> Cells:
    """Columns from rows of cells, one row for each line. A column is kept as a few long strings until it is needed."""
    width = len(layout.names)
    chunks: list[list[str]] = [[] for _ in range(width)]
    lines, line, mender = [np.arange(0)], layout.start + 1, _Mender(layout)
    rows = map(itemgetter(slice(width + 1)), rows)  # one cell too many tells as much as a million
    while batch := list(islice(rows, BATCH_CELLS // width + 1)):
        numbers = np.arange(line, line + len(batch))
        line += len(batch)
        joined = _join(batch) if set(map(len, batch)) == {width} and mender.order is None else None
        if joined is None or mender.suspect.search(joined[0]):
            mended = [mender.mend(row, number) for number, row in enumerate(batch, numbers[0])]
            numbers = numbers[[row is not None for row in mended]]
            joined = _join([row for row in mended if row is not None])
        lines.append(numbers)
        for chunk, text in zip(chunks, joined, strict=False):
            chunk.append(text)
    columns: list[Column] = [
        TextColumn(name, partial(map, _split, chunk), unit, decimal=layout.decimal)
        for name, unit, chunk in zip(layout.names, layout.units, chunks, strict=True)
    ]
    return Cells(columns, np.concatenate(lines), mender.malformed, mender.remarks)


def _join(rows: list[list[str]]) -> list[str]:
    joined = [JOINT.join(cells) for cells in zip(*rows, strict=True)]
    if any(text.count(JOINT) != len(rows) - 1 for text in joined):
        return _join([[cell.replace(JOINT, " ") for cell in row] for row in rows])
    return joined


def _split(text: str) -> list[str]:
    return text.split(JOINT)


class _Mender:
    """Deals with the lines of a body that are not plain rows: remarks, headers again, too few or too many cells."""

    def __init__(self, layout: Layout) -> None:
        self.layout, self.width = layout, len(layout.names)
        self.names = sorted(layout.names)
        self.order: list[int] | None = None  # of the columns, since a header that shuffled them
        self.malformed: list[int] = []
        self.remarks: dict[int, str] = {}
        # Worth a closer look: a comment, or a word where the first column should have numbers.
        self.suspect = re.compile(r"[#%!\\/a-df-zA-DF-Z]" if 0 in layout.numeric else r"[#%!\\]")

    def mend(self, row: list[str], line: int) -> list[str] | None:
        first = row[0].strip() if row else ""
        if not first[:1].isdigit():
            headings = [name for cell in row if (name := cell.strip("#\ufeff \n"))]
            if len(headings) == self.width and sorted(headings) == self.names:
                shuffled = headings != self.layout.names
                self.order = [headings.index(name) for name in self.layout.names] if shuffled else None
                return None
            if not headings:
                return None
            remark = first.startswith(COMMENT) and not first.startswith("#N/A")
            if remark or (self.layout.numeric and not any(map(is_datum, headings))):
                self.remarks[line] = " ".join(headings)[:200]
                return None
        if len(row) != self.width:
            numeric = self.layout.numeric
            if len(row) <= numeric[0] or not is_datum(row[numeric[0]].strip()):
                return None
            # Among blanks, a missing cell moves the rest; anywhere, so does a number too many.
            short = self.layout.separator == BLANKS and len(row) <= numeric[-1]
            long = len(row) > self.width and numeric[-1] == self.width - 1 and is_datum(row[self.width].strip())
            if short or long:
                self.malformed.append(line)
                return None
            row = (row + [""] * self.width)[: self.width]
        return row if self.order is None else [row[i] for i in self.order]


def _regular(data: bytes, layout: Layout, lines: int) -> Cells | None:
    """The rows of a large table by Arrow, several times faster; None unless each of its `lines` is a plain row."""
    offset = max((end.end() for end in islice(re.finditer(rb"\r\n?|\n", data), layout.start)), default=0)
    if layout.decimal == "," or data.find(b"#", offset) >= 0:
        return None
    import pyarrow as pa
    from pyarrow import csv as arrow

    sample = (layout.sample + [""] * len(layout.names))[: len(layout.names)]
    real = [bool(re.fullmatch(r"-?\d*\.[-+\deE]+", cell)) for cell in sample]
    types = {str(i): pa.float64() if is_real else pa.string() for i, is_real in enumerate(real)}
    try:
        table = arrow.read_csv(
            pa.BufferReader(pa.py_buffer(data).slice(offset)),
            arrow.ReadOptions(column_names=list(types), use_threads=False),
            arrow.ParseOptions(delimiter=layout.separator),
            arrow.ConvertOptions(column_types=types),
            memory_pool=pa.system_memory_pool(),
        )
    except pa.ArrowInvalid:
        return None
    ending = data[-200:][len(data[-200:].rstrip()) :]
    if table.num_rows != lines + 1 - max(ending.count(b"\n"), ending.count(b"\r")):
        return None  # empty lines, or a quotation mark that swallowed some
    columns: list[Column] = [
        ArrayColumn(name, partial(_floats, cells), unit)
        if is_real
        else TextColumn(name, _texts(cells), unit, decimal=layout.decimal)
        for name, unit, cells, is_real in zip(layout.names, layout.units, table.columns, real, strict=True)
    ]
    return Cells(columns, np.arange(table.num_rows) + layout.start + 1)


def _floats(column: Any) -> NDArray[np.float64]:
    # Not `to_numpy`, which imports pandas wherever that is installed.
    parts = [np.array(c.to_pylist(), float) if c.null_count else np.from_dlpack(c) for c in column.chunks]
    return np.concatenate(parts)


def _texts(column: Any) -> Callable[[], Iterable[list[str]]]:
    return lambda: (chunk.to_pylist() for chunk in column.chunks)
