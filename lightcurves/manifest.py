"""The manifest: a table with a row for each light-curve file, and what is known about its star."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from lightcurves.encoding import decode
from lightcurves.limits import MAX_MANIFEST_BYTES, MAX_MANIFEST_LINES
from lightcurves.notices import LightCurveError, ReadError
from lightcurves.numerals import parse_number, to_number
from lightcurves.readers import workbook
from lightcurves.readers.archives import unwrap

__all__ = ["FIELDS", "Row", "parse_morphology", "parse_number", "parse_position", "read_rows", "text_cell"]

FIELDS = (
    *("file", "name", "ra", "dec", "period", "epoch", "band", "morphology", "evidence", "reference", "method"),
    *("notes", "submission", "aliases", "time_system", "lobe_filler", "marginal", "mass_ratio", "mass_ratio_source"),
    *("inclination", "fillout", "temperature_ratio", "third_light", "eccentricity", "data_source", "data_reference"),
    *("data_licence", "split", "credit"),
)
NUMERIC = frozenset(
    {"ra", "dec", "period", "epoch", "mass_ratio", "inclination", "fillout"}
    | {"temperature_ratio", "third_light", "eccentricity"}
)
OTHER_SPELLINGS = {"filename": "file", "file_name": "file", "data_license": "data_licence", "filter": "band"}
OTHER_SPELLINGS |= {"period_d": "period", "period_days": "period", "ra_deg": "ra", "dec_deg": "dec"}
MORPHOLOGIES = {
    "c": "C",
    "contact": "C",
    "overcontact": "C",
    "sd": "SD",
    "semidetached": "SD",
    "d": "D",
    "detached": "D",
    "other": "OTHER",
}
NO_VALUE = frozenset({"nan", "n/a", "#n/a", "null"})
NO_NUMBER = NO_VALUE | {"na", "none", "-", "--", "–", "—", "?"}
TITLE_LINES = 50  # how far down the header may stand

# What makes a spreadsheet take a cell for a formula: https://owasp.org/www-community/attacks/CSV_Injection
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")
_DECIMAL = r"\d+(?:[.,]\d*)?"
_SEXAGESIMAL = re.compile(rf"([+-]?)\s*(\d+)\s*([hd°º: ])\s*({_DECIMAL})(?:\s*[m'′’: ]\s*({_DECIMAL})?)?\s*[s\"″”']*")


@dataclass(frozen=True, slots=True)
class Row:
    """One row: stripped text under lower-case field names, without the empty cells."""

    line: int
    cells: dict[str, str]
    fault: str | None = None  # why the row cannot be trusted; it then has no cells


def read_rows(data: bytes, name: str) -> list[Row]:
    """The rows of a manifest, however a spreadsheet saved it. `name` is for messages."""
    try:
        data = unwrap(data)
        if workbook.recognises(data):
            data = next(iter(workbook.as_text(data).values()), b"")
    except ReadError as error:
        raise ReadError(f"{name}: {error}") from error
    if len(data) > MAX_MANIFEST_BYTES or max(data.count(b"\n"), data.count(b"\r")) > MAX_MANIFEST_LINES:
        limits = f"{MAX_MANIFEST_LINES:,} lines and {MAX_MANIFEST_BYTES // 2**20} MB"
        raise ReadError(f"{name} is past the limit of {limits} for a manifest. Split it.")
    lines = io.StringIO(decode(data), newline="").readlines()
    for delimiter in ",;\t|":
        records = _records(lines, delimiter)
        for line, cells in islice(records, TITLE_LINES):
            if "file" in (keys := _keys(cells or [])):
                if twice := [key for key in FIELDS if keys.count(key) > 1]:
                    raise ReadError(f'{name}, line {line}: two columns are called "{twice[0]}". Remove or rename one.')
                return [row for line, cells in records if (row := _row(keys, line, cells))]
    raise ReadError(f'{name} has no column "file". A manifest is a CSV whose header names "file" and other fields.')


def _records(lines: list[str], delimiter: str) -> Iterator[tuple[int, list[str] | None]]:
    """Each record's line and cells. A quotation mark left open costs its own line, which gets None, and no other."""
    done = 0
    while done < len(lines):
        start, rest = done, map(lines.__getitem__, range(done, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                yield done + 1, [cell.strip() for cell in cells]
                done = start + reader.line_num
        except csv.Error:
            done += 1
            # Text after a closing mark, as in `"V523" Cas`, loses nothing when it is read leniently.
            closed = lines[done - 1].count('"') % 2 == 0 and len(lines[done - 1]) < csv.field_size_limit()
            lenient = csv.reader(lines[done - 1 : done], delimiter=delimiter, skipinitialspace=True)
            yield done, [cell.strip() for cell in next(lenient)] if closed else None


def _keys(headings: list[str]) -> list[str]:
    """The fields that headings name: "Mass ratio" is `mass_ratio`, and "Period (days)" is `period`."""
    bare = (re.sub(r"[(\[]\s*(d|days?|deg|degrees?|°|j2000)\s*[)\]]", "", text[:80].lower()) for text in headings)
    keys = [re.sub(r"[\s_-]+", "_", text.strip("#*: \ufeff")) for text in bare]
    spellings = {other: field for other, field in OTHER_SPELLINGS.items() if field not in keys}
    return [spellings.get(key, key) for key in keys]


def _row(keys: list[str], line: int, cells: list[str] | None) -> Row | None:
    """None for what is no row: an empty line, a remark, the header again, or units under it."""
    if cells is None:
        return Row(line, {}, "a quotation mark is left open. Close it, or double it if it is part of the text.")
    named = {key: value for key, cell in zip(keys, cells, strict=False) if key and (value := _value(key, cell))}
    remark = bool(cells) and cells[0].startswith(("#", "```")) and not any(cells[1:])
    if remark or all(re.fullmatch(r"[-=\s]*|[(\[].{0,20}[)\]]", cell) for cell in cells):
        return None
    if _keys([named.get("file", "")]) == ["file"]:
        return None
    split_number = any(
        key in NUMERIC and cell.lstrip("+-").isdigit() and after.isdigit()
        for key, cell, after in zip(keys, cells, cells[1:], strict=False)
    )
    if any(cells[len(keys) :]) or (len(cells) > len(keys) and split_number):
        return Row(line, {}, "the row has more cells than the header. Put quotation marks around a cell with a comma.")
    return Row(line, named)


def _value(key: str, cell: str) -> str:
    if cell.startswith("'") and _FORMULA.match(cell, 1):
        cell = cell[1:].strip()
    if cell.lower() in (NO_NUMBER if key in NUMERIC else NO_VALUE):
        return ""
    if key in NUMERIC and not re.fullmatch(r"[-+.\de]*", cell) and (number := to_number(cell)) is not None:
        return repr(number)
    return cell.replace("\\", "/") if key == "file" else cell.replace("\u00a0", " ")


def text_cell(value: object) -> str:
    """A cell that no spreadsheet will run as a formula. Numbers stay numbers, and `read_rows` undoes it."""
    text = "" if value is None else str(value)
    return f"'{text}" if not isinstance(value, int | float) and _FORMULA.match(text) else text


def parse_morphology(text: str) -> str:
    """`C`, `SD`, `D` or `OTHER`, from the letters or the word, in any case."""
    try:
        return MORPHOLOGIES[re.sub(r"[\s_-]", "", text.lower())]
    except KeyError:
        raise LightCurveError(
            f'"{text[:40]}" is not a morphology. Write C (contact), SD (semi-detached), D (detached), '
            "or OTHER for a star that does not eclipse."
        ) from None


def parse_position(ra: str | float, dec: str | float) -> tuple[float, float]:
    """Degrees, from degrees or from sexagesimal text such as "12:34:56.7" (hours) and "-05 43 21"."""
    alpha, delta = _angle(str(ra), "right ascension", per_unit=15), _angle(str(dec), "declination", per_unit=1)
    if not 0 <= alpha <= 360:
        raise LightCurveError(f'The right ascension "{ra}" is not between 0 and 360 degrees, or 0 and 24 hours.')
    if not -90 <= delta <= 90:
        raise LightCurveError(f'The declination "{dec}" is not between -90 and +90 degrees.')
    return alpha % 360, delta


def _angle(text: str, what: str, per_unit: int) -> float:
    text = " ".join(text.lower().replace("−", "-").replace("–", "-").split())
    if (degrees := to_number(re.sub(r"(°|deg|d)$", "", text))) is not None:
        return degrees
    if len(text) < 60 and (match := _SEXAGESIMAL.fullmatch(text)):
        sign, whole, mark, minutes, seconds = match.groups("0")
        parts = parse_number(minutes), parse_number(seconds)
        if max(parts) < 60 and (mark != "h" or per_unit == 15):
            angle = (int(whole) + parts[0] / 60 + parts[1] / 3600) * (1 if mark in "d°º" else per_unit)
            return -angle if sign == "-" else angle
    raise LightCurveError(f'"{text[:40]}" is not a {what}. Write degrees, or sexagesimal such as 12:34:56.7.')
