"""Models, training runs and their schedule in the REST API."""

from typing import Any

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers, status, viewsets
from rest_framework.decorators import action
from rest_framework.exceptions import NotFound
from rest_framework.permissions import AllowAny, BasePermission
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse

from accounts.access import IsAdmin, IsCurator, signed_in
from classifier import runs, versions
from classifier.models import ModelVersion, Schedule, TrainingRun

ID = r"\d{1,18}"


class ModelVersionSerializer(serializers.ModelSerializer[ModelVersion]):
    download_url = serializers.SerializerMethodField(help_text="The model's folder as a zip; null once it is pruned.")
    data_url = serializers.SerializerMethodField(help_text="The curves and labels of the run that made it.")
    report_url = serializers.SerializerMethodField(help_text="Its evaluation as a page; 202 while that is being made.")
    verdict = serializers.JSONField(source="run.verdict", read_only=True, allow_null=True)
    stars = serializers.JSONField(source="run.data", read_only=True, allow_null=True)

    class Meta:
        model = ModelVersion
        fields = ["id", "created", "parent", "active", "activated", "metrics", "verdict", "stars", "sha256"]
        fields += ["download_url", "data_url", "report_url"]

    def get_download_url(self, version: ModelVersion) -> str | None:
        return self._url("download", version) if version.available else None

    def get_data_url(self, version: ModelVersion) -> str | None:
        return self._url("data", version) if hasattr(version, "run") else None

    def get_report_url(self, version: ModelVersion) -> str | None:
        url = reverse("model-report", [version.pk], request=self.context["request"])
        return url if version.available or version.report else None

    def _url(self, name: str, version: ModelVersion) -> str:
        return reverse(f"api:model-{name}", [version.pk], request=self.context["request"])


class ModelDetailSerializer(ModelVersionSerializer):
    class Meta(ModelVersionSerializer.Meta):
        fields = [*ModelVersionSerializer.Meta.fields, "card", "description"]


class ModelViewSet(viewsets.ReadOnlyModelViewSet[ModelVersion]):
    """Every version of the model. They are public."""

    permission_classes = [AllowAny]
    queryset = ModelVersion.objects.select_related("run").defer("card", "description", "run__progress")
    lookup_value_regex = ID

    def get_serializer_class(self) -> type[ModelVersionSerializer]:
        return ModelVersionSerializer if self.action == "list" else ModelDetailSerializer

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """`Accept: application/zip` must not be refused for lack of a renderer."""
        return super().perform_content_negotiation(request, force=True)

    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    @action(detail=True)
    def download(self, request: Request, pk: str) -> FileResponse:
        """The model's folder. Unpack it and name it to `ebportal classify --model`."""
        version = self.get_object()
        if not version.archive:
            raise NotFound("This model's file is no longer kept.")
        try:
            return FileResponse(
                versions.packed(version), as_attachment=True, filename=f"ebportal-model-{version.pk}.zip"
            )
        except versions.DamagedModel as error:
            raise NotFound(str(error)) from error

    @extend_schema(responses={(200, "application/gzip"): OpenApiTypes.BINARY})
    @action(detail=True)
    def data(self, request: Request, pk: str) -> FileResponse:
        """A line of JSON for each curve in the snapshot that it was made from, gzipped."""
        run = generics.get_object_or_404(TrainingRun, model=pk)
        try:
            return FileResponse(run.manifest.open(), as_attachment=True, filename=f"ebportal-model-{pk}-data.jsonl.gz")
        except FileNotFoundError as error:
            raise NotFound("The file is missing from the file store.") from error

    @extend_schema(request=None)
    @action(detail=True, methods=["post"], permission_classes=[IsAdmin])
    def activate(self, request: Request, pk: str) -> Response:
        """Make this version the active one, whatever its verdict. To roll back, activate an earlier one."""
        version = self.get_object()
        versions.choose(version)
        return Response(self.get_serializer(version).data)


class CuratorsReadAdminsWrite(BasePermission):
    message = "Curators may follow training, and only admins may direct it."

    def has_permission(self, request: Request, view: Any) -> bool:
        return (IsCurator() if request.method in ("GET", "HEAD") else IsAdmin()).has_permission(request, view)


class TrainingRunSerializer(serializers.ModelSerializer[TrainingRun]):
    class Meta:
        model = TrainingRun
        fields = ["id", "status", "model", "promoted", "message", "base", "verdict", "progress", "sha256"]
        fields += ["scheduled", "cancelling", "created", "started", "ended"]
        read_only_fields = fields


class TrainingRunViewSet(viewsets.ReadOnlyModelViewSet[TrainingRun]):
    """Retraining on the curated set."""

    permission_classes = [CuratorsReadAdminsWrite]
    serializer_class = TrainingRunSerializer
    queryset = TrainingRun.objects.all()
    lookup_value_regex = ID

    @extend_schema(request=None, responses={201: TrainingRunSerializer})
    def create(self, request: Request) -> Response:
        """Start a run, after the one in progress. If one is queued already, that one is the answer."""
        return Response(self.get_serializer(runs.request_run(by=signed_in(request))).data, status.HTTP_201_CREATED)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, pk: str) -> Response:
        """Call it off. A running one takes a few seconds to stop."""
        run = self.get_object()
        runs.cancel(run)
        return Response(self.get_serializer(run).data)


class ScheduleSerializer(serializers.ModelSerializer[Schedule]):
    class Meta:
        model = Schedule
        fields = ["enabled", "every_hours", "next_run"]

    def update(self, instance: Schedule, validated_data: dict[str, Any]) -> Schedule:
        return runs.reschedule(**validated_data)


class ScheduleView(generics.RetrieveUpdateAPIView[Schedule]):
    """When the portal retrains by itself."""

    permission_classes = [CuratorsReadAdminsWrite]
    serializer_class = ScheduleSerializer
    http_method_names = ["get", "head", "patch"]

    def get_object(self) -> Schedule:
        return runs.schedule()
