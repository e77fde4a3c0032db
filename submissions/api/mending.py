"""What a request to mend a submission may hold."""

from typing import Any

from rest_framework import serializers

from submissions.api.serializers import UploadRequest
from submissions.intake import OPTION_LENGTH, OPTIONS


class FileChanges(serializers.Serializer[None]):
    """All but the claim, which `ClaimForm` checks."""

    answer = serializers.CharField(
        required=False, allow_blank=True, max_length=OPTION_LENGTH, help_text="To its `question`: one of the choices."
    )
    remove = serializers.ListField(child=serializers.IntegerField(), required=False, help_text="Ids of uploads.")
    options = serializers.JSONField(
        required=False, help_text='Reading options to change, by upload id: `{"12": {"band": "V", "error": ""}}`.'
    )

    def validate_options(self, options: Any) -> dict[int, dict[str, str]]:
        text = serializers.CharField(allow_blank=True, max_length=OPTION_LENGTH)
        checked = serializers.DictField(child=serializers.DictField(child=text)).run_validation(options)
        if unknown := {name for values in checked.values() for name in values} - set(OPTIONS):
            raise serializers.ValidationError(f"{min(unknown)[:40]!r} is none of {', '.join(OPTIONS)}.")
        return {serializers.IntegerField().run_validation(pk): values for pk, values in checked.items()}


class MendRequest(FileChanges, UploadRequest):
    """Describes a mending for the schema."""

    class Meta(UploadRequest.Meta):
        fields = [*UploadRequest.Meta.fields, "answer", "remove", "options"]
