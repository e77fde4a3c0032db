"""Excel workbooks. Each worksheet is read as the text table that it would be saved as."""

import io
from contextlib import closing
from typing import Any

from lightcurves.limits import check_bytes, check_shape
from lightcurves.notices import ReadError
from lightcurves.readers import text
from lightcurves.readers.sheet import Sheet, parsing, tidy

MOST_SHEETS = 50


def recognises(start: bytes) -> bool:
    """Any zip archive that `archives.unwrap` has left as it was."""
    return start.startswith(b"PK\x03\x04")


def read(data: bytes) -> list[Sheet]:
    sheets: list[Sheet] = []
    faults = []
    for title, table in as_text(data).items():
        try:
            (sheet,) = text.read(table)
        except ReadError as fault:
            faults.append(fault)
        else:
            sheet.format, sheet.title = "Excel workbook", tidy(title)
            sheets.append(sheet)
    if faults and not sheets:
        raise faults[0]
    return sheets


def as_text(data: bytes) -> dict[str, bytes]:
    """Each visible worksheet as UTF-8 text, by its title."""
    from openpyxl import load_workbook

    saved: dict[str, bytes] = {}
    with parsing("workbook"), closing(load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as book:
        visible = [page for page in book.worksheets if page.sheet_state == "visible"]
        if len(visible) > MOST_SHEETS:
            raise ReadError(f"it has more than the limit of {MOST_SHEETS} sheets. Send the one with the light curve.")
        for page in visible:
            saved[page.title] = _with_tabs(page, sum(map(len, saved.values())))
    return saved


def _with_tabs(page: Any, size: int) -> bytes:
    """A worksheet with tabs between its cells. `size` bytes of the limit are already spent."""
    page.reset_dimensions()  # what the file claims is often wrong, and would pad every row
    out = io.BytesIO()
    for count, row in enumerate(page.iter_rows(values_only=True), 1):
        check_shape(count, len(row))
        cells = ("" if cell is None else " ".join(str(cell)[:500].replace('"', "").split()) for cell in row)
        check_bytes(size := size + out.write("\t".join(cells).encode(errors="replace") + b"\n"))
    return out.getvalue()
