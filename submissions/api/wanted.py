from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from submissions.wanted import wanted


class WantedKindSerializer(serializers.Serializer[object]):
    morphology = serializers.CharField()
    title = serializers.CharField()
    why = serializers.CharField()
    stars = serializers.IntegerField(help_text="Modelled ones in the curated set.")


class HeldOutSerializer(serializers.Serializer[object]):
    morphology = serializers.CharField()
    stars = serializers.IntegerField(help_text="Modelled ones that are held out.")
    needed = serializers.IntegerField(help_text="How many more it takes before a candidate can be judged.")


class WantedSerializer(serializers.Serializer[object]):
    kinds = WantedKindSerializer(many=True)
    held_out = HeldOutSerializer(many=True)


class WantedView(APIView):
    """The kinds of star that would teach the model most, scarcest first."""

    permission_classes = [AllowAny]

    @extend_schema(responses=WantedSerializer)
    def get(self, request: Request) -> Response:
        return Response(WantedSerializer(wanted()).data)
