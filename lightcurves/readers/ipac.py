"""IPAC tables, as IRSA and the NASA Exoplanet Archive write them: columns of fixed width under headings in bars."""

import re
from itertools import takewhile

from lightcurves.readers.cells import fixed_width, head_of
from lightcurves.readers.sheet import Sheet, parsing
from lightcurves.readers.text import keywords

_START = re.compile(rb"(?:\\[^\n]*\n|[ \r]*\n)*+\|[^\n]*\|[ \r]*\n\| *-*(?:[dfilrc] *\||int|long|real|char|doub|float)")


def recognises(start: bytes) -> bool:
    return bool(_START.match(start))


def read(data: bytes) -> list[Sheet]:
    from astropy.io.ascii import Ipac

    above = list(takewhile(lambda line: line.startswith(("\\", "|")) or not line.strip(), head_of(data)))
    with parsing("IPAC table"):
        header = Ipac().header
        header.get_cols([line for line in above if line.startswith("|")])
        columns = [(slice(c.start, c.end + 1), c.name, c.unit or "") for c in header.cols]
    spans, names, units = map(list, zip(*columns, strict=True))
    cells = fixed_width(data, len(above), spans, names, units)
    notes = "\n".join(line for line in above if line.startswith("\\"))
    return [Sheet("IPAC table", cells.columns, len(cells.lines), keywords(notes), notes, lines=cells.lines)]
