"""Light curves from files. A format's module gives tables; `interpretation` makes curves of them, alike for all."""

import os
import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from lightcurves.curve import LightCurve
from lightcurves.encoding import decode
from lightcurves.limits import MAX_BYTES, check_bytes
from lightcurves.notices import Question, ReadError
from lightcurves.readers import cds, ecsv, fits, ipac, text, votable, workbook
from lightcurves.readers.archives import unwrap
from lightcurves.readers.interpretation import interpret
from lightcurves.readers.options import ReadOptions
from lightcurves.readers.roles import listed
from lightcurves.readers.sheet import Sheet
from lightcurves.readers.vocabulary import BAND, time_rank

# Each module `recognises` its format by a file's first bytes, and can `read` it. The file's name plays no part.
BINARY_FORMATS = (fits, workbook)
TEXT_FORMATS = (votable, ecsv, ipac, cds)  # these get UTF-8, as does `text`, which takes all that is left
# Files that people send by mistake, by their first bytes.
REFUSED = {
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF8"): "it is a picture, not a table. A PNG or JPEG can only be classified.",
    (b"RIFF", b"II*\0", b"MM\0*"): "it looks like a WebP or TIFF picture. Save it as PNG to have it classified.",
    (b"%PDF",): "it is a PDF. Send the measurements as a table.",
    (b"\xd0\xcf\x11\xe0",): "it is an old Excel file, or has a password. Save it as .xlsx or CSV.",
    (b"BZh", b"\xfd7zXZ", b"7z\xbc\xaf", b"Rar!", b"\x1f\x8b"): "it is compressed, but not once by gzip. Unpack it.",
    (b"PAR1", b"\x89HDF"): "Parquet and HDF5 are not read. Save the table as CSV, ECSV or FITS.",
    (b"<!DOCTYPE html", b"<!doctype html", b"<html"): "it is a web page. Download the data file that it links to.",
    (b"{", b"[{", b"[[", b"[\n", b"[\r"): "it looks like JSON, which is not read. Save the table as CSV.",
}
START = 2**16  # bytes that tell the format


def read(path: str | os.PathLike[str], **options: str | None) -> list[LightCurve]:
    """The light curves in a file, one for each band. The options are the fields of `ReadOptions`.

    Raises `ReadError` for a file that holds none, and its subclass `Question` for one that leaves something open.
    """
    path = Path(path).expanduser()
    return read_bytes(load(path), path.name, ReadOptions(**options))


def load(path: Path) -> bytes:
    """A file's bytes, unless it is past the limit."""
    try:
        with path.open("rb") as file:
            check_bytes(size := os.fstat(file.fileno()).st_size)
            return file.read() if size else file.read(MAX_BYTES + 1)  # a pipe tells no size
    except ReadError as error:
        raise ReadError(f"{path}: {error}") from None
    except (OSError, ValueError) as error:
        raise ReadError(f"{path}: it cannot be opened ({getattr(error, 'strerror', error)}).") from error


def read_bytes(data: bytes, name: str, options: ReadOptions | None = None) -> list[LightCurve]:
    """As `read`, for a file's contents. `name` begins each error's message."""
    try:
        check_bytes(len(data))
        return from_sheets(_sheets(unwrap(data)), name, options or ReadOptions())
    except Question as question:
        raise Question(f"{name}: {question}", question.option, question.choices) from None
    except ReadError as error:
        joint = "," if str(error).startswith(("line ", "row ")) else ":"
        raise ReadError(f"{name}{joint} {error}") from error.__cause__


def _sheets(data: bytes) -> list[Sheet]:
    for marks, reason in REFUSED.items():
        if data.startswith(marks):
            raise ReadError(reason)
    module = next((module for module in BINARY_FORMATS if module.recognises(data[:START])), None)
    if module is None:
        data = decode(data).encode()
        module = next((module for module in TEXT_FORMATS if module.recognises(data[:START])), text)
    sheets: list[Sheet] = module.read(data)
    return sheets


def from_sheets(sheets: list[Sheet], name: str, options: ReadOptions) -> list[LightCurve]:
    """The light curves in the one table that is meant, or in all where each is named after a band."""
    sheets = [s for s in sheets if any(time_rank(column.key) is not None for column in s.columns)] or sheets
    if not sheets:
        raise ReadError("it holds no table.")
    if len(sheets) > 1:
        titles = [sheet.title for sheet in sheets]
        if not all(titles) or len(set(titles)) < len(titles):
            titles = [f"table {number}" for number in range(1, len(sheets) + 1)]
        elif options.star not in titles and all(re.fullmatch(BAND, title.lower()) for title in titles):
            return [c for sheet in sheets for c in from_sheets([sheet], name, replace(options, band=sheet.title))]
        if options.star not in titles:
            message = f"it holds {len(sheets)} tables. Which is the star's: {listed(tuple(titles))}?"
            raise Question(message, "star", tuple(titles))
        sheets, options = [sheets[titles.index(options.star)]], replace(options, star=None)
    with np.errstate(all="ignore"):  # a file may hold any number
        return interpret(sheets[0], name, options)
