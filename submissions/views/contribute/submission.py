"""A submission's own page."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models import prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.access import signed_in
from submissions.announcements import comment_for_contributor
from submissions.claims import explain
from submissions.familiar import own_others, remarks
from submissions.intake import checked_option
from submissions.mending import MENDABLE, mend
from submissions.models import Submission
from submissions.review.blinding import hides_prelabel
from submissions.withdrawal import withdraw


@never_cache
def page(request: HttpRequest, pk: int) -> HttpResponse:
    """The page asks again with the state that it has `seen`, and gets nothing until that changes.

    A POST answers the open question, or changes the ephemeris.
    """
    user, refusal = signed_in(request), ""
    submission = get_object_or_404(Submission.objects.visible_to(user).defer("search"), pk=pk)
    state = f"{submission.status}-{submission.prediction_id}-{submission.review_id}"
    if request.method == "POST":
        ephemeris = {name: request.POST[name] for name in ("period", "epoch") if name in request.POST}
        try:
            mend(submission, by=user, claim=ephemeris, answer=checked_option("answer", request.POST.get("answer", "")))
            return redirect("submission", pk)
        except ValidationError as error:
            refusal = explain(error)
    elif "HX-Request" in request.headers and request.GET.get("seen") == state:
        return HttpResponse(status=204)
    prefetch_related_objects([submission], "uploads", "light_curves")
    own = submission.contributor_id == user.pk
    context = {
        "submission": submission,
        "state": state,
        "refusal": refusal,
        "own": own,
        "mendable": own and submission.status in MENDABLE,
        "hidden": hides_prelabel(submission, user),
        "comment": comment_for_contributor(submission),
        "remarks": remarks(submission, user),
        "others": own_others(submission) if own else [],
    }
    template = "contribute/state.html" if "HX-Request" in request.headers else "contribute/submission.html"
    return render(request, template, context, status=422 if refusal else 200)


@require_POST
def take_back(request: HttpRequest, pk: int) -> HttpResponse:
    user = signed_in(request)
    submission = get_object_or_404(Submission.objects.visible_to(user), pk=pk)
    withdraw(submission, by=user)
    messages.success(request, f"{submission} is withdrawn.")
    return redirect("submission", pk)
