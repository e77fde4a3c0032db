from typing import Any

from drf_spectacular.utils import extend_schema_serializer
from rest_framework import serializers

from catalogue.records import STAR_COLUMNS
from catalogue.sample import FIELDS
from submissions.api.serializers import LightCurveSerializer, UploadSerializer
from submissions.claims import CLAIM_FIELDS
from submissions.models import Star, Submission

FIELD_CLASSES = {"double": serializers.FloatField, "boolean": serializers.BooleanField}


class StarSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    image_url = serializers.SerializerMethodField()

    def get_fields(self) -> dict[str, Any]:
        columns = {
            column.name: FIELD_CLASSES.get(column.datatype, serializers.CharField)(
                help_text=column.description, allow_null=column.datatype == "double"
            )
            for column in STAR_COLUMNS
        }
        return columns | super().get_fields()

    def get_image_url(self, star: dict[str, Any]) -> str | None:
        return str(self.context["request"].build_absolute_uri(star["image"])) if star["image"] else None


@extend_schema_serializer(many=False)
class StarPageSerializer(serializers.Serializer[Any]):
    next = serializers.URLField(allow_null=True)
    results = StarSerializer(many=True)


class DrawnStarSerializer(serializers.ModelSerializer[Star]):
    class Meta:
        model = Star
        fields = FIELDS


class StarSampleSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField(allow_null=True, help_text="Exact if `complete`; else an estimate, or null.")
    complete = serializers.BooleanField()
    results = DrawnStarSerializer(many=True)


class PublicCurveSerializer(LightCurveSerializer):
    class Meta(LightCurveSerializer.Meta):
        fields = ["index", "band", "image_url", "downloads", "summary"]


class PublicSubmissionSerializer(serializers.ModelSerializer[Submission]):
    light_curves = PublicCurveSerializer(many=True)
    uploads = UploadSerializer(many=True)

    class Meta:
        model = Submission
        fields = [
            *("id", "created", "credit", "label", "label_evidence", *CLAIM_FIELDS),
            *("used_period", "used_epoch", "period_error", "epoch_error", "light_curves", "uploads"),
        ]


class LabellingSerializer(serializers.Serializer[Any]):
    date = serializers.DateTimeField()
    submission = serializers.IntegerField()
    decision = serializers.CharField(help_text="`accept`, or `settle` where it ended a dispute.")
    way = serializers.CharField(help_text="How closely the curator looked.")
    morphology = serializers.CharField()
    evidence = serializers.CharField()
    reason = serializers.CharField(help_text="Of a settlement. A curator's other comments are not public.")
    claimed = serializers.CharField(help_text="The contributor's class.")
    reference = serializers.CharField()
    credit = serializers.CharField()


class StarProfileSerializer(StarSerializer):
    submissions = PublicSubmissionSerializer(many=True)
    history = LabellingSerializer(many=True)
    lookalikes = StarSerializer(many=True)
    links = serializers.DictField(child=serializers.URLField())
