"""Batches: a zip with a manifest."""

from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse, HttpResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins, serializers, status, viewsets
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse

from accounts.access import signed_in
from submissions.api.files import AnyAccept
from submissions.api.paging import KeysFirst
from submissions.batch_report import count_rows, described_rows, manifest_template, message, report_lines
from submissions.batches import one_file, resend_batch, send_batch, visible_batches
from submissions.models import Batch, BatchRow, Status
from submissions.withdrawal import withdraw_batch

AS_MANIFEST = {
    "Content-Type": "text/csv; charset=utf-8",
    "Content-Disposition": content_disposition_header(True, "manifest.csv"),
}
CSV = {(200, "text/csv"): OpenApiTypes.STR}


class BatchSummarySerializer(serializers.ModelSerializer[Batch]):
    report_url = serializers.SerializerMethodField()

    class Meta:
        model = Batch
        fields = ["id", "created", "name", "size", "state", "error", "total", "report_url"]

    def get_report_url(self, batch: Batch) -> str:
        return reverse("api:batch-report", [batch.pk], request=self.context["request"])


class BatchSerializer(BatchSummarySerializer):
    counts = serializers.SerializerMethodField(help_text="The manifest's rows by status; they add up to `total`.")

    class Meta(BatchSummarySerializer.Meta):
        fields = [*BatchSummarySerializer.Meta.fields, "counts"]

    def get_counts(self, batch: Batch) -> dict[str, int]:
        return count_rows(batch)


class BatchRowSerializer(serializers.ModelSerializer[BatchRow]):
    status = serializers.ChoiceField(Status.choices)
    message = serializers.SerializerMethodField()

    class Meta:
        model = BatchRow
        fields = ["line", "status", "message", "submission", "cells"]

    def get_message(self, row: BatchRow) -> str:
        return message(row, signed_in(self.context["request"]))


class ArchiveRequest(serializers.Serializer[None]):
    file = serializers.FileField(
        help_text="A zip of manifest.csv and the files that it names; for `resend`, the CSV will do."
    )


class ByLine(KeysFirst):
    ordering = "line"
    page_size = 200


class BatchViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, viewsets.GenericViewSet[Batch]):
    """Your own batches; a curator sees everyone's."""

    parser_classes = [MultiPartParser]
    content_negotiation_class = AnyAccept
    queryset = Batch.objects.none()
    lookup_value_regex = r"\d{1,18}"

    def get_queryset(self) -> QuerySet[Batch]:
        return visible_batches(signed_in(self.request))

    def get_serializer_class(self) -> type[serializers.BaseSerializer[Any]]:
        return BatchSummarySerializer if self.action == "list" else BatchSerializer

    @extend_schema(request=ArchiveRequest, responses={201: BatchSerializer})
    def create(self, request: Request) -> Response:
        """Hand in many stars. Your labels, and photometry of your own, are shared under CC BY 4.0."""
        batch = send_batch(one_file(request.FILES), by=signed_in(request))
        return Response(self.get_serializer(batch).data, status.HTTP_201_CREATED)

    @extend_schema(request=ArchiveRequest, responses={201: BatchSerializer})
    @action(detail=True, methods=["post"])
    def resend(self, request: Request, pk: str) -> Response:
        """Send the mended report by itself, for the files of this batch. It makes a new batch, and doubles nothing."""
        batch = resend_batch(self.get_object(), one_file(request.FILES), by=signed_in(request))
        return Response(self.get_serializer(batch).data, status.HTTP_201_CREATED)

    @extend_schema(parameters=[OpenApiParameter("status", enum=Status.values)], responses=BatchRowSerializer(many=True))
    @action(detail=True, pagination_class=ByLine)
    def rows(self, request: Request, pk: str) -> Response:
        """What became of each row of the manifest."""
        wanted = serializers.ChoiceField(Status.choices, allow_blank=True).run_validation(request.GET.get("status", ""))
        rows: Any = described_rows(self.get_object(), wanted)
        page: Any = self.paginate_queryset(rows)
        return self.get_paginated_response(BatchRowSerializer(page, many=True, context={"request": request}).data)

    @extend_schema(responses=CSV)
    @action(detail=True)
    def report(self, request: Request, pk: str) -> StreamingHttpResponse:
        """The manifest with each row's fate. Mend it and send it again: rows that were taken are not doubled."""
        return StreamingHttpResponse(report_lines(self.get_object(), signed_in(request)), headers=AS_MANIFEST)

    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    @action(detail=True)
    def archive(self, request: Request, pk: str) -> FileResponse:
        """The zip as it was sent."""
        batch = self.get_object()
        return FileResponse(
            batch.file.open("rb"), as_attachment=True, filename=batch.name, content_type="application/octet-stream"
        )

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def withdraw(self, request: Request, pk: str) -> Response:
        """Withdraw every submission that the batch made. Published releases keep theirs."""
        batch = self.get_object()
        withdraw_batch(batch, by=signed_in(request))
        return Response(self.get_serializer(batch).data)

    @extend_schema(responses=CSV)
    @action(detail=False, permission_classes=[AllowAny])
    def template(self, request: Request) -> HttpResponse:
        """A manifest to fill in."""
        return HttpResponse(manifest_template(), headers=AS_MANIFEST)
