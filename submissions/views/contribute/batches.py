"""Sending a batch, and following it."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.files import File
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.access import signed_in
from submissions.batch_report import count_rows, described_rows, is_busy, message
from submissions.batches import one_file, resend_batch, send_batch, visible_batches
from submissions.models import Batch, Status
from submissions.views.contribute.paging import chosen_status, page_of
from submissions.withdrawal import withdraw_batch


def _receive(request: HttpRequest, send: Callable[[File[Any]], Batch]) -> HttpResponse:
    """Through htmx, a refusal is shown beside the form, which keeps its file."""
    in_place = "HX-Request" in request.headers
    try:
        address = reverse("batch", args=[send(one_file(request.FILES)).pk])
    except ValidationError as error:
        if in_place:
            return render(request, "contribute/refusal.html", {"refusal": " ".join(error.messages)}, status=422)
        messages.error(request, " ".join(error.messages))
        address = request.path
    return HttpResponse(headers={"HX-Redirect": address}) if in_place else redirect(address)


@never_cache
def listing(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    if request.method == "POST":
        return _receive(request, lambda file: send_batch(file, by=user))
    batches, after = page_of(user.batches.all(), request)
    limits = {"rows": settings.BATCH_ROWS, "megabytes": settings.BATCH_BYTES // 10**6}
    return render(request, "contribute/batches.html", {"batches": batches, "after": after, "limits": limits})


@never_cache
def page(request: HttpRequest, pk: int) -> HttpResponse:
    user = signed_in(request)
    batch = get_object_or_404(visible_batches(user), pk=pk)
    if request.method == "POST":
        return _receive(request, lambda file: resend_batch(batch, file, by=user))
    counts, status = count_rows(batch), chosen_status(request)
    rows, after = page_of(described_rows(batch, status), request, "line")
    context = {
        "batch": batch,
        "own": batch.contributor_id == user.pk,
        "busy": is_busy(batch, counts),
        "done": batch.total - counts[Status.PROCESSING],
        "stuck": counts[Status.FAILED] + counts[Status.NEEDS_INPUT],
        "tabs": [(each, f"{counts[each]:,}") for each in Status if counts[each]],
        "status": status,
        "rows": [(row, Status(row.status), message(row, user)) for row in rows],  # type: ignore[attr-defined]
        "after": after,
    }
    return render(request, "contribute/batch.html", context)


@require_POST
def take_back(request: HttpRequest, pk: int) -> HttpResponse:
    user = signed_in(request)
    batch = get_object_or_404(visible_batches(user), pk=pk)
    withdraw_batch(batch, by=user)
    messages.success(request, f"The batch {batch} is withdrawn.")
    return redirect("batch", pk)
