"""The desk: one submission with all its evidence, decided by one key."""

from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.access import curators_only, signed_in
from submissions.models import Evidence, Morphology, Review, Status, Submission
from submissions.review import decisions, holds, queue
from submissions.review.blinding import hides_prelabel, is_held_out, shown_reasons
from submissions.views.review.forms import DecisionForm, EphemerisForm, checked, chosen_part, ids
from submissions.views.review.waiting import described

CLASS_KEYS = dict(zip(Morphology, "csdo", strict=True))
SIBLINGS = 10


def _go(request: HttpRequest, name: str, *args: int) -> HttpResponse:
    """To another of the desk's pages, in the same part of the queue."""
    return redirect(reverse(name, args=args, query=chosen_part(request)))


def _surroundings(request: HttpRequest) -> dict[str, Any]:
    curator, chosen = signed_in(request), chosen_part(request)
    last = decisions.last_review(curator)
    return {
        "chosen": chosen,
        "parts": described(chosen),
        "last": last,
        "can_undo": last and decisions.can_undo(last),
        "uncovered": last and not hides_prelabel(last.submission, curator) and last.submission.prediction,
    }


@curators_only
@never_cache
def take_next(request: HttpRequest) -> HttpResponse:
    if pk := queue.take_next(signed_in(request), chosen_part(request)):
        return _go(request, "desk-item", pk)
    return render(request, "review/desk_empty.html", _surroundings(request))


@curators_only
@never_cache
def item(request: HttpRequest, pk: int) -> HttpResponse:
    if request.method != "POST":
        return _show(request, pk)
    curator, chosen = signed_in(request), chosen_part(request)
    try:
        decisions.decide(get_object_or_404(Submission, pk=pk), by=curator, **checked(DecisionForm(request.POST)))
    except ValidationError as error:
        return _show(request, pk, error)
    following = queue.take_next(curator, chosen)
    return _go(request, "desk-item", following) if following else _go(request, "desk")


def _show(request: HttpRequest, pk: int, error: ValidationError | None = None) -> HttpResponse:
    curator = signed_in(request)
    rows = Submission.objects.select_related("star", "contributor", "batch", "prediction", "held_by").defer("search")
    submission = get_object_or_404(rows.prefetch_related("light_curves", "uploads"), pk=pk)
    # One that another curator has just decided is not offered again at once: the next key would overrule them.
    overtaken = getattr(error, "code", None) == "decided"
    held = not overtaken and queue.take_one(curator, pk)
    siblings = Submission.objects.filter(star=submission.star_id, star__isnull=False).exclude(pk=pk)
    standing = submission.label or submission.morphology
    grounds = submission.label_evidence or submission.evidence or Evidence.INSPECTED
    context = {
        "submission": submission,
        "held": held,
        "deciding": held and submission.status != Status.PROCESSING,
        "holder": holds.holder(submission),
        "hidden": hides_prelabel(submission, curator),
        "held_out": is_held_out(submission),
        "reasons": shown_reasons(submission, curator),
        "standing": standing and Morphology(standing),
        "modelled": standing and grounds == Evidence.MODELLED,
        "weaker": Evidence.values[Evidence.values.index(grounds) + 1 :],
        "classes": CLASS_KEYS.items(),
        "reviews": list(submission.reviews.select_related("curator", "undone_by").order_by("-id")),
        "siblings": siblings.defer("search").order_by("-id")[:SIBLINGS],
        "errors": error.messages if error else [],
    }
    return render(request, "review/desk.html", context | _surroundings(request), status=422 if error else 200)


@curators_only
@require_POST
def fix_ephemeris(request: HttpRequest, pk: int) -> HttpResponse:
    try:
        submission = get_object_or_404(Submission, pk=pk)
        asked = EphemerisForm({} if "search" in request.POST else request.POST)
        decisions.refold(submission, by=signed_in(request), **checked(asked))
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
    return _go(request, "desk-item", pk)


@curators_only
@require_POST
def undo_reviews(request: HttpRequest) -> HttpResponse:
    """One from the desk, which then shows it again, or a gridful."""
    reviews = list(Review.objects.filter(pk__in=ids(request.POST.getlist("review"))).select_related("submission"))
    undone = 0
    for review in reviews:
        with suppress(ValidationError, PermissionDenied):
            decisions.undo(review, by=signed_in(request))
            undone += 1
    if undone < len(reviews):
        messages.error(request, f"{len(reviews) - undone} could not be undone: someone else has taken it up since.")
    if "grid" in request.POST:
        return _go(request, "grid")
    return _go(request, "desk-item", reviews[0].submission_id) if reviews else _go(request, "desk")


@curators_only
@require_POST
def choose_blind(request: HttpRequest) -> HttpResponse:
    curator = signed_in(request)
    curator.reviews_blind = "blind" in request.POST
    curator.save(update_fields=["reviews_blind"])
    return _go(request, "desk")


@curators_only
@require_POST
def leave(request: HttpRequest) -> HttpResponse:
    holds.let_go(by=signed_in(request))
    return redirect("dashboard")
