"""An analysis as plain data, for JSON."""

from dataclasses import asdict
from typing import Any

from lightcurves.analysis import Analysis


def summarise(analysis: Analysis, index: int) -> dict[str, Any]:
    """What was read of one curve, the star's ephemeris, and the curve's quality."""
    curve, fold, ephemeris = analysis.curves[index], analysis.folds[index], analysis.ephemeris
    quality = {key: value for key, value in asdict(fold.quality).items() if key != "warnings"} if fold else None
    return {
        "band": curve.band,
        "axis": curve.axis,
        "kind": curve.kind,
        "points": len(curve),
        "first_jd": curve.first_jd if len(curve) else None,
        "time_system": curve.time_system,
        "time_offset": curve.time_offset,
        "exposure": curve.exposure,
        "crowding": curve.crowding,
        "columns": dict(curve.columns),
        "alternatives": list(curve.alternatives),
        "dropped": dict(curve.dropped),
        "period": ephemeris.period if ephemeris else fold.period if fold else None,
        "epoch": ephemeris.epoch if ephemeris else None,
        "period_error": ephemeris.period_error if ephemeris else None,
        "epoch_error": ephemeris.epoch_error if ephemeris else None,
        "given_period": analysis.given_period,
        "suggested_period": analysis.suggested_period,
        "period_candidates": list(analysis.search.candidates) if analysis.search else [],
        "segment_factors": dict(fold.segment_factors) if fold else {},
        "quality": quality,
        "warnings": [asdict(notice) for notice in analysis.warnings_of(index)],
    }
