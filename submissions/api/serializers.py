from dataclasses import fields
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.reverse import reverse

from lightcurves import ReadOptions
from submissions.claims import CLAIM_FIELDS
from submissions.models import LightCurve, Prediction, Submission, Upload


def _answer(answer: dict[str, Any] | None, prediction: Prediction | None) -> dict[str, Any] | None:
    return answer | {"model": prediction.model_id, "device": prediction.device} if answer and prediction else None


ANSWER_SCHEMA = {
    "type": "object",
    "nullable": True,
    "properties": {
        "morphology": {"enum": ["C", "SD", "D"]},
        "probabilities": {"type": "object", "additionalProperties": {"type": "number"}},
        "eclipsing": {"type": "number"},
        "reliable": {"type": "boolean"},
        "model": {"type": "integer"},
        "device": {"type": "string"},
    },
}


class LightCurveSerializer(serializers.ModelSerializer[LightCurve]):
    image_url = serializers.SerializerMethodField()
    prediction = serializers.SerializerMethodField()

    class Meta:
        model = LightCurve
        fields = ["index", "band", "image_url", "prediction", "summary"]

    def get_image_url(self, curve: LightCurve) -> str | None:
        place = (curve.submission_id, curve.index)
        return reverse("api:curve-image", place, request=self.context["request"]) if curve.drawn else None

    @extend_schema_field(ANSWER_SCHEMA)
    def get_prediction(self, curve: LightCurve) -> dict[str, Any] | None:
        return _answer(curve.answer, curve.submission.prediction)


class UploadSerializer(serializers.ModelSerializer[Upload]):
    url = serializers.SerializerMethodField()

    class Meta:
        model = Upload
        fields = ["id", "kind", "name", "size", "sha256", "options", "url"]

    def get_url(self, upload: Upload) -> str:
        return reverse("api:upload-file", (upload.submission_id, upload.pk), request=self.context["request"])


class SubmissionSerializer(serializers.ModelSerializer[Submission]):
    light_curves = LightCurveSerializer(many=True)
    uploads = UploadSerializer(many=True)
    prediction = serializers.SerializerMethodField()

    class Meta:
        model = Submission
        fields = [
            *("id", "created", "batch", "star", "status", "error", "question", "synthetic", "duplicate_of"),
            *CLAIM_FIELDS,
            *("used_period", "used_epoch", "period_error", "epoch_error", "suggested_period", "warnings"),
            *("label", "label_evidence", "prediction", "lookalikes", "light_curves", "uploads"),
        ]

    @extend_schema_field(ANSWER_SCHEMA)
    def get_prediction(self, submission: Submission) -> dict[str, Any] | None:
        return _answer(submission.prediction.answer if submission.prediction else None, submission.prediction)


class UploadRequest(serializers.ModelSerializer[Submission]):
    """Describes an upload for the schema. `ClaimForm` checks it."""

    file = serializers.ListField(child=serializers.FileField())
    solution = serializers.ListField(child=serializers.FileField(), required=False)

    class Meta:
        model = Submission
        fields = ["file", "solution", *CLAIM_FIELDS]

    def get_fields(self) -> dict[str, Any]:
        reading = {option.name: serializers.CharField(required=False) for option in fields(ReadOptions)}
        return reading | super().get_fields()
