"""A submission's files and images, for pages and programs alike: a session or a token opens them."""

import uuid
from collections.abc import Sequence
from typing import Any

from django.db.models import Q
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.permissions import AllowAny, BasePermission
from rest_framework.request import Request
from rest_framework.views import APIView

from accounts.models import User
from submissions.models import LightCurve, Status, Submission, Upload
from submissions.trials import living_trials

TRIAL_KEY = OpenApiParameter("key", OpenApiTypes.UUID, description="For a trial: its key.")


def readable(request: Request, pk: int) -> Submission:
    """Anyone may read what was accepted; the rest is for its contributor and the curators, or a trial's key."""
    if key := request.query_params.get("key"):
        try:
            return get_object_or_404(living_trials(), pk=pk, trial_key=uuid.UUID(key))
        except ValueError:
            raise Http404 from None
    allowed = Q(status=Status.ACCEPTED)
    if isinstance(request.user, User):
        allowed = Q() if request.user.is_curator else allowed | Q(contributor=request.user)
    return get_object_or_404(Submission.objects.filter(allowed).defer("search"), pk=pk)


class AnyAccept(DefaultContentNegotiation):
    """A file has one type, so `Accept: image/png` must not be refused for lack of a renderer."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type


class FileView(APIView):
    permission_classes: Sequence[type[BasePermission]] = [AllowAny]
    content_negotiation_class = AnyAccept


class CurveImage(FileView):
    @extend_schema(parameters=[TRIAL_KEY], responses={(200, "image/png"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int, index: int) -> HttpResponse:
        """The folded curve as the image network sees it."""
        submission = readable(request, pk)
        images = LightCurve.objects.filter(submission=submission, drawn=True)
        image = get_object_or_404(images.defer(None).only("image"), index=index).image
        # An accepted curve is not folded again, and the same look-alikes come back item after item.
        kept = "max-age=600" if submission.status == Status.ACCEPTED else "no-cache"
        return HttpResponse(bytes(image), "image/png", headers={"Cache-Control": f"private, {kept}"})


class UploadFile(FileView):
    @extend_schema(parameters=[TRIAL_KEY], responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int, upload: int) -> FileResponse:
        """The file as it was sent. It is only ever a download, so a browser never runs it."""
        found = get_object_or_404(Upload, submission=readable(request, pk), pk=upload)
        return FileResponse(
            found.file.open("rb"), as_attachment=True, filename=found.name, content_type="application/octet-stream"
        )
