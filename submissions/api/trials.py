"""Classifying without an account or a token."""

import uuid
from datetime import datetime
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers, status, viewsets
from rest_framework.parsers import MultiPartParser
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse

from submissions.addresses import file_url
from submissions.api.serializers import SubmissionSerializer
from submissions.examples import EXAMPLES
from submissions.intake import OPTIONS
from submissions.models import Status, Submission
from submissions.trials import change_trial, end_trial, expiry, living_trials, start_trial


class TrialSerializer(SubmissionSerializer):
    key = serializers.UUIDField(source="trial_key", help_text="Whoever has it may read, change and delete the trial.")
    url = serializers.SerializerMethodField()
    page_url = serializers.SerializerMethodField()
    plot_url = serializers.SerializerMethodField()
    expires = serializers.SerializerMethodField()
    status = serializers.SerializerMethodField()

    class Meta(SubmissionSerializer.Meta):
        fields = [
            *("id", "key", "url", "page_url", "plot_url", "expires", "status", "error", "question", "synthetic"),
            *("period", "epoch", "used_period", "used_epoch", "period_error", "epoch_error", "suggested_period"),
            *("warnings", "prediction", "lookalikes", "readings", "light_curves", "uploads"),
        ]

    def get_url(self, trial: Submission) -> str:
        return reverse("api:trial-detail", [trial.trial_key], request=self.context["request"])

    def get_page_url(self, trial: Submission) -> str:
        return reverse("trial", [trial.trial_key], request=self.context["request"])

    def get_plot_url(self, trial: Submission) -> str:
        return str(self.context["request"].build_absolute_uri(file_url("plot-data", trial)))

    def get_expires(self, trial: Submission) -> datetime:
        return expiry(trial)

    @extend_schema_field({"type": "string", "pattern": "^(processing|needs_input|failed|answered)$"})
    def get_status(self, trial: Submission) -> str:
        return "answered" if trial.status == Status.IN_REVIEW else trial.status


class TrialSettings(serializers.Serializer[Any]):
    """Describes a request for the schema. The rules in `submissions.trials` check it."""

    period = serializers.FloatField(required=False, help_text="Days. Left empty, it is searched for.")
    epoch = serializers.FloatField(required=False, help_text="A time of primary minimum.")

    def get_fields(self) -> dict[str, Any]:
        reading = {name: serializers.CharField(required=False, help_text="How to read the file.") for name in OPTIONS}
        return super().get_fields() | reading


class NewTrialRequest(TrialSettings):
    file = serializers.ListField(child=serializers.FileField(), required=False, help_text="The files of one star.")
    pasted = serializers.CharField(required=False, help_text="Columns as text, in a file's place.")
    example = serializers.ChoiceField(list(EXAMPLES), required=False, help_text="A synthetic star, in a file's place.")


class TrialChangeRequest(TrialSettings):
    upload = serializers.IntegerField(required=False, help_text="The file that the reading options are for, or all.")


class TrialViewSet(viewsets.GenericViewSet[Submission]):
    serializer_class = TrialSerializer
    permission_classes = [AllowAny]
    parser_classes = [MultiPartParser]
    queryset = Submission.objects.none()
    lookup_field, lookup_url_kwarg = "trial_key", "key"
    lookup_value_regex = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"

    @extend_schema(request=NewTrialRequest, responses={201: TrialSerializer})
    def create(self, request: Request) -> Response:
        """Classify a star in private. Ask its `url` until `status` is no longer `processing`."""
        trial = start_trial(request.FILES.getlist("file"), request.POST)
        return Response(self.get_serializer(trial).data, status.HTTP_201_CREATED)

    def retrieve(self, request: Request, key: str) -> Response:
        """What was read, the ephemeris and the prediction. `status` is `answered` once they are up to date."""
        trials = living_trials().prefetch_related("prediction", "light_curves", "uploads")
        return Response(self.get_serializer(get_object_or_404(trials, trial_key=key)).data)

    @extend_schema(request=TrialChangeRequest)
    def partial_update(self, request: Request, key: str) -> Response:
        """Change the ephemeris or the reading. A `question` names the `upload` and the `option` that answer it."""
        return Response(self.get_serializer(change_trial(uuid.UUID(key), request.POST)).data)

    def destroy(self, request: Request, key: str) -> Response:
        """Delete it, with its files, before it expires."""
        end_trial(get_object_or_404(living_trials(), trial_key=key))
        return Response(status=status.HTTP_204_NO_CONTENT)
