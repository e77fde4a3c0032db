"""The state of the queues and workers, as a page, as JSON and as Prometheus metrics."""

import os
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from django.apps import apps
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import IsAdmin, admins_only
from ebportal.commands.processes import WORKERS
from jobs.heartbeats import processes
from submissions.api.files import FileView
from submissions.models import Stage, Submission


def waiting_by_queue() -> dict[str, int]:
    """Rows, since a message says nothing about how much work there is."""
    stages = dict(Submission.with_trials.exclude(stage="").values_list("stage").annotate(Count("id")).order_by())
    return {
        "ingest": stages.get(Stage.INGEST, 0),
        "large": stages.get(Stage.INGEST_LARGE, 0),
        "predict": stages.get(Stage.PREDICT, 0),
        "train": apps.get_model("classifier.TrainingRun").objects.filter(status__in=("queued", "running")).count()
        + apps.get_model("catalogue.Release").objects.filter(status="building").count(),
    }


def state() -> dict[str, Any]:
    known = processes()
    alive = {process.kind for process in known if process.alive}
    return {
        "queues": waiting_by_queue(),
        "processes": [asdict(process) for process in known],
        "missing": [kind for kind in (*WORKERS, "beat") if kind not in alive],
    }


@admins_only
def status_page(request: HttpRequest) -> HttpResponse:
    return render(request, "status.html", state())


class StatusView(APIView):
    permission_classes = [IsAdmin]

    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request) -> Response:
        """What waits in each queue, and when each worker and the scheduler were last seen."""
        return Response(state())


class PortalCollector(Collector):
    def collect(self) -> Iterator[Metric]:
        waiting = GaugeMetricFamily("ebportal_waiting", "Rows that wait for a worker.", labels=["queue"])
        for queue, count in waiting_by_queue().items():
            waiting.add_metric([queue], count)
        alive = GaugeMetricFamily("ebportal_processes", "Background processes that are alive.", labels=["kind"])
        known = processes()
        for kind in (*WORKERS, "beat"):
            alive.add_metric([kind], sum(process.alive for process in known if process.kind == kind))
        yield from (waiting, alive)


class MetricsView(FileView):
    permission_classes = [IsAdmin]

    @extend_schema(exclude=True)
    def get(self, request: Request) -> HttpResponse:
        registry = CollectorRegistry()
        registry.register(PortalCollector())
        if "PROMETHEUS_MULTIPROC_DIR" in os.environ:  # `ebportal web` sets it, to add up its processes' requests
            MultiProcessCollector(registry)
        return HttpResponse(generate_latest(registry), CONTENT_TYPE_LATEST)
