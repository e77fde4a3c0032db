"""From a table to light curves: which rows are kept, and what is known about them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from lightcurves.curve import FloatArray, Kind, LightCurve
from lightcurves.joining import REPEATED, distinct_in_order, join
from lightcurves.limits import check_shape
from lightcurves.notices import Notice, ReadError
from lightcurves.numerals import to_number
from lightcurves.readers import groups, roles
from lightcurves.readers import vocabulary as words
from lightcurves.readers.brightness import baseline_of, decide_kind, parts_of, placeholders, quantiles, scale_of
from lightcurves.readers.options import ReadOptions
from lightcurves.readers.roles import Series
from lightcurves.readers.sheet import Column, Labels, Mask, Sheet, tidy
from lightcurves.readers.surveys import EVERYWHERE, LIMIT, Survey, identify
from lightcurves.readers.times import Timeline, parse_clock, read_times

Rows = NDArray[np.intp]
UNREADABLE = "unreadable"
NO_ERROR = 9.0  # magnitudes: an error of 9.999 or 99.99 marks a failed measurement
MOST_UNREADABLE = 0.2  # beyond this share of the rows, what is left cannot be trusted


def interpret(sheet: Sheet, file: str, options: ReadOptions) -> list[LightCurve]:
    """One curve for each band of a table. `file` is its file's name, which may tell the survey or the band."""
    if options.kind not in (None, "mag", "flux") or options.axis not in (None, "time", "phase"):
        raise ReadError('the kind must be "mag" or "flux", and the axis "time" or "phase".')
    check_shape(sheet.rows, len(sheet.columns))
    if not sheet.rows or not sheet.columns:
        raise ReadError("its table has no rows.")
    survey = identify(sheet)
    of_star = groups.rows_of_star(sheet, survey, options.star)
    band_column = groups.band_column(sheet, survey, options)
    bands, segments = groups.bands(sheet, band_column), groups.segments(sheet)
    members = [(name, np.flatnonzero(of_star & (bands.codes == code))) for code, name in enumerate(bands.names)]
    members = [(name, rows) for name, rows in members if len(rows)]
    largest = max((rows for _, rows in members), key=len)
    chosen = roles.choose(sheet, survey, options)
    several = len({series.band for series in chosen}) > 1
    curves = []
    for series in chosen:
        reading = _begin(sheet, series, survey, file, options, largest)
        usual = (series.band if several else options.band or series.band) or _band(sheet, survey, file)
        for name, rows in members:
            band = " ".join(filter(None, (usual, name))) if several else name
            curve = reading.curve(rows, segments, band_column)
            curves.append(replace(curve, band=band or (tidy(usual) if usual and len(members) == 1 else None)))
    curves = _nonempty(curves, sheet)
    return join(curves) if len(chosen) > 1 and not several else curves


def _band(sheet: Sheet, survey: Survey, file: str) -> str | None:
    ending = re.search(r"\.([UBVRI]|[RI]c)$", file)  # PHOEBE's custom
    return survey.band or sheet.header.get("FILTER") or sheet.header.get("BAND") or (ending[1] if ending else None)


def _nonempty(curves: list[LightCurve], sheet: Sheet) -> list[LightCurve]:
    """The curves that have points. The first also tells of rows that belong to none of them."""
    kept = [curve for curve in curves if len(curve)]
    lost: dict[str, int] = {"malformed": len(sheet.malformed)} if len(sheet.malformed) else {}
    for curve in curves:
        for reason, count in curve.dropped.items() if not len(curve) else ():
            lost[reason] = lost.get(reason, 0) + count
    if not kept:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in lost.items())
        raise ReadError(f"none of its rows holds a measurement ({reasons}).")
    warnings = kept[0].warnings
    if len(sheet.malformed):
        message = (
            f"{len(sheet.malformed):,} of its lines, first line {sheet.malformed[0]}, have too few or too many cells"
        )
        if len(sheet.malformed) > max(MOST_UNREADABLE * sheet.rows, 3):
            raise ReadError(f"{message}. Give each row the same columns, with nan for a missing value.")
        warnings += (Notice("malformed_rows", f"{message}, and were left out."),)
    dropped = dict(kept[0].dropped) | {why: count + kept[0].dropped.get(why, 0) for why, count in lost.items()}
    return [replace(kept[0], dropped=dropped, warnings=warnings), *kept[1:]]


