"""The queue as a list, and in groups."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any
from urllib.parse import urlencode

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.access import curators_only, signed_in
from accounts.models import User
from submissions.models import Batch, Figures, LightCurve, Reason, Submission
from submissions.review import holds, queue
from submissions.review.blinding import hides_prelabel, shown_reasons
from submissions.review.figures import figures
from submissions.views.review.forms import chosen_part

GROUPED_BY = ("batch", "reference", "contributor")


def described(chosen: Mapping[str, Any]) -> dict[str, str]:
    """The name of each thing that the queue is narrowed to."""
    names = {}
    for field in ("batch", "sample"):
        if field in chosen:
            names[field] = str(Batch.objects.filter(pk=chosen[field]).first() or chosen[field])
    if "contributor" in chosen:
        contributor = User.objects.filter(pk=chosen["contributor"]).first()
        names["contributor"] = contributor.credit if contributor else str(chosen["contributor"])
    if "reference" in chosen:
        names["reference"] = chosen["reference"]
    if "reason" in chosen:
        names["reason"] = str(Reason(chosen["reason"]).label)
    return names


def with_thumbnails(rows: Iterable[Submission]) -> list[tuple[Submission, int | None]]:
    """Each submission with the index of its first curve that has an image."""
    submissions = list(rows)
    drawn = LightCurve.objects.filter(submission__in=submissions, drawn=True).order_by("-index")
    first = dict(drawn.values_list("submission", "index"))
    return [(submission, first.get(submission.pk)) for submission in submissions]


def still_counting(request: HttpRequest, stored: Figures) -> bool:
    """Whether a page asks for new figures too soon. Sending the old ones would only take its focus away."""
    return stored.stale and "HX-Request" in request.headers


def part_query(chosen: Mapping[str, Any]) -> str:
    return urlencode({name: value for name, value in chosen.items() if name != "after"})


@curators_only
def listing(request: HttpRequest) -> HttpResponse:
    curator, chosen = signed_in(request), chosen_part(request)
    rows, after = queue.page(curator, chosen)
    known, names = figures().values.get("queue", {}).get("groups", {}), described(chosen)
    options = {field: {group["key"]: group["name"] for group in known.get(field, [])} for field in GROUPED_BY}
    if not curator.reviews_blind and "second_look" not in chosen:
        options["reason"] = dict(Reason.choices)
    filters = [
        (field, chosen.get(field), (choices | ({chosen[field]: names[field]} if field in chosen else {})).items())
        for field, choices in options.items()
    ]
    entries = [
        {
            "submission": submission,
            "thumbnail": thumbnail,
            "reasons": shown_reasons(submission, curator),
            "prediction": None if hides_prelabel(submission, curator) else submission.prediction,
            "holder": holds.holder(submission),
        }
        for submission, thumbnail in with_thumbnails(rows)
    ]
    context = {"entries": entries, "after": after, "chosen": chosen, "filters": filters, "part": part_query(chosen)}
    return render(request, "review/queue.html", context)


@curators_only
def groups(request: HttpRequest, field: str) -> HttpResponse:
    if field not in GROUPED_BY:
        raise Http404
    stored = figures()
    if still_counting(request, stored):
        return HttpResponse(status=204)
    rows = [
        group | {"part": urlencode({field: group["key"]}), "oldest": datetime.fromisoformat(group["oldest"])}
        for group in stored.values.get("queue", {}).get("groups", {}).get(field, [])
    ]
    return render(request, "review/groups.html", {"field": field, "groups": rows, "stored": stored})
