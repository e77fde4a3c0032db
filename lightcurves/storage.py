"""A light curve as bytes: a NumPy .npz archive, so that any later program can open it without this package."""

import dataclasses
import io
import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from lightcurves.curve import LightCurve
from lightcurves.notices import Notice

ARRAYS = ("time", "value", "error", "segment")


def describe(curve: LightCurve) -> dict[str, Any]:
    """Everything about a curve but its points, ready for JSON."""
    facts = {f.name: getattr(curve, f.name) for f in dataclasses.fields(curve) if f.name not in ARRAYS}
    return facts | {
        "columns": dict(curve.columns),
        "alternatives": list(curve.alternatives),
        "all_columns": list(curve.all_columns),
        "dropped": dict(curve.dropped),
        "warnings": [dataclasses.asdict(notice) for notice in curve.warnings],
    }


def restore(facts: Mapping[str, Any]) -> dict[str, Any]:
    """The fields of a curve from what `describe` gave."""
    return dict(facts) | {
        "alternatives": tuple(facts["alternatives"]),
        "all_columns": tuple(facts["all_columns"]),
        "warnings": tuple(Notice(**notice) for notice in facts["warnings"]),
    }


def pack(curve: LightCurve) -> bytes:
    """The whole curve, without loss. Its `facts` member is JSON in UTF-8."""
    arrays: dict[str, Any] = {"time": curve.time, "value": curve.value}
    if curve.error is not None:
        arrays["error"] = curve.error
    if curve.segment is not None:
        names, index = np.unique(curve.segment, return_inverse=True)
        arrays |= {"segment_names": names, "segment_index": index.astype(np.min_scalar_type(len(names)))}
    arrays["facts"] = np.frombuffer(json.dumps(describe(curve), default=np.generic.item).encode(), np.uint8)
    out = io.BytesIO()
    np.savez(out, **arrays)
    return out.getvalue()


def unpack(data: bytes) -> LightCurve:
    """The curve that `pack` was given."""
    with np.load(io.BytesIO(data), allow_pickle=False) as archive:
        return LightCurve(
            time=archive["time"],
            value=archive["value"],
            error=archive.get("error"),
            segment=archive["segment_names"][archive["segment_index"]] if "segment_index" in archive else None,
            **restore(json.loads(archive["facts"].tobytes())),
        )
