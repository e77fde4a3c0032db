"""Astropy's ECSV: a text table under a YAML header that gives units."""

from itertools import takewhile

from lightcurves.readers import text
from lightcurves.readers.cells import head_of
from lightcurves.readers.sheet import Sheet, parsing, tidy


def recognises(start: bytes) -> bool:
    return start.startswith(b"# %ECSV")


def read(data: bytes) -> list[Sheet]:
    from astropy.table.meta import get_header_from_yaml

    (sheet,) = text.read(data)
    lines = [line[2:] for line in takewhile(lambda line: line.startswith("#"), head_of(data))]
    with parsing("ECSV header"):
        header = get_header_from_yaml(lines[1:])
        meta = dict(header.get("meta", {}))
        times = meta.get("__serialized_columns__", {})
        for column, facts in zip(sheet.columns, header["datatype"], strict=False):
            time = times.get(facts["name"], {})
            # Only text is looked at: YAML's aliases can nest a small header into a vast list.
            said = (column.unit, facts.get("unit"), time.get("format"), time.get("scale"))
            column.unit = tidy(" ".join(part for part in said if isinstance(part, str)))
            column.description = about if isinstance(about := facts.get("description"), str) else ""
        sheet.header = {str(k).upper(): tidy(str(v)) for k, v in meta.items() if isinstance(v, str | int | float)}
    sheet.format, sheet.notes = "ECSV", ""
    return [sheet]
