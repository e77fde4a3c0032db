"""Calendar dates and times of day as Julian dates."""

import re
from datetime import date
from functools import cache

import numpy as np

from lightcurves.curve import FloatArray
from lightcurves.notices import Question
from lightcurves.readers.sheet import Column, Numbers, Sheet
from lightcurves.readers.vocabulary import time_rank

JD_OF_ORDINAL_ZERO = 1721424.5
DAY_FIRST, MONTH_FIRST = "day-first", "month-first"
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?:{'|'.join(MONTHS)})[a-z]{{0,6}}\.?"
CLOCK = re.compile(
    r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))? ?(?P<half>[ap]m)? ?"
    r"(?:z|utc?|gmt)?(?:(?P<sign>[+-])(?P<zone>\d\d):?(?P<zone_minute>\d\d)?)?",
    re.IGNORECASE,
)
DATE = re.compile(
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? )?"
    rf"(?P<day>\d{{4}}(?P<a>[-/.])\d\d?(?P=a)\d\d?|\d\d?(?P<b>[-/.])\d\d?(?P=b)(?:\d{{4}}|\d\d)"
    rf"|\d{{1,4}}[- /]{_MONTH}[- /]\d{{1,4}}|{_MONTH} \d\d?,? \d{{4}})"
    rf"(?:(?P<fraction>\.\d+)|(?:[T_]|,? ){CLOCK.pattern})?",
    re.IGNORECASE,
)
UNIX = 2440587.5  # the Julian date at which 1970 begins
PARTS_OF_DAY = ((("hour", "hours", "hr", "ut"), 24), (("minute", "min"), 1440), (("second", "sec"), 86_400))


def holds(column: Column, pattern: re.Pattern[str]) -> bool:
    """Whether a column is mostly of dates (`DATE`) or of times of day (`CLOCK`)."""
    if column.numeric:
        return False
    cells = [name for name in column.labels.names[:20] if name]
    return 2 * sum(bool(pattern.fullmatch(cell)) for cell in cells) >= max(len(cells), 1)


def julian_dates(sheet: Sheet, column: Column, order: str) -> Numbers | None:
    """The Julian dates (UTC) of a column of calendar dates, with the times of day in it or beside it; else None.

    `order` is searched for `DAY_FIRST` or `MONTH_FIRST`, which matter where no date settles it.
    """
    if holds(column, DATE):
        values, filled = _from_text(column, order), column.labels.where(bool)
    elif (days := _from_numbers(sheet, column)) is not None:
        values, filled = days, np.isfinite(column.numbers.values) | column.numbers.junk
    else:
        return None
    if clock := _clock_beside(sheet, column):
        times = [_of_day(match) if (match := CLOCK.fullmatch(name)) else np.nan for name in clock.labels.names]
        values += np.array(times)[clock.labels.codes]
    return Numbers(values, np.zeros(len(values), dtype=bool), np.isnan(values) & filled)


def _clock_beside(sheet: Sheet, dates: Column) -> Column | None:
    """The column with the times of day, where the dates have none."""
    if any(":" in name for name in dates.labels.names[:20]):
        return None
    place = sheet.columns.index(dates)
    near = [c for c in sheet.columns if time_rank(c.key) is not None] + sheet.columns[place + 1 : place + 2]
    return next((column for column in near if holds(column, CLOCK)), None)


def _from_numbers(sheet: Sheet, column: Column) -> FloatArray | None:
    """From columns of years, months and days, or from one of numbers such as 20170903.83."""
    day, years, months = column.numbers.values, sheet.find("year", "yr"), sheet.find("month")
    if column.key == "day" and years and months:
        year, month = years.numbers.values, months.numbers.values
    elif 18_000_000 < np.fmin.reduce(day) <= np.fmax.reduce(day) < 22_000_000 and not column.unit:
        year, month, day = day // 10_000, day // 100 % 100, day % 100
    else:
        return None
    valid = (year > 1585) & (year < 2400) & (month >= 1) & (month <= 12) & (day >= 1) & (day < 32)
    if valid.mean() < 0.5:
        return None
    first = np.where(valid, 12 * (year - 1970) + month - 1, 0).astype(int).astype("datetime64[M]")
    values = np.where(valid, UNIX + first.astype("datetime64[D]").astype(float) + day - 1, np.nan)
    for keys, per_day in PARTS_OF_DAY:
        if (part := sheet.find(*keys)) and part.numeric:
            values += part.numbers.values / per_day
    return values


def _from_text(column: Column, order: str) -> FloatArray:
    from dateutil.parser import parse

    names, codes = column.labels
    days = {match["day"] for name in names if (match := DATE.fullmatch(name))}
    day_first = _day_first(days, column, order)

    @cache
    def midnight(day: str) -> float:
        year_first = day[:4].isdigit()
        try:
            parsed: date = parse(day, dayfirst=day_first and not year_first, yearfirst=year_first)
        except ValueError, OverflowError:
            return np.nan
        return parsed.toordinal() + JD_OF_ORDINAL_ZERO

    matches = map(DATE.fullmatch, names)
    values = np.array([midnight(m["day"]) + float(m["fraction"] or 0) + _of_day(m) if m else np.nan for m in matches])
    return values[codes]


def _of_day(match: re.Match[str]) -> float:
    """The fraction of a day, in UTC, of a time that `CLOCK` matched."""
    if match["hour"] is None:
        return 0.0
    hour, minute, second = int(match["hour"]), int(match["minute"]), float((match["second"] or "0").replace(",", "."))
    if hour > 24 or minute > 59 or second >= 61:
        return np.nan
    if match["half"]:
        hour = hour % 12 + 12 * (match["half"].lower() == "pm")
    zone = (int(match["zone"] or 0) + int(match["zone_minute"] or 0) / 60) * (-1 if match["sign"] == "-" else 1)
    return (hour - zone + minute / 60 + second / 3600) / 24


def _day_first(days: set[str], column: Column, order: str) -> bool:
    pairs = [match for day in sorted(days) if (match := re.match(r"(\d\d?)([-/.])(\d\d?)\2", day))]
    day_first, month_first = (any(int(pair[part]) > 12 for pair in pairs) for part in (1, 3))
    if day_first != month_first:
        return day_first
    if DAY_FIRST in order or MONTH_FIRST in order:
        return DAY_FIRST in order
    if all(pair[2] == "." or int(pair[1]) == int(pair[3]) for pair in pairs):
        return True  # nobody writes month.day.year
    raise Question(
        f'the dates in the column "{column.name}", such as {pairs[0].string}, may have the day or the month first. '
        f'Give "{DAY_FIRST}" or "{MONTH_FIRST}" as the time system.',
        "time_system",
        (DAY_FIRST, MONTH_FIRST),
    )
