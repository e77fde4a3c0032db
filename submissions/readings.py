"""What was understood of one file, for its sender to check and overrule."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from lightcurves import LightCurve as Curve

OFFERED_COLUMNS = 300


def reading_of(curves: Sequence[Curve]) -> dict[str, Any]:
    """`curves` are the bands of the file."""
    first = curves[0]
    return {
        "format": first.format,
        "points": sum(map(len, curves)),
        "kind": first.kind,
        "axis": first.axis,
        "time_system": first.time_system,
        "time_offset": first.time_offset,
        "bands": [curve.band for curve in curves if curve.band],
        "columns": dict(first.columns),
        "all_columns": list(first.all_columns[:OFFERED_COLUMNS]),
        "dropped": dict(sum((Counter(curve.dropped) for curve in curves), Counter())),
    }