@dataclass(frozen=True, slots=True)
class _Reading:
    """One series of a table, understood, and ready to be cut into bands."""

    sheet: Sheet
    series: Series
    survey: Survey
    times: Timeline
    kind: Kind
    values: FloatArray
    errors: FloatArray | None
    faults: list[tuple[str, Mask]]  # a row is counted under the first that it has
    warnings: tuple[Notice, ...]

    def curve(self, rows: Rows, segments: Labels | None, band_column: Column | None) -> LightCurve:
        dropped: dict[str, int] = {}
        warnings = list(self.warnings)

        def drop(reason: str, bad: Mask) -> None:
            nonlocal rows
            if count := int(np.count_nonzero(bad)):
                dropped[reason] = dropped.get(reason, 0) + count
                rows = rows[~bad]

        for reason, fault in self.faults:
            drop(reason, fault[rows])
        drop("placeholder", placeholders(self.values[rows], self.kind))
        if self.errors is not None and self.kind == "mag":
            failed = np.isfinite(self.errors[rows]) & (self.errors[rows] >= NO_ERROR)
            drop("placeholder", failed & (2 * failed.sum() < len(rows)))
        time = self.times.numbers.values
        if self.times.axis == "phase" and len(rows) and np.ptp(time[rows]) > 1:
            rows = rows[np.argsort(time[rows], kind="stable")]
            drop(REPEATED, _second_turn(time[rows], self.values[rows]))
        order = distinct_in_order(time[rows], self.values[rows])
        if len(order) < len(rows):
            dropped[REPEATED] = dropped.get(REPEATED, 0) + len(rows) - len(order)
        rows = rows[order]

        series, header = self.series, self.sheet.header
        values = self.values[rows]
        errors = None if self.errors is None or not len(rows) else self._usable(self.errors[rows], values, warnings)
        baseline = 0.0
        if self.kind == "flux" and len(rows):
            stated = to_number(header.get("FLUXBASE", "")) or 0.0  # as `to_table` writes it
            baseline = stated if 0 < stated < np.inf else baseline_of(series.value, values, warnings)
        used = {"time": series.time, "value": series.value, "error": None if errors is None else series.error}
        used |= {"weight": series.weight, "band": band_column}
        crowding = to_number(header.get("CROWDSAP", ""))
        target = re.fullmatch(r"(KIC|EPIC|TIC) ?0*(\d+)", header.get("OBJECT", ""))
        return LightCurve(
            time=time[rows],
            value=values,
            error=errors,
            axis=self.times.axis,
            kind=self.kind,
            time_offset=self.times.offset,
            time_system=self.times.system,
            segment=_segment(segments, rows),
            exposure=_exposure(self.sheet, rows),
            crowding=crowding if crowding and 0 < crowding <= 1 else None,
            columns={role: column.name for role, column in used.items() if column},
            alternatives=roles.alternatives(self.sheet, series.value),
            dropped=dropped,
            warnings=tuple(warnings),
            all_columns=tuple(column.name for column in self.sheet.columns),
            baseline=baseline,
            format=f"{self.survey.name} {self.sheet.format}".strip(),
            source=self.survey.name if self.survey.name and self.survey.observes else None,
            target=target and f"{target[1]} {target[2]}",
        )

    def _usable(self, errors: FloatArray, values: FloatArray, warnings: list[Notice]) -> FloatArray | None:
        """All positive, or none. A point is not lost for want of an error."""
        good = (errors > 0) & (errors < (NO_ERROR if self.kind == "mag" else 1e29))
        if good.any() and len(values) >= 20 and errors[good].min() > 10 * np.ptp(values) > 0:
            message = "The errors are far larger than all the variation, so they are no errors: perhaps weights. "
            warnings.append(Notice("errors_ignored", message + "All points weigh the same."))
            return None
        if good.all():
            return errors
        if 2 * good.sum() < len(errors):
            if np.isfinite(errors).any():
                message = "Most of the errors are missing, zero or impossible, so all points weigh the same."
                warnings.append(Notice("errors_ignored", message))
            return None
        message = f"{np.count_nonzero(~good):,} of the points have no usable error, and were given the median error."
        warnings.append(Notice("errors_filled", message))
        return np.where(good, errors, quantiles(errors[good], 0.5)[0])


