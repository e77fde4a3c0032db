"""The pages of model versions, which are public, and of training runs, which curators follow and admins direct."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from accounts.access import admins_only, curators_only, signed_in
from classifier import charts, reporting, runs, versions
from classifier.models import OPEN, ModelVersion, Schedule, TrainingRun

ON_A_PAGE = 25
REPORT_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox"  # it is one file, with no script
)


class ScheduleForm(forms.ModelForm[Schedule]):
    # A run may move the next one on while the page is open, so a change is one from what the page showed.
    next_run = forms.DateTimeField(
        label="Next run (UTC)",
        widget=forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M"),
        show_hidden_initial=True,
    )

    class Meta:
        model = Schedule
        fields = ["enabled", "every_hours", "next_run"]


def _active() -> ModelVersion | None:
    return ModelVersion.objects.filter(active=True).defer("card", "description").first()


def _page(request: HttpRequest, listed: QuerySet[Any]) -> dict[str, Any]:
    if (after := request.GET.get("after", "")[:18]).isdecimal():
        listed = listed.filter(pk__lt=int(after))
    rows = list(listed.order_by("-pk")[: ON_A_PAGE + 1])
    return {"rows": rows[:ON_A_PAGE], "after": rows[ON_A_PAGE - 1].pk if len(rows) > ON_A_PAGE else None}


@login_not_required
@require_safe
def models(request: HttpRequest) -> HttpResponse:
    listed = ModelVersion.objects.select_related("run").defer("card", "description", "run__progress")
    context = {"active": _active(), "charts": charts.growth()}
    return render(request, "training/models.html", context | _page(request, listed))


@login_not_required
@require_safe
def model(request: HttpRequest, pk: int) -> HttpResponse:
    version = get_object_or_404(ModelVersion.objects.select_related("run"), pk=pk)
    curves = charts.learning_curves(version.description.get("history", {}))
    return render(request, "training/model.html", {"version": version, "active": _active(), "charts": curves})


@login_not_required
@require_safe
def report(request: HttpRequest, pk: int) -> HttpResponseBase:
    version = get_object_or_404(ModelVersion, pk=pk)
    if version.report and version.report.storage.exists(str(version.report)):
        if request.headers.get("HX-Request"):  # from the page that was waiting for it
            return HttpResponse(headers={"HX-Refresh": "true"})
        headers = {"Content-Security-Policy": REPORT_POLICY}
        return FileResponse(version.report.open(), content_type="text/html; charset=utf-8", headers=headers)
    if not version.available:
        raise Http404
    reporting.ask_for(version)
    return render(request, "training/report_waiting.html", {"version": version}, status=202)


@admins_only
@require_POST
def activate(request: HttpRequest, pk: int) -> HttpResponse:
    version = get_object_or_404(ModelVersion, pk=pk)
    try:
        versions.choose(version)
    except ValidationError as error:
        messages.error(request, error.messages[0])
    else:
        messages.success(request, f"Model {version.pk} is active. Waiting submissions are being pre-labelled again.")
    return redirect("models")


def _runs_page(request: HttpRequest, form: ScheduleForm) -> HttpResponse:
    context = {"form": form, "schedule": runs.schedule(), "busy": TrainingRun.objects.filter(status__in=OPEN).exists()}
    context |= _page(request, TrainingRun.objects.defer("progress"))
    return render(request, "training/runs.html", context, status=422 if form.errors else 200)


@curators_only
@require_safe
def training_runs(request: HttpRequest) -> HttpResponse:
    return _runs_page(request, ScheduleForm(instance=runs.schedule()))


@admins_only
@require_POST
def reschedule(request: HttpRequest) -> HttpResponse:
    form = ScheduleForm(request.POST, instance=runs.schedule())
    if not form.is_valid():
        return _runs_page(request, form)
    runs.reschedule(**{name: form.cleaned_data[name] for name in form.changed_data})
    messages.success(request, "The schedule is saved.")
    return redirect("training-runs")


@admins_only
@require_POST
def start_run(request: HttpRequest) -> HttpResponse:
    return redirect(runs.request_run(by=signed_in(request)))


@curators_only
@require_safe
def training_run(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(TrainingRun.objects.select_related("base", "model", "requested_by"), pk=pk)
    return render(request, "training/run.html", {"run": run, "charts": charts.learning_curves(charts.history_of(run))})


@admins_only
@require_POST
def cancel_run(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(TrainingRun, pk=pk)
    try:
        runs.cancel(run)
    except ValidationError as error:
        messages.error(request, error.messages[0])
    return redirect(run)
