from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status, viewsets
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse

from accounts.access import IsAdmin, signed_in
from catalogue.models import Release, ReleaseStatus
from catalogue.releases.download import download
from catalogue.releases.freezing import freeze, visible_releases
from submissions.api.files import FileView


class ReleaseSerializer(serializers.ModelSerializer[Release]):
    download_url = serializers.SerializerMethodField()

    class Meta:
        model = Release
        fields = [
            *("id", "number", "created", "status", "error", "submissions", "written"),
            *("download_url", "size", "sha256", "citation", "summary"),
        ]

    def get_download_url(self, release: Release) -> str | None:
        published = release.status == ReleaseStatus.PUBLISHED
        return reverse("api:release-zip", [release.pk], request=self.context["request"]) if published else None


class ReleaseViewSet(viewsets.ReadOnlyModelViewSet[Release]):
    """Frozen, citable copies of the curated set. Only an admin sees one that is being built, or has failed."""

    serializer_class = ReleaseSerializer
    lookup_value_regex = r"\d{1,18}"

    def get_permissions(self) -> list[Any]:
        return [IsAdmin() if self.action == "create" else AllowAny()]

    def get_queryset(self) -> QuerySet[Release]:
        return visible_releases(self.request.user)

    @extend_schema(request=None, responses={201: ReleaseSerializer})
    def create(self, request: Request) -> Response:
        """Freeze the curated set as the next release. A worker builds it."""
        return Response(self.get_serializer(freeze(by=signed_in(request))).data, status.HTTP_201_CREATED)


class ReleaseZip(FileView):
    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int) -> FileResponse:
        """The release itself."""
        return download(get_object_or_404(Release, pk=pk, status=ReleaseStatus.PUBLISHED))
