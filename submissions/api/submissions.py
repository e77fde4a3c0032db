from dataclasses import fields
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, status, viewsets
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import signed_in
from lightcurves import ReadOptions
from submissions.api.serializers import SubmissionSerializer, UploadRequest
from submissions.claims import ClaimForm
from submissions.intake import store, submit
from submissions.models import Submission


class SubmissionViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, viewsets.GenericViewSet[Submission]):
    """Your own submissions; a curator sees everyone's."""

    serializer_class = SubmissionSerializer
    parser_classes = [MultiPartParser]
    queryset = Submission.objects.none()
    filterset_fields = ["status", "batch"]
    lookup_value_regex = r"\d{1,18}"

    def get_queryset(self) -> QuerySet[Submission]:
        visible = Submission.objects.visible_to(signed_in(self.request))
        return visible.defer("search").prefetch_related("star", "prediction", "light_curves", "uploads")

    @extend_schema(request=UploadRequest, responses={201: SubmissionSerializer})
    def create(self, request: Request) -> Response:
        """Hand in the files of one star. Your label, and photometry of your own, are shared under CC BY 4.0."""
        files, solutions = request.FILES.getlist("file"), request.FILES.getlist("solution")
        submission = ClaimForm(request.POST, has_solution=bool(solutions)).checked()
        submission.contributor = signed_in(request)
        uploads = [store(file, options=options) for file, options in zip(files, _options(request), strict=True)]
        submit(submission, uploads + [store(file, solution=True) for file in solutions])
        return Response(self.get_serializer(submission).data, status.HTTP_201_CREATED)


def _options(request: Request) -> list[dict[str, Any]]:
    """How to read each file: an option is given once for all of them, or once for each."""
    options: list[dict[str, Any]] = [{} for _ in request.FILES.getlist("file")]
    text = serializers.CharField(max_length=100, allow_blank=True)
    for option in fields(ReadOptions):
        values = request.POST.getlist(option.name)
        if len(values) not in (0, 1, len(options)):
            raise serializers.ValidationError({option.name: "Give it once, or once for each file."})
        for chosen, value in zip(options, values * len(options), strict=False):
            chosen[option.name] = text.run_validation(value)
    return options
