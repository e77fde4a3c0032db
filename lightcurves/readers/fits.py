"""FITS tables."""

import io
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from lightcurves.limits import check_shape
from lightcurves.notices import ReadError
from lightcurves.readers.sheet import Column, Sheet, key_of, parsing, tidy, typed_column
from lightcurves.readers.vocabulary import time_rank

MOST_EXTENSIONS = 50
MOST_CARDS = 20_000
KEYWORDS = (
    *("MISSION", "TELESCOP", "FILTER", "QUARTER", "SECTOR", "CAMPAIGN", "TIMEDEL", "CROWDSAP", "TIMESYS", "TIMEREF"),
    *("TIMEUNIT", "TIMEZERO", "BJDREF", "BJDREFI", "BJDREFF", "JDREF", "JDREFI", "JDREFF", "JD_REF", "MJDREF"),
    *("MJDREFI", "MJDREFF", "OBJECT"),
)


def recognises(start: bytes) -> bool:
    return start.startswith(b"SIMPLE  =")


def read(data: bytes) -> list[Sheet]:
    """The first table with a column of times, or else the first table. Later ones are other apertures."""
    from astropy.io import fits

    _check_headers(data)
    with parsing("FITS file"):
        hdus = fits.open(io.BytesIO(data), disable_image_compression=True)
        first = None
        for hdu in islice(hdus, MOST_EXTENSIONS):
            if isinstance(hdu, fits.BinTableHDU | fits.TableHDU):
                check_shape(hdu.header["NAXIS2"], hdu.header["TFIELDS"])
                first = hdu if first is None else first
                if any(time_rank(key_of(name)) is not None for name in hdu.columns.names):
                    first = hdu
                    break
        if first is None:
            raise ReadError("this FITS file has no table. Images need photometry first: send the light curve.")
        if first.fileinfo()["datLoc"] + first.size > len(data):
            raise ReadError("this FITS file is cut short. Download it again.")
        said = [(key, hdu.header.get(key)) for hdu in (hdus[0], first) for key in KEYWORDS]
        header = {key: tidy(str(value)) for key, value in said if isinstance(value, str | int | float)}
        rows, columns = _columns(first)
    return [Sheet("FITS", columns, rows, header)]


def _check_headers(data: bytes) -> None:
    """Astropy would count up to any number of axes or columns that a header claims, and read cards without end."""
    for keyword in (b"NAXIS   =", b"TFIELDS ="):
        for start in islice(_cards(data, keyword), MOST_CARDS):
            claimed = data[start + 9 : start + 80].split(b"/")[0].strip()
            if not claimed.isdigit() or int(claimed) > 999:
                raise ReadError("this FITS file has a damaged header. Download it again.")
    if next(_cards(data[: 80 * MOST_CARDS], b"END     "), None) is None:
        raise ReadError("this FITS file is cut short, or its header has no end. Download it again.")


def _cards(data: bytes, keyword: bytes) -> Iterator[int]:
    starts = np.ndarray(len(data) // 80, f"S{len(keyword)}", data, strides=80)
    return (80 * int(card) for card in np.flatnonzero(starts == keyword))


def _columns(hdu: Any) -> tuple[int, list[Column]]:
    table = hdu.data
    shapes = {name: table.dtype[name].shape for name in table.dtype.names}
    if len(shapes.get("FLUX", ())) > 1:
        raise ReadError("this is a target pixel file. Send the light curve made from it, whose name ends in lc.fits.")
    # Some archives put a whole curve in one row, as arrays.
    shape = max(shapes.values(), key=np.prod) if len(table) == 1 else ()
    rows = len(table) * int(np.prod(shape))
    check_shape(rows)

    def load(column: Any) -> Any:
        with parsing("FITS file"):
            values = np.asarray(table[column.name]).reshape(rows)
            return np.ma.masked_equal(values, column.null) if isinstance(column.null, int) else values

    text = not hasattr(hdu.columns[0].format, "repeat")  # an ASCII table's fields are all text until converted
    return rows, [
        typed_column(c.name, load(c).dtype if text else table.dtype[c.name].base, partial(load, c), str(c.unit or ""))
        for c in hdu.columns
        if shapes[c.name] == shape and c.format.format not in ("P", "Q", "X")
    ]
