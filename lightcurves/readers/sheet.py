"""A table as a file holds it, before anything is known about what its columns mean."""

import re
import unicodedata
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lightcurves.curve import FloatArray
from lightcurves.notices import ReadError
from lightcurves.numerals import to_number

Mask = NDArray[np.bool_]
NO_VALUE = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "indef", "-", "--", "---", "–", "—", "...", "?"})
NO_NUMBER = NO_VALUE | {"untrusted"}  # Gaia Alerts
NO_LABEL = NO_VALUE - {"none"}  # "None" is a filter
_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_DECORATION = re.compile(r"^[\"'<>≤≥\s]+|(?:(?:#|(?<=\d) ?(?:±|\+/-)).*|(?<=\d)\(\d+\)|[\"':,]+)$")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f\ufeff\u200b\ud800-\udfff]")
SAMPLE = 64  # cells that decide whether a column holds numbers


class Numbers(NamedTuple):
    """A column as numbers: NaN where a cell is empty, is a limit such as "<15.2", or is something else."""

    values: FloatArray
    limits: Mask
    junk: Mask


class Labels(NamedTuple):
    """A column as text: its distinct cells, and which of them each row has."""

    names: list[str]
    codes: NDArray[np.intp]

    def where(self, test: Callable[[str], object]) -> Mask:
        return np.array([bool(test(name)) for name in self.names], dtype=bool)[self.codes]

    def renamed(self, rename: Callable[[str], str]) -> Labels:
        """The same rows under new names; those that come to share a name become one."""
        merged = encode(map(rename, self.names))
        return Labels(merged.names, merged.codes[self.codes])


def encode(cells: Iterable[str]) -> Labels:
    index: dict[str, int] = {}
    codes = np.fromiter((index.setdefault(cell, len(index)) for cell in cells), np.intp)
    return Labels(list(index), codes)


def tidy(text: str) -> str:
    """A name from a file, fit to be shown and stored."""
    text = _CONTROLS.sub(" ", unicodedata.normalize("NFKC", text[:200])).strip('" ')
    unquoted = text.strip("\"' ") if text.startswith("'") else text  # alone at the end it is a prime, as in r'
    return " ".join(unquoted.split())[:80]


@lru_cache(maxsize=4096)
def key_of(name: str) -> str:
    """A column's name as the vocabulary spells it: "Flux Error (mJy)" is `flux_error`."""
    name = unicodedata.normalize("NFKD", name).lower().replace("+/-", " err ").replace("±", " err ")
    name = name.replace("δ", "d").replace("σ", " sigma ").replace("φ", "phase").replace("j.d.", "jd")
    return "_".join(re.findall(r"[a-z0-9]+", re.sub(r"[\u0300-\u036f]", "", _BRACKETS.sub(" ", name).strip() or name)))


def read_cell(cell: str, decimal: str | None = None) -> float | None:
    """The number in a cell, less any sign of a limit or of doubt, and any error or remark after it."""
    return to_number(_DECORATION.sub("", cell[:100].strip()), decimal=decimal)


class Column(ABC):
    """One column. Its cells are converted only when asked for, as most columns never are."""

    def __init__(self, name: str, unit: str = "", description: str = "") -> None:
        self.name = tidy(name)
        self.key, milli, _ = key_of(self.name).partition("_mmag")  # `err_mmag` has its unit in its name
        self.unit = tidy(" ".join([unit, *_BRACKETS.findall(self.name), milli[1:]]))
        self.description = description[:400]

    @property
    @abstractmethod
    def numeric(self) -> bool: ...

    @property
    @abstractmethod
    def numbers(self) -> Numbers: ...

    @property
    @abstractmethod
    def labels(self) -> Labels: ...

    def cell(self, row: int) -> str:
        return self.labels.names[int(self.labels.codes[row])]


class ArrayColumn(Column):
    """A column that a library has already parsed as numbers. `load` gives a plain or a masked array."""

    def __init__(self, name: str, load: Callable[[], Any], unit: str = "", description: str = "") -> None:
        super().__init__(name, unit, description)
        self._load = load

    @property
    def numeric(self) -> bool:
        return True

    @cached_property
    def numbers(self) -> Numbers:
        array = self._load()
        values = np.array(array, dtype=np.float64)
        if hasattr(array, "mask"):
            values[np.asarray(array.mask)] = np.nan
        none = np.zeros(len(values), dtype=bool)
        return Numbers(values, none, none)

    @cached_property
    def labels(self) -> Labels:
        # From the array itself: a Gaia identifier has more digits than a float keeps.
        names, codes = np.unique(np.asarray(self._load()), return_inverse=True)
        codes[np.isnan(self.numbers.values)] = len(names)
        return Labels([*map(str, names), ""], codes).renamed(_label)


