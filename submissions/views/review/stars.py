"""Disputed stars, and one star's page for settling and merging."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.access import curators_only, signed_in
from submissions.models import Star, Status, Submission
from submissions.review import disputes, merging
from submissions.review.queue import PAGE
from submissions.stars import current
from submissions.views.review.forms import MergeForm, SettlementForm, checked, chosen_part
from submissions.views.review.waiting import with_thumbnails


@curators_only
def dispute_list(request: HttpRequest) -> HttpResponse:
    accepted = Submission.objects.filter(status=Status.ACCEPTED).defer("search").order_by("id")
    rows = disputes.disputed().filter(pk__gt=chosen_part(request).get("after", 0)).order_by("id")
    stars = list(rows.prefetch_related(Prefetch("submissions", accepted, to_attr="accepted"))[: PAGE + 1])
    after = stars[PAGE - 1].pk if len(stars) > PAGE else None
    return render(request, "review/disputes.html", {"stars": stars[:PAGE], "after": after})


@curators_only
def star_page(request: HttpRequest, pk: int) -> HttpResponse:
    star, curator = get_object_or_404(Star, pk=pk), signed_in(request)
    if star.merged_into:
        return redirect("curate-star", current(star).pk)
    settlement = SettlementForm(request.POST if "settle" in request.POST else None)
    try:
        if settlement.is_valid():
            disputes.settle(star, by=curator, **settlement.cleaned_data)
            messages.success(request, f"{star} is settled as {star.get_morphology_display()}.")
            return redirect("curate-star", pk)
        if "source" in request.POST:
            asked = checked(MergeForm(request.POST))
            source = get_object_or_404(Star, pk=asked["source"])
            merging.merge(source, into=star, by=curator, reason=asked["reason"])
            messages.success(request, f"{source} is now part of {star}.")
            return redirect("curate-star", pk)
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
    search = request.GET.get("search", "")
    submissions = star.submissions.select_related("contributor").defer("search").order_by("status", "id")
    context = {
        "star": star,
        "submissions": with_thumbnails(submissions[:PAGE]),
        "settlement": settlement,
        "search": search,
        "candidates": [(other, merging.arcseconds_apart(star, other)) for other in merging.candidates(star, search)],
        "merges": star.merges.select_related("source", "curator").order_by("-id"),
    }
    return render(request, "review/star.html", context, status=422 if request.method == "POST" else 200)
