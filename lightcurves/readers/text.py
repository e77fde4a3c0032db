"""Tables in plain text, with any separator, with or without a header."""

import re
from dataclasses import replace

from lightcurves.notices import ReadError
from lightcurves.readers.cells import count_lines, head_of, separated
from lightcurves.readers.layout import find_layout
from lightcurves.readers.sheet import Sheet, tidy
from lightcurves.readers.surveys import customary_names

_KEYWORD = re.compile(r"(?:^[#\\% ]{0,5}|, )(\w{1,30}) {0,30}[:=] *([^,\n]*)", re.MULTILINE)


def keywords(notes: str) -> dict[str, str]:
    """The facts in comments such as "# Filter: R" or "#DATE=HJD"."""
    return {key.upper(): tidy(value.strip("; \t")) for key, value in _KEYWORD.findall(notes)}


def read(data: bytes) -> list[Sheet]:
    count_lines(data)
    head = head_of(data)
    if not any(line.strip() for line in head):
        raise ReadError("the file is empty.")
    if sum(line.count("\0") for line in head) > len(head):
        raise ReadError("it is neither text nor a known binary format. Send a text table, FITS, VOTable or .xlsx.")
    layout = find_layout(head)
    header = keywords(layout.notes)
    if not any(layout.names) and (names := customary_names(header, layout.sample)):
        layout = replace(layout, names=(names + layout.names)[: len(layout.names)])
    cells = separated(data, layout)
    rows = len(cells.lines)
    return [Sheet("text table", cells.columns, rows, header, layout.notes, "", cells.lines, cells.malformed)]
