from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, status, viewsets
from rest_framework.decorators import action
from rest_framework.parsers import FormParser, JSONParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import signed_in
from submissions.api.mending import FileChanges, MendRequest
from submissions.api.serializers import SubmissionSerializer, UploadRequest
from submissions.claims import CLAIM_FIELDS, ClaimForm
from submissions.intake import stored, submit
from submissions.mending import mend
from submissions.models import Submission
from submissions.withdrawal import withdraw


class SubmissionViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, viewsets.GenericViewSet[Submission]):
    """Your own submissions; a curator sees everyone's."""

    serializer_class = SubmissionSerializer
    parser_classes = [MultiPartParser, FormParser, JSONParser]
    queryset = Submission.objects.none()
    filterset_fields = ["status", "batch"]
    lookup_value_regex = r"\d{1,18}"

    def get_queryset(self) -> QuerySet[Submission]:
        visible = Submission.objects.visible_to(signed_in(self.request))
        related = ("star", "prediction", "review", "duplicate_of", "light_curves", "uploads")
        return visible.defer("search").prefetch_related(*related)

    @extend_schema(request=UploadRequest, responses={201: SubmissionSerializer})
    def create(self, request: Request) -> Response:
        """Hand in the files of one star. Your label, and photometry of your own, are shared under CC BY 4.0."""
        files, solutions = request.FILES.getlist("file"), request.FILES.getlist("solution")
        submission = ClaimForm(request.POST, has_solution=bool(solutions)).checked()
        submission.contributor = signed_in(request)
        with stored(files, solutions, request.POST) as uploads:
            submit(submission, uploads)
        return Response(self.get_serializer(submission).data, status.HTTP_201_CREATED)

    @extend_schema(request=MendRequest)
    def partial_update(self, request: Request, pk: str) -> Response:
        """Mend an undecided submission of your own, and have it read again. An empty value clears a field."""
        submission = self.get_object()
        changes = FileChanges(data=request.data)
        changes.is_valid(raise_exception=True)
        sent: Any = request.data
        claim = {name: sent[name] for name in CLAIM_FIELDS if name in sent}
        with stored(request.FILES.getlist("file"), request.FILES.getlist("solution"), request.POST) as uploads:
            mend(submission, by=signed_in(request), claim=claim, add=uploads, **changes.validated_data)
        return Response(self.get_serializer(self.get_object()).data)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def withdraw(self, request: Request, pk: str) -> Response:
        """Take a submission out of the queue, the catalogue and future training. Published releases keep it."""
        withdraw(self.get_object(), by=signed_in(request))
        return Response(self.get_serializer(self.get_object()).data)
