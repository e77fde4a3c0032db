"""Tables in plain text, with any separator, with or without a header."""

import re
from dataclasses import replace

import numpy as np

from lightcurves.notices import ReadError
from lightcurves.readers.cells import Cells, count_lines, head_of, separated
from lightcurves.readers.layout import find_layout
from lightcurves.readers.sheet import Column, Sheet, TextColumn, key_of, tidy
from lightcurves.readers.surveys import customary_names
from lightcurves.readers.vocabulary import BAND, BAND_COLUMN, STAR, brightness_of, is_known, time_rank

_KEYWORD = re.compile(r"(?:^[#\\% ]{0,5}|, )(\w{1,30}) {0,30}[:=] *([^,\n]*)", re.MULTILINE)
_BAND_TITLE = re.compile(
    rf"(?i)\b(?:filter|band|passband) ?[:=] *([\w'+-]+)"
    rf"|^\W*(?:(?:filter|band) )?({BAND})(?:[ -](?:filter|band))?(?: data)?\W*$"
)
_STAR_TITLE = re.compile(r"(?i)^\W*(?:star|object|target)(?:[ _](?:name|id))? ?[:=] *([^,;]+)")


def keywords(notes: str) -> dict[str, str]:
    """The facts in comments such as "# Filter: R" or "#DATE=HJD"."""
    return {key.upper(): tidy(value.strip("; \t")) for key, value in _KEYWORD.findall(notes)}


def read(data: bytes) -> list[Sheet]:
    count_lines(data)
    head = head_of(data)
    if not any(line.strip() for line in head):
        raise ReadError("the file is empty.")
    layout = find_layout(head)
    header = keywords(layout.notes)
    if not any(layout.names) and (names := customary_names(header, layout.sample)):
        layout = replace(layout, names=(names + layout.names)[: len(layout.names)])
    cells = separated(data, layout)
    titled = _in_titles(cells, layout.notes, _BAND_TITLE, BAND_COLUMN) + _in_titles(
        cells, layout.notes, _STAR_TITLE, STAR
    )
    if not titled:
        _check_headers(cells)
    columns = cells.columns + titled
    return [Sheet("text table", columns, len(cells.lines), header, layout.notes, "", cells.lines, cells.malformed)]


def _in_titles(cells: Cells, notes: str, title: re.Pattern[str], keys: tuple[str, ...]) -> list[Column]:
    """A column named `keys[0]`, for blocks of rows that each stand under a title such as "# Filter: B" or "V band"."""
    if not cells.remarks or any(column.key in keys for column in cells.columns):
        return []
    remarks = [*((0, note[:200]) for note in notes.splitlines()), *cells.remarks.items()]
    titles = {line: match[match.lastindex or 0] for line, text in remarks if (match := title.search(text))}
    names = ["", *titles.values()]
    labels = [names[block] for block in np.searchsorted(list(titles), cells.lines)]
    return [TextColumn(keys[0], lambda: [labels])] if len(set(labels)) > 1 else []


def _check_headers(cells: Cells) -> None:
    """Refuse a second table under the first, whose headings give its columns another meaning."""
    first = [column.key for column in cells.columns]
    if not any(first) or not len(cells.lines):
        return
    for line, text in cells.remarks.items():
        keys = [key_of(word) for word in text.split()]
        if cells.lines[0] < line < cells.lines[-1] and len(keys) == len(first) and keys != first:
            timed = any(time_rank(key) is not None for key in keys)
            if timed and all(map(is_known, keys)) and any(map(brightness_of, keys)):
                raise ReadError(
                    f'line {line} begins another table, headed "{tidy(text)}". '
                    "Save each table as a file of its own, or give them one header and a column of bands."
                )
