from dataclasses import fields
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from lightcurves import ReadOptions
from submissions.addresses import file_url
from submissions.announcements import comment_for_contributor
from submissions.claims import CLAIM_FIELDS
from submissions.downloads import FORMS
from submissions.familiar import remarks, visible_copy
from submissions.models import LightCurve, Prediction, Submission, Upload
from submissions.review.blinding import hides_prelabel


def _url(serializer: serializers.BaseSerializer[Any], name: str, submission: Submission, *place: int | str) -> str:
    return str(serializer.context["request"].build_absolute_uri(file_url(name, submission, *place)))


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
    downloads = serializers.SerializerMethodField()
    prediction = serializers.SerializerMethodField()

    class Meta:
        model = LightCurve
        fields = ["index", "band", "image_url", "downloads", "prediction", "summary"]

    def get_image_url(self, curve: LightCurve) -> str | None:
        return _url(self, "curve-image", curve.submission, curve.index) if curve.drawn else None

    def get_downloads(self, curve: LightCurve) -> dict[str, str]:
        forms = FORMS if curve.summary.get("quality") else {}
        # Reversing an address for each form would take a third of a list's time.
        before, _, after = _url(self, "curve-download", curve.submission, curve.index, "FORM").rpartition("FORM")
        return {form: f"{before}{form}{after}" for form in forms}

    @extend_schema_field(ANSWER_SCHEMA)
    def get_prediction(self, curve: LightCurve) -> dict[str, Any] | None:
        return _answer(curve.answer, curve.submission.prediction)


class UploadSerializer(serializers.ModelSerializer[Upload]):
    url = serializers.SerializerMethodField()

    class Meta:
        model = Upload
        fields = ["id", "kind", "name", "size", "sha256", "options", "url"]

    def get_url(self, upload: Upload) -> str:
        return _url(self, "upload-file", upload.submission, upload.pk)


class SubmissionSerializer(serializers.ModelSerializer[Submission]):
    light_curves = LightCurveSerializer(many=True)
    uploads = UploadSerializer(many=True)
    prediction = serializers.SerializerMethodField()
    duplicate_of = serializers.SerializerMethodField(help_text="An earlier submission of the same file.")
    remarks = serializers.SerializerMethodField(help_text="In words: that the file or the star is here already.")
    comment = serializers.SerializerMethodField(help_text="What the curator wrote with the decision.")

    class Meta:
        model = Submission
        fields = [
            *("id", "created", "batch", "star", "status", "error", "question", "synthetic", "duplicate_of"),
            *("remarks", "comment"),
            *CLAIM_FIELDS,
            *("used_period", "used_epoch", "period_error", "epoch_error", "suggested_period", "warnings"),
            *("label", "label_evidence", "review", "prediction", "lookalikes", "light_curves", "uploads"),
        ]

    @extend_schema_field(ANSWER_SCHEMA)
    def get_prediction(self, submission: Submission) -> dict[str, Any] | None:
        return _answer(submission.prediction.answer if submission.prediction else None, submission.prediction)

    def get_duplicate_of(self, submission: Submission) -> int | None:
        copy = visible_copy(submission, self.context["request"].user)
        return copy.pk if copy else None

    def get_remarks(self, submission: Submission) -> list[str]:
        return [remark.text for remark in remarks(submission, self.context["request"].user)]

    def get_comment(self, submission: Submission) -> str:
        return comment_for_contributor(submission)

    def to_representation(self, submission: Submission) -> dict[str, Any]:
        shown = super().to_representation(submission)
        if hides_prelabel(submission, self.context["request"].user):
            curves = [curve | {"prediction": None} for curve in shown["light_curves"]]
            return shown | {"prediction": None, "lookalikes": [], "light_curves": curves}
        return shown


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
