"""VOTables, as Gaia, VizieR and other archives of the Virtual Observatory serve them."""

import io
import math
import re
from functools import partial
from typing import Any
from xml.sax.handler import ContentHandler

import numpy as np

from lightcurves.limits import MAX_BYTES, check_shape
from lightcurves.notices import ReadError
from lightcurves.readers.sheet import Sheet, parsing, tidy, typed_column

BYTES = {"short": 2, "int": 4, "float": 4, "long": 8, "double": 8, "floatComplex": 8, "doubleComplex": 16}
ORIGINS = {"MJD-origin": 2400000.5, "JD-origin": 0.0}
FRAMES = {"BARYCENTER": "BJD", "HELIOCENTER": "HJD"}
MOST_ELEMENTS = 20_000  # other than rows and cells


def recognises(start: bytes) -> bool:
    return start.lstrip().startswith(b"<") and (b"VOTABLE" in start or b"<!ENTITY" in start)


def read(data: bytes) -> list[Sheet]:
    from astropy.io import votable
    from defusedxml import DefusedXmlException, sax

    check_shape(data.count(b"<TR"))
    data = re.sub(rb"\A\s*<\?xml\s[^>]*>", b"", data)  # it names the encoding that the file had before it was decoded
    with parsing("VOTable"):
        try:
            sax.parseString(data, _Guard(), forbid_external=False)  # a DTD may be named; it is never fetched
        except DefusedXmlException:
            raise ReadError("it declares XML entities, which are not accepted. Save it without them.") from None
        document = votable.parse(io.BytesIO(data), verify="ignore")
        frames = {frame.ID: _time_system(frame) for frame in document.iter_timesys()}
        return [_sheet(table, frames) for table in document.iter_tables()]


class _Guard(ContentHandler):
    """Refuses what Astropy's parser would obey: links to data elsewhere, and sizes far beyond the file's own."""

    def __init__(self) -> None:
        super().__init__()
        self.elements = self.fields = self.row_bytes = self.rows = self.encoded = self.memory = 0
        self.in_stream = False

    def startElement(self, name: str, attrs: Any) -> None:
        if (tag := name.rpartition(":")[2]) == "TD":
            return
        if tag == "TR":
            self._grow(1)
            return
        self.elements += 1
        self.in_stream = tag == "STREAM"
        if tag in ("FITS", "PARQUET") or (self.in_stream and any("href" in key for key in attrs.getNames())):
            raise ReadError("this VOTable only links to its data. Send a file that holds the rows.")
        if tag == "TABLE":
            self.rows = self.encoded = 0
            self.claimed = max(int(attrs.get("nrows", 0)), 1)
            if "ref" not in attrs:
                self.fields = self.row_bytes = 0
        elif tag in ("FIELD", "PARAM"):
            shape = attrs.get("arraysize", "")
            size = BYTES.get(attrs.get("datatype"), 1) * math.prod(max(int(n), 1) for n in re.findall(r"\d+", shape))
            self.fields += tag == "FIELD"
            self.row_bytes += max(size, 4 * ("*" in shape)) * (tag == "FIELD")
            self.memory += 256 * size  # Astropy reserves 256 rows at a time
        elif tag == "DATA":
            check_shape(self.claimed, self.fields)
            self.memory += self.claimed * self.row_bytes
        self._grow(0)

    def characters(self, content: str) -> None:
        if self.in_stream:
            self.encoded += len(content)
            self._grow(self.encoded * 3 // 4 // max(self.row_bytes, 1) - self.rows)

    def _grow(self, rows: int) -> None:
        self.rows += rows
        self.memory += rows * self.row_bytes
        check_shape(self.rows, self.fields)
        if self.memory > 2 * MAX_BYTES or self.elements > MOST_ELEMENTS:
            raise ReadError("this VOTable describes more data than the limit. Keep one table of plain columns.")


def _time_system(frame: Any) -> str:
    origin = ORIGINS.get(frame.timeorigin, frame.timeorigin)
    return f"{FRAMES.get(frame.refposition, 'JD')}_{frame.timescale}" + (f"-{float(origin)}" if origin else "")


def _sheet(table: Any, frames: dict[str, str]) -> Sheet:
    arrays = [table.array[name] for name in table.array.dtype.names or ()]
    if len(table.array) == 1 and any(isinstance(array[0], np.ndarray) for array in arrays):
        arrays = [np.ma.ravel(array[0]) for array in arrays]  # a whole curve in one row, as arrays
    rows = max(map(len, arrays), default=0)
    columns = [
        typed_column(
            field.name or "",
            array.dtype,
            partial(np.ma.asarray, array),
            f"{frames.get(field.ref, '')} {field.unit or ''}",
            field.description or "",
        )
        for field, array in zip(table.fields, arrays, strict=False)
        if array.shape == (rows,)
    ]
    header = {str(param.name).upper(): tidy(str(param.value)) for param in table.params}
    return Sheet("VOTable", columns, rows, header, title=tidy(table.name or ""))