def _begin(sheet: Sheet, series: Series, survey: Survey, file: str, options: ReadOptions, sample: Rows) -> _Reading:
    times = read_times(sheet, series.time, survey, options)
    warnings = [*series.warnings, *times.warnings]
    time, value = times.numbers, series.value.numbers
    junk = time.junk | time.limits | value.junk
    if junk.any():
        _report_junk(sheet, series, time.junk | time.limits, value.junk, warnings)
    kind: Kind = "flux" if options.kind == "flux" else "mag"
    if options.kind is None:
        kind = decide_kind(sheet, series, value.values[sample], file, warnings)
    faults = [(UNREADABLE, junk), (LIMIT, value.limits)]
    faults += [("without a value", ~(np.isfinite(time.values) & np.isfinite(value.values)))]
    faults += [("with an impossible time", times.stray), *_flagged(sheet, series, survey, warnings)]
    if series.weight is not None:
        faults.append(("of weight zero", series.weight.numbers.values == 0))
        if series.error is None:
            message = f'"{series.weight.name}" holds weights, not errors, so the errors come from the scatter.'
            warnings.append(Notice("weights", message))
    scale = scale_of(series.value) if kind == "mag" else 1.0
    errors = None
    if series.error is not None:
        errors = series.error.numbers.values * abs(scale_of(series.error) if series.error.unit else scale)
        parts = 0.0 if parts_of(f"{series.value.unit} {series.value.key}") else parts_of(series.error.unit)
        if parts and kind == "flux" and (value.values > 0).sum() > 9 * (value.values < 0).sum():  # not about zero
            errors *= np.abs(value.values) / parts
    faults = [(reason, fault) for reason, fault in faults if fault.any()]
    return _Reading(sheet, series, survey, times, kind, value.values * scale, errors, faults, tuple(warnings))


def _report_junk(sheet: Sheet, series: Series, in_time: Mask, in_value: Mask, warnings: list[Notice]) -> None:
    row, count = int(np.argmax(in_time | in_value)), int(np.count_nonzero(in_time | in_value))
    column, what = (series.time, "a time") if in_time[row] else (series.value, "a number")
    message = f'{sheet.place(row)}: "{column.cell(row)}" in the column "{column.name}" is not {what}.'
    if count == sheet.rows or count > max(MOST_UNREADABLE * sheet.rows, 3):
        raise ReadError(f"{message} Correct or remove the {count:,} such rows, or name another column.")
    left = "The row was" if count == 1 else f"{count:,} such rows were"
    warnings.append(Notice("unreadable_rows", f"{message[0].upper()}{message[1:]} {left} left out."))


def _flagged(sheet: Sheet, series: Series, survey: Survey, warnings: list[Notice]) -> Iterator[tuple[str, Mask]]:
    key = series.value.key
    blanks = {"value": key, "band": (series.band or "").lower(), "aperture": key[-1] if key[-1:].isdigit() else "1"}
    for flag in (*survey.flags, *EVERYWHERE):
        pattern = re.compile(flag.column.format(**blanks))
        for column in sheet.columns:
            if pattern.fullmatch(column.key):
                bad = flag.bad(column)
                if bad.mean() <= flag.most:
                    yield flag.reason, bad
                else:
                    message = f'"{column.name}" marks most of the points as {flag.reason}. They were kept; take care.'
                    warnings.append(Notice("mostly_flagged", message))
    if not survey.name and (unknown := sheet.find(*words.FLAG, *words.MORE_FLAGS)) and len(unknown.labels.names) > 1:
        message = f'The meaning of the column "{unknown.name}" is not known, so it ruled out no rows.'
        warnings.append(Notice("flags_ignored", message))


def _second_turn(phase: FloatArray, values: FloatArray) -> Mask:
    """Points that repeat others one cycle later, as a table made for a plot has them. `phase` is sorted."""
    order = np.lexsort((phase % 1, values))
    first, second = order[:-1], order[1:]
    apart = np.abs(phase[first] - phase[second])
    twins = (values[first] == values[second]) & (apart > 0.5) & (np.abs(apart - np.round(apart)) < 2e-6)
    repeated = np.zeros(len(phase), dtype=bool)
    repeated[np.maximum(first, second)[twins]] = True
    return repeated


def _segment(segments: Labels | None, rows: Rows) -> NDArray[np.str_] | None:
    if segments is None:
        return None
    labels = np.array(segments.names)[segments.codes[rows]]
    return labels if len(rows) and labels[0] else None


def _exposure(sheet: Sheet, rows: Rows) -> float | None:
    """Days. Comments give seconds, as do columns without a unit."""
    days = to_number(sheet.header.get("TIMEDEL", "")) or (to_number(sheet.header.get("EXPTIME", "")) or 0) / 86400
    if not days and (column := sheet.find(*words.EXPOSURE)) and column.numeric and len(rows):
        per_day = 1.0 if re.fullmatch("(?i)d|days?", column.unit) else parse_clock(column.unit).per_day or 86400
        days = quantiles(column.numbers.values[rows], 0.5)[0] / per_day
    return days if 0 < days < 1 else None
