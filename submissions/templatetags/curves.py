"""The parts of a page that show a submission. The trial, the review desk and a star's page are made of them."""

import math
from collections.abc import Iterable
from typing import Any

from django import template

from classifier.networks.answers import CLASSES, NAMES, ranked
from lightcurves.ephemeris import centred
from submissions.addresses import file_url
from submissions.downloads import AT_ONCE_POINTS
from submissions.models import LightCurve, Star, Submission

register = template.Library()
register.simple_tag(file_url)

Context = dict[str, Any]
RUNNERS_UP = 4


@register.filter
def percent(share: float) -> str:
    """Never 100% or 0% for what is only nearly so."""
    return ">99%" if 0.995 <= share < 1 else "<1%" if 0 < share < 0.005 else f"{share:.0%}"


@register.filter
def hundredths(share: float) -> str:
    return f"{100 * share:.1f}%" if abs(share) >= 0.01 else f"{100 * share:.2g}%"


@register.filter
def class_name(morphology: str) -> str:
    return NAMES.get(morphology, morphology)


@register.filter
def measured(value: float, error: float | None = None) -> str:
    """Days, to the second figure of their error."""
    if not error or not math.isfinite(error):
        return f"{value:.8g}" if abs(value) < 1000 else f"{value:.5f}"
    decimals = min(max(1 - math.floor(math.log10(error)), 0), 10)
    return f"{value:.{decimals}f} ± {error:.{decimals}f}"


def _with_points(submission: Submission) -> list[LightCurve]:
    return [curve for curve in submission.light_curves.all() if "points" in curve.summary]


def _folded(submission: Submission) -> list[LightCurve]:
    return [curve for curve in submission.light_curves.all() if curve.summary.get("quality")]


@register.inclusion_tag("curves/plots.html")
def plots(submission: Submission, compact: bool = False) -> Context:
    curves = _with_points(submission)
    return {
        "submission": submission,
        "curves": curves,
        "searched": any(curve.summary.get("period_candidates") for curve in curves),
        "pictures": [curve for curve in submission.light_curves.all() if curve.drawn and curve not in curves],
        "compact": compact,
    }


@register.inclusion_tag("curves/ephemeris_fields.html")
def ephemeris_fields(submission: Submission, keys: bool = False) -> Context:
    curves = _with_points(submission)
    used = submission.used_period
    offered = [submission.suggested_period, *(curves[0].summary.get("period_candidates", []) if curves else [])]
    others: list[float] = []
    for period in filter(None, offered):
        if not any(math.isclose(period, other, rel_tol=1e-4) for other in [used or 0, *others]):
            others.append(period)
    return {
        "submission": submission,
        "timed": all(curve.summary["axis"] == "time" for curve in curves),
        "period": submission.period if submission.period is not None else used and f"{used:.10g}",
        "others": others[:RUNNERS_UP],
        "keys": keys,
    }


@register.inclusion_tag("curves/warnings.html")
def warnings(submission: Submission) -> Context:
    """Each warning once, with its bands named unless it holds for all."""
    curves = list(submission.light_curves.all())
    bands: dict[str, list[str]] = {notice["message"]: [] for notice in submission.warnings}
    for curve in curves:
        for notice in curve.summary.get("warnings", []):
            bands.setdefault(notice["message"], []).append(str(curve))
    return {"warnings": [(message, names if len(names) < len(curves) else []) for message, names in bands.items()]}


@register.inclusion_tag("curves/quality.html")
def quality(submission: Submission, compact: bool = False) -> Context:
    """A column for each band, or a row for each if it is to be `compact`."""
    curves = [(curve.band or "unnamed", _measures(curve.summary["quality"])) for curve in _folded(submission)]
    measures = {name: [each[name] for _, each in curves] for _, first in curves[:1] for name in first}
    return {"submission": submission, "curves": curves, "measures": measures, "compact": compact}


