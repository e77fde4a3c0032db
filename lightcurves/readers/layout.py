"""Where the table lies in a text file: its separator, its header, and its first row."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from lightcurves.limits import check_shape
from lightcurves.notices import ReadError
from lightcurves.readers.dates import CLOCK, DATE
from lightcurves.readers.sheet import NO_VALUE, key_of, read_cell
from lightcurves.readers.vocabulary import is_known, time_rank

BLANKS = " "  # as a separator: any run of white space
SEPARATORS = ("\t", ";", "|", "&", "!", ",", BLANKS)
COMMENT = ("#", "%", "!", "\\", "//", '"#')
SAMPLE_LINES, SAMPLE_CELLS = 7, 60
_SIMPLE = re.compile(r"-?[0-9]+\.?[0-9]*")
_POINT = re.compile(r"(?:\d{4}|(?<!\d)0)\.\d|\.\d{1,2}$|\.\d{4}")  # cannot be grouping thousands
_COMMA = re.compile(_POINT.pattern.replace(r"\.", ","))
# A heading among blanks, with what belongs to it: "HJD - 2450000", "Flux (e-/s)", "UT Date".
_HEADING = re.compile(
    r'"[^"]*"|(?:(?:UT|Julian|Hel\.|Delta) )?[^\s(\[]+(?: ?- ?2\d{6}[.\d]*)?(?: ?[(\[][^()\[\]]{0,40}[)\]])?'
)
_PROSE = re.compile(r"(?i)\s(?:of|against|vs\.?|versus|and|in|the|for|from|is|are|with|by)\s|[:=]")


@dataclass(frozen=True, slots=True)
class Layout:
    separator: str
    start: int  # lines before the rows
    names: list[str]  # one for each column; empty where it has none
    units: list[str]
    numeric: list[int]  # the columns that hold numbers or dates
    decimal: str | None
    sample: list[str]  # the cells of a typical row
    notes: str  # the other text above the rows


def split(line: str, separator: str) -> list[str]:
    """The stripped cells of one line."""
    if '"' in line and len(line) < csv.field_size_limit():
        line = " ".join(line.split()) if separator == BLANKS else line
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    else:
        cells = line.split(None if separator == BLANKS else separator)
    return [cell.strip() for cell in cells]


def is_datum(cell: str) -> bool:
    """Whether a cell is a number, a date or a time of day."""
    if _SIMPLE.fullmatch(cell):
        return True
    return read_cell(cell) is not None or bool(len(cell) < 50 and (DATE.fullmatch(cell) or CLOCK.fullmatch(cell)))


def find_layout(head: list[str]) -> Layout:
    """The layout of a file, from its first lines."""
    content = [i for i, line in enumerate(head) if (text := line.lstrip()) and not text.startswith(COMMENT)]
    separator, sample = _separator([head[i] for i in content])
    width = Counter(map(len, sample)).most_common(1)[0][0]
    check_shape(0, width)
    typical = [cells for cells in sample if len(cells) == width]
    numeric = [i for i in range(width) if 2 * sum(is_datum(cells[i]) for cells in typical) > len(typical)]
    numeric = numeric if len(numeric) > 1 else [i for i in range(width) if is_datum(typical[-1][i])]

    def is_row(i: int) -> bool:
        cells = split(head[i], separator)
        return len(numeric) > 1 and len(cells) > numeric[1] and all(is_datum(cells[k]) for k in numeric[:2])

    # A line of facts above the header may pass for a row, but not three in succession.
    runs = (i for n, i in enumerate(content) if all(map(is_row, content[n : n + 3])))
    first = next(runs, None) or next(filter(is_row, content), 0)
    line, names = _header(head[:first], separator, width, numeric, _unheaded(typical))
    if line is None:
        first = next(filter(is_row, content), 0)
    start = first if line is None else line + 1
    units: list[str] = []
    while start < first and not any(map(is_datum, (cells := split(head[start], separator))[: numeric[0] + 1])):
        if len(cells) == width and not head[start].startswith(COMMENT):
            if 2 * sum(is_datum(cells[k]) for k in numeric) >= len(numeric):
                break  # a row that lacks its first number
            units = units or cells
        start += 1
    width = max(width, len(names))
    numbers = [cells[i] for cells in typical for i in numeric[:SAMPLE_CELLS]]
    marks = [mark for mark, sign in ((".", _POINT), (",", _COMMA)) if any(map(sign.search, numbers))]
    return Layout(
        separator=separator,
        start=start,
        names=names + [""] * (width - len(names)),
        units=units + [""] * (width - len(units)),
        numeric=numeric,
        decimal=marks[0] if len(marks) == 1 else None,
        sample=typical[-1],
        notes="\n".join(text for i, text in enumerate(head[:start]) if i != line),
    )


def _separator(lines: list[str]) -> tuple[str, list[list[str]]]:
    """The separator that makes numbers of the most digits, and the rows that it gives for some of the lines."""
    for chosen in (lines[:: -(len(lines) // SAMPLE_LINES + 1)], lines):
        best: tuple[tuple[int, float, int], str, list[list[str]]] | None = None
        for separator in SEPARATORS:
            rows, digits = [], 0.0
            for line in chosen:
                if separator == BLANKS or separator in line:
                    cells = split(line, separator)
                    data = [cell for cell in cells[:SAMPLE_CELLS] if is_datum(cell)]
                    if len(data) > 1:
                        rows.append(cells)
                        # Between commas, "5 123" is likelier the ends of two numbers with decimal commas than one.
                        doubtful = separator == "," and any(re.fullmatch(r"\d+ \d+", cell) for cell in data)
                        digits += sum(map(str.isdigit, "".join(data))) - doubtful / 2
            if rows:
                score = len(rows), digits, max(Counter(map(len, rows)).values())
                if best is None or score > best[0]:
                    best = score, separator, rows
        if best and (chosen is lines or 2 * len(best[2]) > len(chosen)):
            return best[1], best[2][::-1]
    raise ReadError(
        "no table of numbers was found in it. A light curve needs rows with at least two numbers: "
        "a time or phase, and a magnitude or flux. Send them as text, FITS, VOTable or .xlsx."
    )


def _unheaded(rows: list[list[str]]) -> int | None:
    """The column that a short header leaves out: the time of day after a date, or the row numbers that R writes."""
    for place, (before, cell) in enumerate(pairwise(rows[-1][:SAMPLE_CELLS]), 1):
        if CLOCK.fullmatch(cell) and DATE.fullmatch(before):
            return place
    return 0 if all(cells[0].isdecimal() and len(cells[0]) < 7 for cells in rows) else None


def _header(
    above: list[str], separator: str, width: int, numeric: list[int], unheaded: int | None
) -> tuple[int | None, list[str]]:
    """The line that best names the columns, and the names."""
    best: tuple[tuple[bool, bool, int, int], int | None, list[str]] = ((False, False, -1, -1), None, [])
    for i, line in enumerate(above):
        comment = line.lstrip().startswith(COMMENT[:-1])
        text = re.sub(r"(?i)^[#%!\\/]+ *(?:columns?|format|fields)? *:? *", "", line.lstrip()) if comment else line
        if len(text) > 100 * width + 1000 or (comment and _PROSE.search(re.sub(r"\([^()]*\)", "", text))):
            continue
        for names in _headings(text, separator, comment):
            if unheaded is not None and len(names) == width - 1:
                names.insert(unheaded, "")
            if 0 < sum(name.endswith(":") for name in names) <= len(names) / 2:
                continue  # facts, such as Muniwin's "Aperture: 1, Filter: V, JD: heliocentric"
            keys = [key_of(name[:80]) for name in names]
            timed = any(time_rank(keys[k]) is not None for k in numeric if k < len(keys))
            fits = len(names) == width or (separator != BLANKS and len(names) > max(numeric))
            known = sum(map(is_known, keys))
            if (len(names) > numeric[0] and is_datum(names[numeric[0]])) or not any(set(keys) - NO_VALUE):
                continue
            if timed and known > 1 and separator == "," and not comment and len(names) <= numeric[-1]:
                raise ReadError(
                    f"line {i + 1} names {len(names)} columns, but the rows have {width}. If commas serve both as "
                    "decimal marks and as separators, save the file with semicolons between the columns."
                )
            partial = timed and 2 < len(names) < width and known > 1
            titled = separator != BLANKS and not all(keys[k] for k in numeric[:2] if k < len(keys)) and not known
            if partial or (fits and not titled and (timed or not comment)):
                best = max(best, ((timed, fits, min(known, 2), i), i, names), key=lambda option: option[0])
    return best[1], best[2]


def _headings(text: str, separator: str, comment: bool) -> Iterator[list[str]]:
    """The ways in which a line may be a row of headings."""
    if separator != BLANKS:
        yield split(text, separator)
    if separator in (BLANKS, "\t") or comment:
        text = text.strip(" \t|")
        yield [name.rstrip(",") for name in _HEADING.findall(text)]
        yield text.split()
        yield re.split(r"\s*[\t,;|]\s*|\s{2,}", text)
        yield _HEADING.findall(re.sub(r"(?i)\b(mag|magnitude|flux) (err|error)\b", r"\1_\2", text))
