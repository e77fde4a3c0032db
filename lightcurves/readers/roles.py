"""Which columns hold the times, the brightness and its errors."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from lightcurves.curve import FloatArray, Kind
from lightcurves.notices import Notice, Question, ReadError
from lightcurves.readers import vocabulary as words
from lightcurves.readers.dates import CLOCK, DATE, holds
from lightcurves.readers.options import ReadOptions
from lightcurves.readers.sheet import Column, Sheet, key_of
from lightcurves.readers.surveys import Survey
from lightcurves.readers.times import is_julian

NONE = "none"  # as the name of a column: use none
ALL = "all"  # as the name of a star or of a column of brightness: those that the file has are one


@dataclass(frozen=True, slots=True)
class Series:
    """The columns of one run of measurements. A table with a column for each band has several."""

    time: Column
    value: Column
    error: Column | None
    weight: Column | None
    kind: Kind | None  # where its name tells
    band: str | None  # where its name tells
    warnings: tuple[Notice, ...]


def named(sheet: Sheet, wanted: str, option: str) -> Column:
    """The column that the user means, by its name in any case or by its number from 1."""
    wanted = wanted.strip()
    found = [column for column in sheet.columns if column.name == wanted]
    found = found or [column for column in sheet.columns if column.name.lower() == wanted.lower()]
    if not found and (number := re.fullmatch(r"(?i)(?:col(?:umn)? ?)?([1-9]\d{0,4})", wanted)):
        found = sheet.columns[int(number[1]) - 1 :]
    found = found or [column for column in sheet.columns if column.key and column.key == key_of(wanted[:80])]
    if not found:
        raise _which(f'it has no column "{wanted[:80]}". Which is meant', option, sheet.columns)
    return found[0]


def choose(sheet: Sheet, survey: Survey, options: ReadOptions) -> list[Series]:
    """The series in a table, by what the user said, then by the columns' names, then by their numbers."""
    error = None if (options.error or NONE).lower() == NONE else named(sheet, options.error or "", "error")
    value = None if (options.value or ALL).lower() == ALL else named(sheet, options.value or "", "value")
    times = [named(sheet, options.time, "time")] if options.time else _times(sheet, options, (value, error))
    warnings: list[Notice] = []
    free = [column for column in sheet.columns if column not in (*times, error)]
    values = [value] if value else _side_by_side(sheet, times, options)
    values = values or _by_name(sheet, free, survey, options, warnings)
    values = values or [_by_place(sheet, times[0], free)]
    series = []
    for value in values:
        place = sheet.columns.index(value)
        time = next((t for t in reversed(times) if sheet.columns.index(t) < place), times[0])
        if time is value:
            raise _which(f'"{value.name}" cannot be both time and brightness. Which is the brightness', "value", free)
        own, weight = (error, None) if options.error else _errors(sheet, value, survey, warnings)
        entry = words.brightness_of(value.key)
        kind = words.BRIGHTNESS[entry[0]].kind if entry else None
        band = _band_of(value)
        if len(values) > 1 and value.key in words.BANDS_OR_AXES and words.brightness_of(values[0].key):
            kind, band = "mag", value.name.lstrip("([ ")[0]
        series.append(Series(time, value, own, weight, kind, band, tuple(warnings)))
    return series


def alternatives(sheet: Sheet, used: Column) -> tuple[str, ...]:
    """The other columns of brightness."""
    found = [(entry[0], c) for c in sheet.columns if c is not used and (entry := words.brightness_of(c.key))]
    others = {"dm", "kmag"} if sheet.find("cmag") else {"dm"}  # ATLAS's error, and AAVSO's check star
    return tuple(column.name for _, column in sorted(found, key=lambda pair: pair[0]) if column.key not in others)


def _which(question: str, option: str, columns: Iterable[Column]) -> Question:
    names = tuple(column.name for column in columns)
    return Question(f"{question}: {listed(names)}?", option, names)


def listed(names: tuple[str, ...]) -> str:
    return ", ".join(f'"{name}"' for name in names[:12]) + (f" or {len(names) - 12} more" if names[12:] else "")


