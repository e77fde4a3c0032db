"""What a table's times count: days or phases, in which system, and from which zero."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from lightcurves.curve import Axis, FloatArray
from lightcurves.notices import Notice, Question, ReadError
from lightcurves.numerals import to_number
from lightcurves.readers.dates import DAY_FIRST, MONTH_FIRST, UNIX, julian_dates
from lightcurves.readers.options import ReadOptions
from lightcurves.readers.sheet import Column, Mask, Numbers, Sheet
from lightcurves.readers.surveys import Survey
from lightcurves.readers.vocabulary import PHASE_RANK, time_rank

MJD = 2400000.5
LONGEST_SPAN = 100_000  # days
# What a word says: the system, and the Julian date of time zero.
SYSTEMS = (
    ("btjd", "BJD_TDB", 2457000.0),
    ("bkjd", "BJD_TDB", 2454833.0),
    ("hmjd|mhjd|heliocentric modified", "HJD", MJD),
    ("bmjd|mbjd|barycentric modified", "BJD", MJD),
    ("mjd|mjdobs|obsmjd|modified julian", "JD", MJD),
    ("rjd|reduced julian", "JD", 2400000.0),
    ("excel", "JD", 2415018.5),
    ("unix", "JD", UNIX),
    ("bjd|barytime|barycentric", "BJD", None),
    ("hjd|jdhel|hel|helio|heliocentric", "HJD", None),
    ("g?jd|jdgeo|julian(?:a|date|day)?|geocentric", "JD", None),
)
PER_DAY = (
    ("ms|milliseconds?", 86_400_000.0),
    ("s|secs?|seconds?|unix", 86_400.0),
    ("min|minutes?", 1440.0),
    ("h|hrs?|hours?", 24.0),
    ("yr|years?", 1 / 365.25),
)
PER_CYCLE = (("deg|°", 360.0), ("rad", 2 * np.pi))
FRAMES = {"SOLARSYSTEM": "BJD", "HELIOCENTRIC": "HJD"}  # FITS's TIMEREF
_OFFSET = r"(2[ ,]?4\d\d[ ,]?\d{3}(?:\.\d+)?)(?!\d)"
_STATED = re.compile(rf"(?i)\b[BHG]?JD[\w()]{{0,6}} ?[-−–] ?{_OFFSET}")


@dataclass(frozen=True, slots=True)
class Clock:
    """What some words say about a column of times."""

    system: str | None = None
    scale: str | None = None
    offset: float | None = None
    per_day: float | None = None

    def __or__(self, other: Clock) -> Clock:
        """This, with what it leaves open taken from `other`. A plain "JD" leaves the correction open."""
        system = other.system or self.system if self.system in (None, "JD") else self.system
        offset = other.offset if self.offset is None else self.offset
        return Clock(system, self.scale or other.scale, offset, self.per_day or other.per_day)


@dataclass(frozen=True, slots=True)
class Timeline:
    numbers: Numbers  # days or cycles
    stray: Mask  # placeholders, and dates that cannot be right
    axis: Axis
    system: str | None
    offset: float | None
    warnings: tuple[Notice, ...]


def is_julian(time: float) -> bool:
    """Whether a number is a full Julian date, from the years 1585 to 2400."""
    return 2_300_000 < time < 2_600_000


@lru_cache(maxsize=256)
def parse_clock(text: str, units: bool = True) -> Clock:
    """From words such as "BJD_TDB - 2457000, days", "MJD" or "Heliocentric Julian Date"."""
    text = re.sub(r"_(?=\D|2[\d.]{6})", " ", text.lower().replace("j.d.", "jd"))

    def says(words: str) -> bool:
        return bool(re.search(rf"(?<![a-z])(?:{words})(?![a-z])", text))

    system, offset = next(((system, zero) for words, system, zero in SYSTEMS if says(words)), (None, None))
    if system == "JD":
        system = "HJD" if says("heliocentric|hjd") else "BJD" if says("barycentric|bjd") else system
    if stated := re.search(rf"(?<![\d.]){_OFFSET}", text):
        offset = float(re.sub("[ ,]", "", stated[1]))
    elif offset is not None and (further := re.search(r"jd\W{0,2}[-−–] ?(\d{3,5}(?:\.\d+)?)", text)):
        offset += float(further[1])
    scale = next((scale for scale in ("TDB", "TCB", "TT", "TAI", "UTC") if says(scale.lower())), None)
    if system == "BJD_TDB":
        system, scale = "BJD", "TDB"
    return Clock(system, scale, offset, next((n for words, n in PER_DAY if units and says(words)), None))


def read_times(sheet: Sheet, column: Column, survey: Survey, options: ReadOptions) -> Timeline:
    """The times of a table's rows. An offset is only ever one that the file, its survey or the user states."""
    told = _told(options.time_system or "")
    warnings: list[Notice] = []
    if numbers := None if told.per_day else julian_dates(sheet, column, (options.time_system or "").lower()):
        stated = Clock("JD", parse_clock(f"{column.name} {column.unit}").scale or "UTC", 0.0, 1.0)
        told = replace(told, offset=None)
    else:
        numbers, stated = column.numbers, _stated(sheet, column) | parse_clock(survey.time if _is_own(column) else "")
    if time_rank(column.key) == PHASE_RANK:
        turn = next((turn for words, turn in PER_CYCLE if re.search(words, column.unit.lower())), 1)
        numbers = numbers._replace(values=numbers.values / turn)
    finite = np.sort(numbers.values[np.isfinite(numbers.values)])
    if not len(finite):
        return Timeline(numbers, numbers.junk, "time", None, None, ())
    middle = float(finite[len(finite) // 2])
    # An empty time is often written as 0 or -99.
    stray = (numbers.values <= 0) & (middle > 1000 and finite[finite > 0][0] > middle / 2)
    stray |= (numbers.values <= -9999) & (abs(middle) < 1000) & (numbers.values % 1 == 0)  # ends a list for WD
    if is_julian(middle):
        wrong = (numbers.values < 2_300_000) | (numbers.values > 2_600_000)
        stray |= wrong & ((wrong & ~stray).mean() < 0.02)
    if stray.any():
        finite = np.sort(numbers.values[np.isfinite(numbers.values) & ~stray])
    if _axis(column, finite, stated | told, options, warnings) == "phase":
        return Timeline(numbers, stray, "phase", None, None, tuple(warnings))

    clock = _reconciled(told, stated, middle, warnings)
    if clock.per_day not in (None, 1):
        numbers, finite = numbers._replace(values=numbers.values / clock.per_day), finite / clock.per_day
    _check_days(column, finite, warnings)
    if clock.offset is None and "date" in column.key:
        message = f'"{column.name}" does not say from when it counts. Give the time system, such as MJD or Excel.'
        warnings.append(Notice("no_zero_point", message))
    system = "_".join(filter(None, (clock.system, clock.scale))) if clock.system else None
    return Timeline(numbers, stray, "time", system, clock.offset, tuple(warnings))


def _check_days(column: Column, days: FloatArray, warnings: list[Notice]) -> None:
    """Refuse times, here sorted, that cannot be days, and warn of those that have lost their decimals."""
    if days[-1] - days[0] > LONGEST_SPAN:
        raise ReadError(
            f'the times in "{column.name}" run from {days[0]:.10g} to {days[-1]:.10g}, which cannot be days. '
            'If full and shortened Julian dates are mixed, make them alike; if they are seconds, give "seconds" '
            "as the time system."
        )
    if len(days) < 20:
        return
    if days[0] == days[-1]:
        raise ReadError(
            f'all the times in "{column.name}" are {days[0]:.10g}. If a spreadsheet rounded them, save them again '
            "with five decimals or more."
        )
    # Single precision keeps 1/256 of a day of an MJD, and a spreadsheet's usual format two decimals.
    rounded = any(np.abs(days[:500] * steps - np.round(days[:500] * steps)).max() < 1e-5 for steps in (256, 100))
    if rounded and days[0] > 30_000 and np.ptp(np.diff(days)) > 1e-6:
        message = "The times are rounded to 5 minutes or more, which blurs short periods. Use the original times."
        warnings.append(Notice("coarse_times", message))


def _is_own(column: Column) -> bool:
    """Whether a survey's convention is about this column, and not about one that somebody added."""
    return column.key in ("tmid", "barytime", "bjd", "hjd", "jd") or "time" in column.key


def _told(text: str) -> Clock:
    clock = parse_clock(text)
    if clock == Clock() and text.strip().lower() not in ("", "days", "unknown", DAY_FIRST, MONTH_FIRST):
        raise Question(
            f'"{text[:40]}" is not a known time system. Write one such as HJD, BJD_TDB, MJD, BTJD or HJD-2450000.',
            "time_system",
            ("JD", "HJD", "BJD_TDB", "MJD", "HJD-2400000", "HJD-2450000", "BTJD", "BKJD"),
        )
    return clock


def _stated(sheet: Sheet, column: Column) -> Clock:
    """What the file says: at the column first, then in its keywords, then in its comments."""
    header = sheet.header
    clock = parse_clock(column.unit) | parse_clock(column.name) | parse_clock(column.description, units=False)
    if column.key in ("hjd", "bjd", "jd") and not clock.per_day:
        clock = replace(clock, per_day=1.0)
    for keyword, system, zero in (("BJDREF", "BJD", 0), ("JDREF", None, 0), ("JD_REF", None, 0), ("MJDREF", None, MJD)):
        whole, *parts = (to_number(header.get(key, "")) for key in (keyword, keyword + "I", keyword + "F", "TIMEZERO"))
        if whole or parts[0]:
            clock |= Clock(system, offset=zero + (whole or (parts[0] or 0) + (parts[1] or 0)) + (parts[2] or 0))
    clock |= Clock(FRAMES.get(header.get("TIMEREF", "").upper()) if column.key == "time" else None)
    clock |= parse_clock(f"{header.get('TIMESYS', '')} {header.get('TIMEUNIT', '')}")
    for said in (header.get("JD", ""), header.get("DATE", "")):
        clock |= Clock(parse_clock(said).system)
    remarks = {parse_clock(match[0]) for match in _STATED.finditer(sheet.notes)}
    if len({remark.offset for remark in remarks}) == 1:
        clock |= min(remarks, key=lambda remark: remark.system or "")
    return clock


def _reconciled(told: Clock, stated: Clock, middle: float, warnings: list[Notice]) -> Clock:
    if is_julian(middle) and not told.per_day and (stated.per_day or 1) == 1:
        stated, told = replace(stated, offset=0.0), replace(told, offset=None)  # never add an offset twice
    if told.offset is not None and stated.offset is not None and abs(told.offset - stated.offset) > 1:
        message = f"The file counts its times from JD {stated.offset:.1f}, so the given time system was not applied."
        warnings.append(Notice("time_system_ignored", message))
        told = Clock()
    clock = replace(told | stated, system=told.system or stated.system)
    if told.system and told.system != stated.system and stated.system not in (None, "JD"):
        clock = replace(clock, scale=told.scale)
    for per_day in (86_400.0, 86_400_000.0):
        if clock.offset is None and clock.per_day in (None, per_day) and 5000 < middle / per_day < 40_000:
            warnings.append(Notice("unix_time", "The times were taken to count from 1970, as Unix times do."))
            return Clock("JD", "UTC", UNIX, per_day)
    days = middle / (clock.per_day or 1)
    # An MJD of 8000, or a JD - 2450000 of 58000, has been shortened otherwise than its name says.
    if clock.offset and (not 2_410_000 < days + clock.offset < 2_480_000 or (clock.offset == MJD and days < 15_000)):
        message = f"The times do not fit their stated zero point, JD {clock.offset:.1f}, so it was not applied."
        warnings.append(Notice("offset_ignored", message))
        return replace(clock, offset=None)
    return clock


def _axis(column: Column, finite: FloatArray, clock: Clock, options: ReadOptions, warnings: list[Notice]) -> str:
    if options.axis:
        return options.axis
    low, high, rank = float(finite[0]), float(finite[-1]), time_rank(column.key)
    span = high - low
    centred = abs(low + high) < max(0.02, min(6 / len(finite), 0.2)) * span
    whole_cycles = any(-max(0.03, 12 / len(finite)) < span / cycles - 1 < 0.02 for cycles in (1, 2))
    doubt = None
    if rank == PHASE_RANK:
        if clock.per_day or re.search(r"\bd(ays?)?\b", column.unit.lower()):
            return "time"
        if (centred and not whole_cycles) or span > 3.02:
            doubt = "is named as phases, but may be days from an eclipse, as Lightkurve folds them"
        elif span > 1.02:
            message = f"The phases run from {low:.2f} to {high:.2f}. They were taken to be in cycles, not in days."
            warnings.append(Notice("phase_range", message))
    elif rank is None and not clock.system and low > -1.1 and high < 2.1:
        if span < 0.8:
            doubt = "may be phases, or times in days"
        else:
            warnings.append(Notice("axis_guessed", f'From its range, "{column.name}" was taken to hold phases.'))
            return "phase"
    elif centred and whole_cycles and len(finite) > 20:
        doubt = "is named as times, but runs like phases"
    if doubt:
        message = f'the column "{column.name}", from {low:.4g} to {high:.4g}, {doubt}. Is the axis "time" or "phase"?'
        raise Question(message, "axis", ("time", "phase"))
    return "phase" if rank == PHASE_RANK else "time"
