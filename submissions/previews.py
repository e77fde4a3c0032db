"""The points that a page plots. A long curve is thinned once, by the worker that reads it."""

import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lightcurves import LightCurve as Curve
from lightcurves.curve import FloatArray
from lightcurves.folding import Folded, unpack_fold
from lightcurves.storage import unpack
from submissions.models import Submission

PLOTTED_POINTS = 10_000  # of all bands together


def prepared_preview(curve: Curve, fold: Folded | None, *, bands: int) -> bytes:
    """What to store beside a curve: nothing, if it is short enough to be plotted whole."""
    most = PLOTTED_POINTS // bands
    return json.dumps(_preview(curve, fold, _thinned(curve, fold, most))).encode() if len(curve) > most else b""


def plot_data(submission: Submission) -> dict[str, Any]:
    curves = submission.light_curves.defer(None)
    previews = {index: json.loads(bytes(data)) for index, data in curves.values_list("index", "preview") if data}
    for index, points, fold in curves.exclude(index__in=previews).values_list("index", "points", "fold"):
        if points:
            curve = unpack(bytes(points))
            previews[index] = _preview(curve, unpack_fold(bytes(fold)) if fold else None, np.arange(len(curve)))
    return {
        "period": submission.used_period,
        "epoch": submission.used_epoch,
        "search": submission.search,
        "curves": [{"index": index} | previews[index] for index in sorted(previews)],
    }


def _thinned(curve: Curve, fold: Folded | None, most: int) -> NDArray[np.intp]:
    """Drawn at random, since a stride would beat with the period, and with a share kept for narrow eclipses."""
    rng = np.random.default_rng(0)
    deep = fold.kept[fold.flux < 1 - fold.quality.secondary_depth / 2] if fold else np.arange(0)
    deep = rng.choice(deep, min(len(deep), most // 5), replace=False)
    return np.union1d(deep, rng.choice(len(curve), most - len(deep), replace=False))


def _preview(curve: Curve, fold: Folded | None, chosen: NDArray[np.intp]) -> dict[str, Any]:
    flux, error = curve.flux()
    labels = np.full(len(chosen), "") if curve.segment is None else curve.segment[chosen]
    names, segment = np.unique(labels, return_inverse=True)
    phase, scale = np.full(len(curve), np.nan), np.ones(len(chosen))
    if fold:
        phase[fold.kept] = (fold.phase + fold.display_shift) % 1
        # Outliers get the scale of their segment too: at another period they may turn out to be an eclipse.
        ratio = np.full(len(curve), np.nan)
        ratio[fold.kept] = fold.flux / np.where(flux == 0, np.nan, flux)[fold.kept]
        ratio = ratio[chosen]
        known = np.isfinite(ratio)
        usual = np.bincount(segment[known], ratio[known], len(names)) / np.bincount(segment, known).clip(1)
        scale = np.where(known, ratio, usual[segment])
    return {
        "band": curve.band,
        "axis": curve.axis,
        "kind": curve.kind,
        "time_system": curve.time_system,
        "time_offset": curve.time_offset,
        "points": len(curve),
        "minima": [fold.display_shift, (fold.display_shift + fold.other_minimum) % 1] if fold else None,
        "segments": names.tolist() if curve.segment is not None else [],
        "segment": segment.tolist() if curve.segment is not None else None,
        "time": curve.time[chosen].tolist(),
        "value": _rounded(curve.value[chosen]),
        "error": None if curve.error is None else _rounded(curve.error[chosen]),
        "phase": _rounded(phase[chosen]),
        "flux": _rounded(flux[chosen] * scale),
        "flux_error": None if error is None else _rounded(error[chosen] * scale),
    }


def _rounded(values: FloatArray) -> list[float | None]:
    """To seven figures of a typical value, which halves the JSON; null where there is no number."""
    finite = np.isfinite(values)
    typical = float(np.median(np.abs(values[finite]))) if finite.any() else 0.0
    with np.errstate(over="ignore", invalid="ignore"):
        short = np.round(values, 6 - int(np.floor(np.log10(typical or 1.0))))
    rounded: list[float | None] = np.where(np.isfinite(short), short, np.array(None)).tolist()
    return rounded
