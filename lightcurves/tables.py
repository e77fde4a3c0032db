"""Light curves as Astropy tables, and back."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from astropy.table import Table
from astropy.time import Time, TimeDelta

from lightcurves.curve import LightCurve
from lightcurves.notices import Question
from lightcurves.readers import from_sheets
from lightcurves.readers.options import ReadOptions
from lightcurves.readers.roles import listed
from lightcurves.readers.sheet import ArrayColumn, Column, Sheet, tidy, typed_column
from lightcurves.storage import describe, restore

META = "lightcurve"
DAY_FORMATS = ("jd", "mjd", "btjd", "bkjd")  # the last two are Lightkurve's


def to_table(curve: LightCurve) -> Table:
    """Columns named as a plain table's, so that any file that Astropy writes from it reads back."""
    table = Table({curve.axis: curve.time, curve.kind: curve.value}, meta={META: describe(curve)})
    if curve.axis == "time":
        table["time"].unit = "d"
        zero = f" - {curve.time_offset}" if curve.time_offset else ""
        table["time"].description = f"{curve.time_system or ''}{zero}"
    if curve.error is not None:
        table["error"] = curve.error
    if curve.kind == "mag":
        for name in {"mag", "error"} & set(table.colnames):
            table[name].unit = "mag"
    if curve.segment is not None:
        table["segment"] = curve.segment
    keys = {"BAND": curve.band, "TIMEDEL": curve.exposure, "CROWDSAP": curve.crowding, "FLUXBASE": curve.baseline}
    table.meta |= {key: value for key, value in keys.items() if value}
    return table


def from_table(table: Table, **options: str | None) -> LightCurve:
    """The one curve in a table, which is read as a file is. One from `to_table` keeps all that it knew."""
    columns = [column for name in table.colnames if (column := _column(name, table[name]))]
    header = {str(key).upper(): tidy(str(v)) for key, v in table.meta.items() if isinstance(v, str | int | float)}
    facts = restore(table.meta[META]) if META in table.meta and not options else None
    told = ReadOptions(axis=facts["axis"], kind=facts["kind"]) if facts else ReadOptions(**options)
    curves = from_sheets([Sheet("Astropy table", columns, len(table), header)], "", told)
    if told.band and len(curves) > 1:
        curves = [curve for curve in curves if curve.band == told.band] or curves
    if len(curves) > 1:
        bands = tuple(curve.band or "" for curve in curves)
        raise Question(f"The table holds several bands. Which is meant: {listed(bands)}?", "band", bands)
    return replace(curves[0], **facts) if facts else curves[0]


def _column(name: str, column: Any) -> Column | None:
    if len(getattr(column, "shape", ())) != 1:
        return None
    if isinstance(column, TimeDelta):
        return ArrayColumn(name, lambda: column.jd, "d")
    if isinstance(column, Time):
        form = column.format if column.format in DAY_FORMATS else "jd"
        return ArrayColumn(name, partial(column.to_value, form), f"{form} {column.scale}")
    if not hasattr(column, "dtype"):
        return None
    values = np.ma.array(np.asarray(column), mask=np.asarray(getattr(column, "mask", False)))
    return typed_column(name, values.dtype, lambda: values, str(column.info.unit or ""), column.info.description or "")
