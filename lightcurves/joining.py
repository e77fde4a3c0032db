"""Several files of one star as one curve for each band."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from lightcurves.curve import MAG_PER_FLUX, FloatArray, LightCurve
from lightcurves.limits import MAX_POINTS
from lightcurves.notices import Notice, ReadError

REPEATED = "repeated"


def join(curves: Iterable[LightCurve]) -> list[LightCurve]:
    """One curve for each band, all on one time axis. Nothing is rescaled: `segment` says where that is allowed."""
    bands: dict[str | None, list[LightCurve]] = {}
    for curve in _on_one_axis(_of_one_star(list(curves))):
        bands.setdefault(curve.band, []).append(curve)
    return [parts[0] if len(parts) == 1 else _merge(parts) for parts in bands.values()]


def distinct_in_order(time: FloatArray, value: FloatArray) -> np.typing.NDArray[np.intp]:
    """The indices that sort points by time, without those that repeat both the time and the value of another."""
    if (time[1:] > time[:-1]).all():
        return np.arange(len(time))
    order = np.lexsort((value, time))
    time, value = time[order], value[order]
    return np.compress(np.append(True, (time[1:] != time[:-1]) | (value[1:] != value[:-1])), order)


def _of_one_star(curves: list[LightCurve]) -> list[LightCurve]:
    """A star has one number in each mission's catalogue."""
    first: dict[str, str] = {}
    for target in filter(None, (curve.target for curve in curves)):
        if (other := first.setdefault(target.split()[0], target)) != target:
            raise ReadError(f"These files are of different stars, {other} and {target}. Send each star by itself.")
    return curves


def _on_one_axis(curves: list[LightCurve]) -> list[LightCurve]:
    if len({curve.axis for curve in curves}) > 1:
        raise ReadError("Some of these files hold times and others phases, so they cannot be joined. Send them apart.")
    offsets = {curve.time_offset for curve in curves}
    if len(offsets) > 1:
        if None in offsets:
            raise ReadError(
                "These files cannot be joined: some tell their Julian dates and others have shortened times. "
                'Give the time system of the shortened ones, such as "HJD-2450000", "MJD" or "BTJD".'
            )
        offset = curves[0].time_offset or 0.0
        curves = [replace(c, time=c.time + ((c.time_offset or 0.0) - offset), time_offset=offset) for c in curves]
    systems = sorted({curve.time_system for curve in curves if curve.time_system})
    if len(systems) > 1:
        notice = Notice(
            "mixed_time_systems",
            f"The files keep time differently ({', '.join(systems)}) and were not converted: they may disagree by "
            "a minute, or by 8 where one is not corrected to the Sun or the barycentre.",
        )
        curves = [replace(curve, warnings=(*curve.warnings, notice)) for curve in curves]
    return curves


def _merge(parts: Sequence[LightCurve]) -> LightCurve:
    if sum(map(len, parts)) > MAX_POINTS:
        raise ReadError(f"Together these files have more than the limit of {MAX_POINTS:,} points. Join fewer.")
    if len({(part.kind, part.baseline) for part in parts}) > 1:
        parts = [_as_total_flux(part) for part in parts]
    time = np.concatenate([part.time for part in parts])
    value = np.concatenate([part.value for part in parts])
    order = distinct_in_order(time, value)
    errors = [part.error for part in parts if part.error is not None]
    warnings = [notice for part in parts for notice in part.warnings]
    if 0 < len(errors) < len(parts):
        warnings.append(Notice("errors_ignored", "Only some of the files have errors, so all points weigh the same."))
    if _levels_differ([part for part in parts if part.segment is None]):
        message = "The files lie at different levels, and were not rescaled. If they are different bands, name "
        message += "them. If their zero points are arbitrary, "
        warnings.append(Notice("levels_differ", message + 'give each a column "quarter" with a number of its own.'))
    dropped = sum((Counter(part.dropped) for part in parts), Counter({REPEATED: len(time) - len(order)}))
    segment = _segments(parts)
    crowdings = [part.crowding for part in parts if part.crowding is not None]
    return replace(
        parts[0],
        time=time[order],
        value=value[order],
        error=np.concatenate(errors)[order] if len(errors) == len(parts) else None,
        segment=None if segment is None else segment[order],
        time_system=next((part.time_system for part in parts if part.time_system), None),
        exposure=max((part.exposure for part in parts if part.exposure), default=None),
        crowding=float(np.mean(crowdings)) if crowdings else None,
        dropped=dict(dropped),
        warnings=tuple(dict.fromkeys(warnings)),
    )


def _as_total_flux(part: LightCurve) -> LightCurve:
    """Files in different units meet as flux. Magnitudes keep one zero point among themselves, as do their nights."""
    value, error = part.value + part.baseline, part.error
    if part.kind == "mag":
        value = 10 ** (-0.4 * np.clip(part.value, -50, 50))
        error = None if error is None else value * error / MAG_PER_FLUX
    unit = part.kind if part.baseline == 0 else f"flux less {part.baseline:g}"
    segment = np.full(len(part), unit) if part.segment is None else part.segment
    return replace(part, kind="flux", value=value, error=error, baseline=0.0, segment=segment)


def _levels_differ(parts: Sequence[LightCurve]) -> bool:
    """Whether some file lies wholly beyond another, or files of many nights each have medians far apart."""
    parts = [part for part in parts if len(part) >= 20]
    if len(parts) < 2:
        return False
    low, middle, high = np.array([np.percentile(part.value, [2, 50, 98]) for part in parts]).T
    lasting = middle[[len(np.unique(part.time // 1)) >= 10 for part in parts]]  # One night may lie in eclipse.
    varies = (high - low).max()
    return bool(low.max() - high.min() > varies or (len(lasting) and np.ptp(lasting) > varies / 2))


def _segments(parts: Sequence[LightCurve]) -> np.typing.NDArray[np.str_] | None:
    """Each point's segment. Two products of one sector, such as SPOC's and QLP's, share no zero point."""
    if all(part.segment is None for part in parts):
        return None
    fluxes = list(dict.fromkeys(p.columns.get("value") for p in parts if p.segment is not None))
    labels = []
    for part in parts:
        column = part.columns.get("value")
        if part.segment is None:
            labels.append(np.full(len(part), "other"))
        elif len(fluxes) > 1 and not np.isin(part.segment[0], ("mag", "flux")):
            labels.append(np.strings.add(part.segment, f" ({column})"))
        else:
            labels.append(part.segment)
    return np.concatenate(labels)