def _measures(quality: dict[str, Any]) -> dict[str, str]:
    seen = quality["secondary_seen"]
    return {
        "Points folded": f"{quality['points']:,}",
        "Outliers left out": f"{quality['outliers']:,}",
        "Orbit covered": percent(quality["coverage"]),
        "Scatter": hundredths(quality["scatter"]),
        "Primary depth": hundredths(quality["primary_depth"]),
        "Secondary depth": hundredths(quality["secondary_depth"]) if seen else "not seen",
        "Secondary at phase": f"{quality['secondary_phase']:.3f}" if seen else "–",
        "Max I − max II": hundredths(quality["maxima_difference"]),
    }


@register.inclusion_tag("curves/reading.html")
def reading(submission: Submission) -> Context:
    return {"curves": _with_points(submission)}


@register.inclusion_tag("curves/downloads.html")
def downloads(submission: Submission) -> Context:
    uploads = submission.uploads.all()
    return {"submission": submission, "curves": _folded(submission), "uploads": uploads, "at_once": AT_ONCE_POINTS}


@register.inclusion_tag("curves/lookalikes.html")
def lookalikes(submission: Submission) -> Context:
    """A star may have left the catalogue since the worker chose it."""
    stars = Star.objects.filter(public=True, cover__isnull=False).in_bulk(submission.lookalikes)
    drawn = LightCurve.objects.filter(submission__in=[star.cover_id for star in stars.values()], drawn=True)
    first = dict[int | None, int](drawn.order_by("-index").values_list("submission", "index") if stars else ())
    return {"stars": [(stars[pk], first.get(stars[pk].cover_id)) for pk in submission.lookalikes if pk in stars]}


@register.inclusion_tag("curves/prediction.html")
def prediction(submission: Submission, compact: bool = False) -> Context:
    """If `compact`, without the advice to modellers and the similar stars."""
    if not submission.prediction:
        return {}
    answer, curves = submission.prediction.answer, _folded(submission)
    voices = [(f"{name.capitalize()} network", each) for name, each in answer["networks"].items()]
    if len(submission.prediction.bands) > 1:
        answers = ((curve, curve.answer) for curve in submission.light_curves.all())
        voices += [(str(curve), band["probabilities"]) for curve, band in answers if band]
    told = {notice["message"] for curve in curves for notice in curve.summary["warnings"]}
    return {
        "submission": submission,
        "compact": compact,
        "answer": answer,
        "confidence": answer["probabilities"][answer["morphology"]],
        "probabilities": [(name, answer["probabilities"][name]) for name in CLASSES],
        "doubts": [notice for notice in answer["warnings"] if not answer["reliable"] or notice["message"] not in told],
        "voices": [(name, ranked(each)[0], [(key, each[key]) for key in CLASSES]) for name, each in voices],
        "networks_disagree": len({ranked(each)[0] for each in answer["networks"].values()}) > 1,
        "importance": _importance(answer["importance"], curves) if curves and any(answer["importance"]) else None,
    }


def _importance(weights: list[float], curves: Iterable[LightCurve]) -> Context:
    """Bars over phase 0.25 to 1.25, for a chart 300 wide and 50 high, and the share that each eclipse has of them."""
    shape = max((curve.summary["quality"] for curve in curves), key=lambda each: (each["usable"], each["points"]))
    width, shares, bars = 1 / len(weights), {"primary": 0.0, "secondary": 0.0, "outside": 0.0}, []
    for place, weight in enumerate(weights):
        phase, part = (place + 0.5) * width, "outside"
        if abs(centred(phase)) <= (shape["primary_width"] + width) / 2:
            part = "primary"
        elif abs(centred(phase - shape["secondary_phase"])) <= (shape["secondary_width"] + width) / 2:
            part = "secondary"
        shares[part] += weight
        height = 1 + 49 * weight / max(weights)
        bars.append({"x": 300 * ((place * width - 0.25) % 1), "y": 50 - height, "height": height})
    return {"bars": bars, "width": 300 * width * 0.85, **shares}
