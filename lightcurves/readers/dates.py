"""Calendar dates and times of day as Julian dates."""

import re
from datetime import date
from functools import cache

import numpy as np

from lightcurves.notices import Question
from lightcurves.readers.sheet import Column, Numbers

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
    rf"(?P<day>\d{{4}}(?P<a>[-/.])\d\d?(?P=a)\d\d?|\d\d?(?P<b>[-/.])\d\d?(?P=b)(?:\d{{4}}|\d\d)"
    rf"|\d{{1,4}}[- /]{_MONTH}[- /]\d{{1,4}}|{_MONTH} \d\d?,? \d{{4}})"
    rf"(?:(?P<fraction>\.\d+)|(?:[T_]|,? ){CLOCK.pattern})?",
    re.IGNORECASE,
)


def holds(column: Column, pattern: re.Pattern[str]) -> bool:
    """Whether a column is mostly of dates (`DATE`) or of times of day (`CLOCK`)."""
    if column.numeric:
        return False
    cells = [name for name in column.labels.names[:20] if name]
    return 2 * sum(bool(pattern.fullmatch(cell)) for cell in cells) >= max(len(cells), 1)


def julian_dates(column: Column, clock: Column | None, order: str) -> Numbers:
    """The Julian dates (UTC) of a column of dates, with the times of day in it or in `clock`.

    `order` is searched for `DAY_FIRST` or `MONTH_FIRST`, which matter where no date settles it.
    """
    from dateutil.parser import parse

    names, codes = column.labels
    days = {match["day"] for name in names if (match := DATE.fullmatch(name))}
    day_first = _day_first(days, column, order)

    @cache
    def midnight(day: str) -> float:
        year_first = day[:4].isdigit()
        try:
            parsed: date = parse(day, dayfirst=day_first and not year_first, yearfirst=year_first)
        except (ValueError, OverflowError):
            return np.nan
        return parsed.toordinal() + JD_OF_ORDINAL_ZERO

    matches = map(DATE.fullmatch, names)
    values = np.array([midnight(m["day"]) + float(m["fraction"] or 0) + _of_day(m) if m else np.nan for m in matches])
    values = values[codes]
    if clock is not None:
        times = [_of_day(match) if (match := CLOCK.fullmatch(name)) else np.nan for name in clock.labels.names]
        values += np.array(times)[clock.labels.codes]
    return Numbers(values, np.zeros(len(values), dtype=bool), np.isnan(values) & column.labels.where(bool))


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
