"""The home page, and the page of a trial."""

import uuid
from functools import partial
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import BadRequest, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from lightcurves.limits import MAX_BYTES
from submissions.examples import EXAMPLES
from submissions.models import Status, Submission, Upload
from submissions.trials import change_trial, end_trial, expiry, first_rows, living_trials, start_trial

COLUMNS = {"time": "Time or phase", "value": "Brightness", "error": "Error", "band_column": "Column of bands"}
WORDS = {
    "kind": ("Brightness is", {"mag": "magnitudes", "flux": "flux"}),
    "axis": ("Measured against", {"time": "time", "phase": "phase"}),
}
TEXTS = {"time_system": "Time system", "band": "Name of the band"}


def _sent_work(request: HttpRequest) -> bool:
    """Only multipart forms are counted against a visitor's rate, so nothing else may set a worker going."""
    if request.method == "POST" and request.content_type != "multipart/form-data":
        raise BadRequest("Send the form as multipart/form-data.")
    return request.method == "POST"


@login_not_required
def home(request: HttpRequest) -> HttpResponse:
    errors: list[str] = []
    if _sent_work(request):
        try:
            return redirect("trial", start_trial(request.FILES.getlist("file"), request.POST).trial_key)
        except ValidationError as error:
            errors = error.messages
    context = {"errors": errors, "examples": EXAMPLES.values(), "max_bytes": MAX_BYTES}
    return render(request, "trials/home.html", context, status=422 if errors else 200)


@login_not_required
@never_cache
def trial(request: HttpRequest, key: uuid.UUID) -> HttpResponse:
    """The whole page; or for htmx, word of a change, and then the result once there is one."""
    in_place = "HX-Request" in request.headers
    if _sent_work(request):
        errors: list[str] = []
        try:
            change_trial(key, request.POST)
        except ValidationError as error:
            errors = error.messages
        if in_place:
            return render(request, "trials/progress.html", {"errors": errors}, status=422 if errors else 200)
        for message in errors:
            messages.error(request, message)
        return redirect("trial", key)
    found = get_object_or_404(living_trials(), trial_key=key)
    if in_place and found.status == Status.PROCESSING:
        return HttpResponse(status=204)
    found = get_object_or_404(living_trials().prefetch_related("uploads", "light_curves", "prediction"), pk=found.pk)
    context = {
        "trial": found,
        "busy": found.status == Status.PROCESSING,
        "expiry": expiry(found),
        "files": [_file(found, upload) for upload in found.uploads.all() if upload.kind == Upload.Kind.CURVE],
    }
    response = render(request, "trials/result.html" if in_place else "trials/trial.html", context)
    response["X-Robots-Tag"] = "noindex"
    return response


def _file(trial: Submission, upload: Upload) -> dict[str, Any]:
    """What was understood of a file, and a field to overrule each part. Without `choices`, a field takes any text."""
    read = trial.readings.get(str(upload.pk), {})
    found = read | read.get("columns", {}) | {"band_column": read.get("columns", {}).get("band")}
    found["band"] = ", ".join(read.get("bands", []))
    columns = {name: name for name in read.get("all_columns", [])}
    fields: dict[str, tuple[str, dict[str, str]]] = {
        name: (label, columns and columns | ({"none": "none"} if name in ("error", "band_column") else {}))
        for name, label in COLUMNS.items()
    }
    fields |= WORDS | {name: (label, {}) for name, label in TEXTS.items()}
    if "star" in upload.options:
        fields["star"] = ("Star or sheet", {})
    controls = []
    for name, (label, choices) in fields.items():
        given = upload.options.get(name, "")
        controls.append(
            {
                "name": name,
                "label": label,
                "given": given,
                "found": "" if given or not read else choices.get(found.get(name), found.get(name)) or "none",
                "choices": list((({given: given} if given and choices else {}) | choices).items()),
            }
        )
    current = trial.status != Status.FAILED and not trial.question  # else only an earlier reading's columns serve
    return {"upload": upload, "read": current and read, "controls": controls, "opening": partial(first_rows, upload)}


@login_not_required
@require_POST
def delete(request: HttpRequest, key: uuid.UUID) -> HttpResponse:
    end_trial(get_object_or_404(living_trials(), trial_key=key))
    messages.success(request, "The result and its files are deleted.")
    return redirect("home")


urlpatterns = [
    path("", home, name="home"),
    path("trials/<uuid:key>/", trial, name="trial"),
    path("trials/<uuid:key>/delete/", delete, name="trial-delete"),
]
