"""The curators' first page."""

from datetime import date, datetime, timedelta
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.timesince import timesince

from accounts.access import curators_only, signed_in
from submissions.models import Morphology, Reason
from submissions.review.figures import figures, shown_to
from submissions.views.review.waiting import still_counting

WIDTH, HEIGHT = 480, 150  # of the growth chart's plotting area


@curators_only
def dashboard(request: HttpRequest) -> HttpResponse:
    stored = figures()
    if still_counting(request, stored):
        return HttpResponse(status=204)
    context: dict[str, Any] = {"stored": stored}
    if values := shown_to(signed_in(request), stored.values):
        queue, agreement = values["queue"], values["agreement"]
        context |= values | {
            "oldest": queue["oldest"] and timesince(datetime.fromisoformat(queue["oldest"]), depth=1),
            "reasons": [(reason, queue["reasons"][reason]) for reason in Reason if reason in queue["reasons"]],
            "classes": [(name, values["classes"][name]) for name in Morphology],
            "agreed": agreement["compared"] and agreement["agreed"] / agreement["compared"],
            "matrix": [
                (claim, [(prelabel, agreement["by_claim"][claim][prelabel]) for prelabel in Morphology])
                for claim in Morphology
            ],
            "growth": values["growth"] and _chart(values["growth"]),
        }
    return render(request, "review/dashboard.html", context)


def _chart(growth: list[tuple[str, int]]) -> dict[str, Any]:
    """A line that steps up on each day with acceptances, from the day before the first until today's end."""
    totals = [(date.fromisoformat(day), total) for day, total in growth]
    first, last, most = totals[0][0] - timedelta(days=1), timezone.localdate(), totals[-1][1]
    days = (last - first).days + 1
    steps = "".join(
        f"H{WIDTH * (day - first).days / days:.1f}V{HEIGHT * (1 - total / most):.1f}" for day, total in totals
    )
    return {"path": f"M0,{HEIGHT}{steps}H{WIDTH}", "first": first, "last": last, "most": most}