class TextColumn(Column):
    """A column of text, which may spell numbers. `chunks` gives its cells, some thousands at a time."""

    def __init__(
        self,
        name: str,
        chunks: Callable[[], Iterable[Sequence[str]]],
        unit: str = "",
        description: str = "",
        decimal: str | None = None,
    ) -> None:
        super().__init__(name, unit, description)
        self._chunks, self._decimal = chunks, decimal

    @cached_property
    def numeric(self) -> bool:
        for chunk in self._chunks():
            for cells in (chunk[:: len(chunk) // 8 + 1], chunk):
                filled = [cell for cell in cells if cell.strip().lower() not in NO_NUMBER][:SAMPLE]
                if filled and 2 * sum(read_cell(cell) is not None for cell in filled) >= len(filled):
                    return True
            if filled:
                break
        return False

    @cached_property
    def numbers(self) -> Numbers:
        parts = [self._convert(chunk) for chunk in self._chunks()]
        return parts[0] if len(parts) == 1 else Numbers(*map(np.concatenate, zip(*parts, strict=True)))

    @cached_property
    def labels(self) -> Labels:
        return encode(cell for chunk in self._chunks() for cell in chunk).renamed(_label)

    def _convert(self, cells: Sequence[str]) -> Numbers:
        limits, junk = np.zeros(len(cells), dtype=bool), np.zeros(len(cells), dtype=bool)
        # Where commas are the decimal mark, a point groups thousands, and `float` must not take it.
        plain = [cell.replace(".", "!").replace(",", ".") for cell in cells] if self._decimal == "," else cells
        try:
            return Numbers(np.fromiter(map(float, plain), np.float64, len(cells)), limits, junk)
        except ValueError:
            values = np.full(len(cells), np.nan)
        for i, cell in enumerate(cells):
            try:
                values[i] = float(plain[i])
            except ValueError:
                if cell.strip().lower() in NO_NUMBER:
                    continue
                if (number := read_cell(cell, self._decimal)) is None:
                    junk[i] = True
                elif cell.lstrip("\"' ")[0] in "<>≤≥":
                    limits[i] = True
                else:
                    values[i] = number
        return Numbers(values, limits, junk)


def _label(cell: str) -> str:
    cell = cell if cell.isascii() and cell.isalnum() and len(cell) < 80 else tidy(cell)
    return "" if cell.lower() in NO_LABEL else cell.removesuffix(".0")


def typed_column(name: str, dtype: np.dtype[Any], load: Callable[[], Any], unit: str = "", about: str = "") -> Column:
    """The column for a one-dimensional array of any type."""
    if dtype.kind in "biuf":
        return ArrayColumn(name, load, unit, about)

    def cells() -> list[list[str]]:
        array = load()
        items = np.ma.array(np.asarray(array), mask=getattr(array, "mask", False)).tolist()
        return [["" if x is None else x.decode(errors="replace") if isinstance(x, bytes) else str(x) for x in items]]

    return TextColumn(name, cells, unit, about)


@dataclass(slots=True)
class Sheet:
    """Columns of equal length, with what the file says around them."""

    format: str
    columns: list[Column]
    rows: int
    header: dict[str, str] = field(default_factory=dict)  # keywords, in upper case
    notes: str = ""  # comments and titles
    title: str = ""  # tells it from the file's other tables
    lines: NDArray[np.intp] | None = None  # each row's line in the file
    malformed: Sequence[int] = ()  # lines with numbers that do not fit the columns

    def __post_init__(self) -> None:
        seen = set()
        for number, column in enumerate(self.columns, 1):
            if not column.name:
                column.name = f"column {number}"
            elif column.name in seen:
                column.name += f" (column {number})"
            seen.add(column.name)

    def find(self, *keys: str) -> Column | None:
        """The column with the first of these keys that the table has."""
        return next((column for key in keys for column in self.columns if column.key == key), None)

    def place(self, row: int) -> str:
        return f"row {row + 1}" if self.lines is None else f"line {self.lines[row]}"


@contextmanager
def parsing(what: str) -> Iterator[None]:
    """Around another library's parser, which may raise or warn of anything when a file is damaged."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except ReadError:
        raise
    except Exception as error:
        reason = tidy(str(error)) or type(error).__name__
        raise ReadError(f"this {what} is damaged or cut short ({reason}). Download or save it again.") from error
