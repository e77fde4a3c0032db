"""Tables as CSV and VOTable, written a few rows at a time, so that none is ever held whole."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal
from xml.sax.saxutils import escape, quoteattr

from lightcurves.manifest import text_cell

Record = Mapping[str, Any]
Version = Literal["1.1", "1.4"]

NAMESPACES = {"1.1": "http://www.ivoa.net/xml/VOTable/v1.1", "1.4": "http://www.ivoa.net/xml/VOTable/v1.3"}
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    datatype: Literal["char", "unicodeChar", "double", "long", "boolean"]  # as VOTable calls them; char is ASCII
    description: str
    ucd: str = ""
    unit: str = ""


def chunks[Item](items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk


def csv_lines(rows: Iterable[Iterable[object]]) -> bytes:
    """No cell of which a spreadsheet would run."""
    text = io.StringIO()
    csv.writer(text).writerows(map(text_cell, row) for row in rows)
    return text.getvalue().encode()


def as_csv(columns: Sequence[Column], records: Iterable[Record]) -> Iterator[bytes]:
    yield csv_lines([[column.name for column in columns]])
    for chunk in chunks(records, 500):
        yield csv_lines([record[column.name] for column in columns] for record in chunk)


def as_votable(
    columns: Sequence[Column], records: Iterable[Record], *, description: str, version: Version = "1.4"
) -> Iterator[bytes]:
    """Astropy's writer needs the whole table first."""
    yield (
        f'{_opening(version)}<RESOURCE type="results">\n<COOSYS ID="icrs" system="ICRS"/>\n<TABLE name="stars">\n'
        f"<DESCRIPTION>{escape(description)}</DESCRIPTION>\n{''.join(map(_field, columns))}<DATA><TABLEDATA>\n"
    ).encode()
    for chunk in chunks(records, 500):
        rows = ("</TD><TD>".join([_cell(column, record[column.name]) for column in columns]) for record in chunk)
        yield NOT_IN_XML.sub("", "".join(f"<TR><TD>{row}</TD></TR>\n" for row in rows)).encode()
    yield b"</TABLEDATA></DATA>\n</TABLE>\n</RESOURCE>\n</VOTABLE>\n"


def votable_error(message: str) -> bytes:
    info = f'<INFO ID="Error" name="Error" value={quoteattr(message)}/>'
    return f"{_opening('1.1')}{info}\n<RESOURCE/>\n</VOTABLE>\n".encode()  # the schema wants a resource


def _opening(version: Version) -> str:
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<VOTABLE version="{version}" xmlns="{NAMESPACES[version]}">\n'


def _field(column: Column) -> str:
    attributes = {
        "name": column.name,
        "datatype": column.datatype,
        "arraysize": "*" if column.datatype in ("char", "unicodeChar") else "",
        "ucd": column.ucd,
        "unit": column.unit,
        "ref": "icrs" if column.name in ("ra", "dec") else "",
    }
    written = " ".join(f"{key}={quoteattr(value)}" for key, value in attributes.items() if value)
    return f"<FIELD {written}><DESCRIPTION>{escape(column.description)}</DESCRIPTION></FIELD>\n"


def _cell(column: Column, value: Any) -> str:
    if column.datatype == "double":
        return "NaN" if value is None else repr(value)
    if column.datatype == "boolean":
        return "T" if value else "F"
    return escape(str(value))