def _filled(column: Column) -> FloatArray:
    values = column.numbers.values
    return values[np.isfinite(values)]


def _middle(column: Column) -> float:
    values = _filled(column)
    return float(np.partition(values, len(values) // 2)[len(values) // 2]) if len(values) else np.nan


def _counts(column: Column) -> bool:
    """Whether a column numbers the rows."""
    values = _filled(column)
    steps = np.diff(values)
    return len(values) > 2 and not values[0] % 1 and values[0] < 2e6 and bool((steps == 1).mean() > 0.9)


def _times(sheet: Sheet, options: ReadOptions, taken: tuple[Column | None, ...]) -> list[Column]:
    """The best column of times, with its equals: in some tables each band has its own."""
    if sheet.rows <= 6 and sum(not column.key for column in sheet.columns) >= 30:
        raise ReadError("its table lies on its side. Transpose it, so that each point has a row of its own.")
    free = [column for column in sheet.columns if column not in taken]
    ranked = [(rank, c) for c in free if (rank := words.time_rank(c.key)) is not None]
    usable = [(rank, c) for rank, c in ranked if c.numeric or holds(c, DATE)]
    if options.axis == "phase":
        usable = [(rank, c) for rank, c in usable if rank == words.PHASE_RANK] or usable
    if len(usable) > 1:
        # AAVSO's HJD is empty for most observers, and some programs fill a time that they did not compute with zeros.
        counts = {c: np.count_nonzero(_filled(c)) if c.numeric else c.labels.where(bool).sum() for _, c in usable}
        enough = 0.99 * max(counts.values())
        best = min(rank for rank, column in usable if counts[column] >= enough)
        equals = [column for rank, column in usable if rank == best]
        return equals if _bands_apart(sheet, equals) else [next(c for c in equals if counts[c] >= enough)]
    if usable:
        return [usable[0][1]]
    unknown = [c for c in free if not words.is_known(c.key) and (c.numeric or holds(c, DATE))]
    if ranked and not any(c.numeric and is_julian(_middle(c)) for c in unknown):
        clocks = [c for _, c in ranked if holds(c, CLOCK)]
        if not clocks:
            return [ranked[0][1]]  # reading it will say what is wrong with it
        if not (dates := [column for column in unknown if not column.numeric]):
            raise ReadError(f'the column "{clocks[0].name}" has times of day but no dates. Add the dates, or use JD.')
        return dates[:1]
    if not unknown:
        raise _which("no column is named as a time or phase. Which is it", "time", free)
    if len(unknown) == len(free) and (repeated := _repeated_times(sheet)):
        return repeated
    julian = [column for column in unknown[:6] if column.numeric and is_julian(_middle(column))]
    if julian:
        return julian[:1]
    return unknown[1:2] if len(unknown) > 2 and unknown[0].numeric and _names_rows(unknown[0]) else unknown[:1]


def _repeated_times(sheet: Sheet) -> list[Column]:
    """Of a table without names, the times of several blocks of two or three columns that stand side by side."""

    def alike(first: Column, other: Column) -> bool:
        level, spread = _middle(first), _filled(first).std()
        if level > 1000:
            return abs(_middle(other) / level - 1) < 0.3
        return bool(abs(_middle(other) - level) < 3 * spread and _filled(other).std() > spread / 4)

    columns = sheet.columns
    for width in (3, 2):
        whole = len(columns) > width and not len(columns) % width
        if whole and all(c.numeric and len(_filled(c)) for c in columns[::width]):
            times_alike = all(alike(columns[0], column) for column in columns[width::width])
            levels = np.array([_middle(column) for column in columns[1::width]])
            if times_alike and np.ptp(levels) < max(0.3 * abs(levels[0]), 0.5):
                return columns[::width]
    return []


def _side_by_side(sheet: Sheet, times: list[Column], options: ReadOptions) -> list[Column]:
    """The brightness in each of several like blocks. They may be one curve, printed to fill a page, or several."""
    starts = [sheet.columns.index(time) for time in times]
    blocks = [sheet.columns[start + 1 : end] for start, end in pairwise([*starts, len(sheet.columns)])]
    if len(blocks) < 2 or not all(blocks):
        return []
    values = [next((c for c in block if words.brightness_of(c.key)), block[0]) for block in blocks]
    if len({(column.key, _band_of(column)) for column in values}) > 1:
        return []
    if options.value is None:
        names = tuple(column.name for column in values)
        raise Question(
            f"it has {len(names)} tables side by side. Which holds the brightness: {listed(names)}? "
            f'Say "{ALL}" if they are parts of one curve.',
            "value",
            (*names, ALL),
        )
    return values


def _names_rows(column: Column) -> bool:
    """Whether a column is a count of the rows, or the star's number."""
    values = _filled(column)
    return _counts(column) or (len(values) > 2 and not np.ptp(values))


def _bands_apart(sheet: Sheet, times: list[Column]) -> bool:
    """Whether brightness stands between the first and the last of these columns."""
    between = sheet.columns[sheet.columns.index(times[0]) : sheet.columns.index(times[-1])]
    return any(words.brightness_of(column.key) for column in between)


def _by_name(
    sheet: Sheet, free: list[Column], survey: Survey, options: ReadOptions, warnings: list[Notice]
) -> list[Column]:
    """The best column of brightness that has a telling name, or one for each band."""
    ranks: dict[int, list[Column]] = {}
    for column in free:
        if entry := words.brightness_of(column.key):
            if survey.value and re.fullmatch(survey.value, column.key) and not options.kind:
                return [column]
            ranks.setdefault(entry[0], []).append(column)
    best: dict[Kind, tuple[int, list[Column]]] = {}
    for rank in sorted(ranks):
        if words.BRIGHTNESS[rank].kind not in best:
            group = [c for c in ranks[rank] if c.numeric and len(_filled(c)) and (len(c.key) > 1 or not _counts(c))]
            if group:
                best[words.BRIGHTNESS[rank].kind] = rank, group
    if not best:
        # Reading a column that is plainly named will say what is wrong with it.
        return [c for rank in sorted(ranks) for c in ranks[rank] if len(c.key) > 2][:1]
    offered = [pair for kind, pair in best.items() if options.kind in (None, kind)] or list(best.values())
    # Of a magnitude and a flux, the one with errors is the measurement, and the other was derived from it.
    rank, group = next((pair for pair in offered if len(offered) == 1 or _has_errors(sheet, pair[1][0])), offered[0])
    if len(group) == 1:
        return group
    if words.BRIGHTNESS[rank].first_wins or survey.value:
        if group[0].key.startswith("rel_flux"):
            warnings.append(Notice("several_targets", f'The file has several targets; "{group[0].name}" was read.'))
        return group[:1]
    if len(set(map(_band_of, group)) - {None}) < len(group):
        raise _which("several columns hold brightness, perhaps of several stars. Which is meant", "value", group)
    if all(len(column.key) == 1 for column in group) and not sheet.find("x"):
        group += [c for c in free if c.key in words.BANDS_OR_AXES and c.numeric and len(_filled(c))]
    return group


def _band_of(column: Column) -> str | None:
    """The band in a name such as "Vmag" or "Mag (V)", as it is spelt there, since r is not R."""
    _, band = words.brightness_of(column.key) or (None, None)
    if band is None:
        return column.unit if re.fullmatch(words.BAND, column.unit.lower()) else None
    if band in ("bp", "rp") or "transit" in column.key:
        return band.upper()  # Gaia's
    bare = re.sub(r"(?i)magnitudes?|mags?|flux(es)?|band|counts?|delta|\(.*|\[.*", " ", column.name)
    return match[0] if (match := re.search(band, bare, re.IGNORECASE)) else band


def _by_place(sheet: Sheet, time: Column, free: list[Column]) -> Column:
    """In a table without telling names, the brightness follows the time, and its errors or weights follow that."""
    unknown = [c for c in free if not words.is_known(c.key) and c.numeric and not is_julian(_middle(c))]
    unknown = [column for column in unknown if not _counts(column)] or unknown
    after = [column for column in unknown if sheet.columns.index(column) > sheet.columns.index(time)] or unknown
    if not after:
        raise _which("no column is named as a magnitude or flux. Which is it", "value", free or sheet.columns)
    if len(after) > 1:
        first, second = _filled(after[0]), _filled(after[1])
        phases = len(first) > 0 and first.min() >= -0.5 and first.max() <= 1 and np.ptp(first) > 0.9
        phases = phases and first.std() > 0.2  # spread evenly, as a flux is not
        if (phases and _third(after[0], after[1]) != "error") or _third(after[0], after[1]) is None:
            raise _which("its columns have no telling names. Which holds the star's brightness", "value", after)
        if len(second) and len(first) > 2 and not np.ptp(first):
            raise _which(f'"{after[0].name}" never changes. Which column holds the brightness', "value", after)
    return after[0]


def _third(value: Column, other: Column) -> str | None:
    """What an unnamed column beside the brightness is: "error", "weight", or None if it could be brightness too."""
    values, others = np.sort(_filled(value)), np.sort(_filled(other))
    if not len(values) or not len(others):
        return "error"
    level, size = values[len(values) // 2], others[len(others) // 2]
    spread = values[int(0.99 * (len(values) - 1))] - values[int(0.01 * len(values))]
    whole, steady = not (others % 1).any(), others[0] == others[-1]
    if others[len(others) // 10] < 0:
        return "error" if others[-1] <= 0 and steady else None
    if size <= max(spread, 0.004 * abs(level)) and (size < 1 or (abs(level) > 30 or spread > 30)):
        alike = not steady and size > 0.2 and (0.5 * abs(level) < size < 2 * abs(level) or size > spread / 2)
        return None if alike and size < 1 else "error"
    if size < 0.3 and size < 0.1 * abs(level):
        return "error"
    if whole or steady or size > 30 * max(abs(level), 1):
        return "weight"
    return None if size > 0.25 * abs(level) or size > 5 else "weight"


def _error_named_after(sheet: Sheet, value: Column) -> Column | None:
    keys = [pattern.format(value.key) for pattern in words.ERROR_OF]
    keys += [re.sub(old, new, value.key) for old, new in words.ERROR_REWRITES if re.search(old, value.key)]
    wanted = set(keys) - {value.key}
    found = [column for column in sheet.columns if column.key in wanted and value.key]
    # Where names repeat, or differ only in case, the error is the one that follows.
    place = sheet.columns.index(value)
    found.sort(key=lambda column: (keys.index(column.key), (sheet.columns.index(column) - place) % len(sheet.columns)))
    return found[0] if found else None


def _following(sheet: Sheet, value: Column) -> Column | None:
    return next(iter(sheet.columns[sheet.columns.index(value) + 1 :]), None)


def _is_error(column: Column | None) -> bool:
    return column is not None and bool(re.fullmatch(rf"(?:{words.ERROR})(?:_?\d)?", column.key))


def _has_errors(sheet: Sheet, value: Column) -> bool:
    return _is_error(_following(sheet, value)) or _error_named_after(sheet, value) is not None


def _errors(sheet: Sheet, value: Column, survey: Survey, warnings: list[Notice]) -> tuple[Column | None, Column | None]:
    """The column of errors and the column of weights that belong to a brightness."""
    following = _following(sheet, value)
    weight = next((column for column in sheet.columns if re.fullmatch(words.WEIGHT, column.key)), None)
    if error := _error_named_after(sheet, value) or sheet.find(*survey.errors):
        return error, weight
    if _is_error(following):
        return following, weight
    if not alternatives(sheet, value) and (error := next(filter(_is_error, sheet.columns), None)):
        return error, weight
    if following is None or words.is_known(following.key) or not following.numeric:
        return None, weight
    third = _third(value, following)
    if third == "error" and not following.key:
        return following, weight
    if third == "weight" and not following.key:
        return None, following
    if third == "error":
        message = f'The column "{following.name}" was not used. If it holds the errors, name it as such.'
        warnings.append(Notice("errors_not_named", message))
    return None, weight
