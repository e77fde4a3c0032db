"""Tables in plain text, with any separator, with or without a header."""

import re
from dataclasses import replace

import numpy as np

from lightcurves.notices import ReadError
from lightcurves.readers.cells import Cells, count_lines, head_of, separated
from lightcurves.readers.layout import find_layout
from lightcurves.readers.sheet import Column, Sheet, TextColumn, tidy
from lightcurves.readers.surveys import customary_names
from lightcurves.readers.vocabulary import BAND, BAND_COLUMN

_KEYWORD = re.compile(r"(?:^[#\\% ]{0,5}|, )(\w{1,30}) {0,30}[:=] *([^,\n]*)", re.MULTILINE)
_BAND_TITLE = re.compile(
    rf"(?i)\b(?:filter|band|passband) ?[:=] *([\w'+-]+)"
    rf"|^\W*(?:(?:filter|band) )?({BAND})(?:[ -](?:filter|band))?(?: data)?\W*$"
)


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
    columns = cells.columns + _bands_in_titles(cells, layout.notes)
    return [Sheet("text table", columns, len(cells.lines), header, layout.notes, "", cells.lines, cells.malformed)]


def _bands_in_titles(cells: Cells, notes: str) -> list[Column]:
    """A column of bands, for blocks of rows that each stand under a title such as "# Filter: B" or "V band"."""
    if not cells.remarks or any(column.key in BAND_COLUMN for column in cells.columns):
        return []
    remarks = [*((0, note[:200]) for note in notes.splitlines()), *cells.remarks.items()]
    titles = {line: match[1] or match[2] for line, text in remarks if (match := _BAND_TITLE.search(text))}
    names = ["", *titles.values()]
    bands = [names[block] for block in np.searchsorted(list(titles), cells.lines)]
    return [TextColumn("band", lambda: [bands])] if len(set(bands)) > 1 else []
