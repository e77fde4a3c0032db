"""Accepting many at once: the grid, and a batch after its sample."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from accounts.access import curators_only, signed_in
from classifier.networks.answers import NAMES
from submissions.models import Batch, Sample
from submissions.review import grid, sampling
from submissions.views.review.forms import chosen_part, ids
from submissions.views.review.waiting import described, part_query, with_thumbnails


@curators_only
@never_cache
def thumbnails(request: HttpRequest) -> HttpResponse:
    curator, chosen = signed_in(request), chosen_part(request)
    asked = request.GET.get("class", "")
    morphology = asked if asked in NAMES else ""
    if request.method == "POST":
        picked = ids(request.POST.getlist("submission"))
        reviews = grid.accept_grid(picked, by=curator)
        grid.leave_to_desk(set(ids(request.POST.getlist("shown"))) - set(picked), by=curator)
        if len(reviews) < len(picked):
            messages.warning(request, f"{len(picked) - len(reviews)} had changed meanwhile, and were left as they are.")
        query = chosen | {"class": morphology, "accepted": [review.pk for review in reviews]}
        return redirect(reverse("grid", query=query))
    held = grid.take_grid(curator, chosen, morphology)
    context: dict[str, object] = {
        "tiles": with_thumbnails(held),
        "classes": NAMES.items(),
        "morphology": held[0].morphology if held else morphology,
        "accepted": ids(request.GET.getlist("accepted")),
        "parts": described(chosen),
        "part": part_query(chosen),
    }
    return render(request, "review/grid.html", context)


@curators_only
def sample(request: HttpRequest, pk: int) -> HttpResponse:
    batch = get_object_or_404(Batch.objects.select_related("contributor"), pk=pk)
    drawn = Sample.objects.filter(batch=batch).first()
    if request.method == "POST":
        try:
            if drawn and "accept" in request.POST:
                sampling.accept_batch(drawn, by=signed_in(request))
            else:
                sampling.draw_sample(batch, by=signed_in(request))
        except ValidationError as error:
            messages.error(request, " ".join(error.messages))
        return redirect("batch-sample", pk)
    context: dict[str, object] = {
        "batch": batch,
        "sample": drawn,
        "size": sampling.SIZE,
        "allowed": sampling.FAULTS_ALLOWED,
    }
    if drawn:
        tally = sampling.tally(drawn)
        parts = {"Not as claimed": tally.faulty, "Still to check": tally.unchecked, "As claimed": tally.sound}
        drawn_in_all = sum(map(len, parts.values()))
        context |= {
            "tally": tally,
            "size": drawn_in_all,
            "rest": drawn.population - drawn_in_all,
            "members": [(title, with_thumbnails(members)) for title, members in parts.items() if members],
        }
    return render(request, "review/sample.html", context)
