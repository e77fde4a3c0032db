"""Deciding one submission."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import IsCurator, signed_in
from lightcurves import LightCurveError
from lightcurves.manifest import parse_morphology
from submissions.models import Evidence, Morphology, Review, Submission
from submissions.review.decisions import OUTCOMES, decide, refold, undo


def checked(kind: type[serializers.Serializer[None]], request: Request) -> dict[str, Any]:
    asked = kind(data=request.data)
    asked.is_valid(raise_exception=True)
    return dict(asked.validated_data)


class MorphologyChoice(serializers.ChoiceField):
    """Takes a class as a manifest may spell it."""

    def __init__(self, **options: Any) -> None:
        super().__init__(Morphology.choices, **options)

    def to_internal_value(self, data: Any) -> str:
        try:
            return super().to_internal_value(parse_morphology(str(data)) if data != "" else "")
        except LightCurveError as error:
            raise serializers.ValidationError(str(error)) from error


class DecisionSerializer(serializers.Serializer[None]):
    decision = serializers.ChoiceField(list(OUTCOMES))
    morphology = MorphologyChoice(required=False, allow_blank=True, allow_null=True, help_text="Else the claim.")
    comment = serializers.CharField(required=False, allow_blank=True, allow_null=True, max_length=5000)
    evidence = serializers.ChoiceField(
        Evidence.choices, required=False, allow_blank=True, help_text="To accept it on weaker evidence than claimed."
    )
    replaces = serializers.IntegerField(
        required=False, allow_null=True, help_text="For a second look at an accepted submission: its `review`."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in attrs.items() if value is not None}


class ReviewSerializer(serializers.ModelSerializer[Review]):
    curator = serializers.CharField(source="curator.credit", allow_null=True, read_only=True)

    class Meta:
        model = Review
        fields = [
            *("id", "created", "submission", "curator", "decision", "morphology", "evidence", "comment"),
            *("saw_prelabel", "way", "undoes"),
        ]


class Reviews(generics.ListAPIView[Review]):
    """A submission's reviews, newest first."""

    permission_classes = [IsCurator]
    serializer_class = ReviewSerializer
    queryset = Review.objects.none()

    def get_queryset(self) -> QuerySet[Review]:
        return get_object_or_404(Submission.objects.only("pk"), pk=self.kwargs["pk"]).reviews.select_related("curator")

    @extend_schema(request=DecisionSerializer, responses={201: ReviewSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Decide a submission that no other curator holds. There is no need to hold it first."""
        submission = get_object_or_404(Submission, pk=pk)
        review = decide(submission, by=signed_in(request), **checked(DecisionSerializer, request))
        return Response(ReviewSerializer(review).data, status.HTTP_201_CREATED)


class Undo(APIView):
    permission_classes = [IsCurator]

    @extend_schema(request=None, responses={201: ReviewSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Take back a submission's last review, by adding another."""
        review = undo(get_object_or_404(Review, pk=pk), by=signed_in(request))
        return Response(ReviewSerializer(review).data, status.HTTP_201_CREATED)


class EphemerisSerializer(serializers.Serializer[None]):
    period = serializers.FloatField(allow_null=True, help_text="Days. Null has it searched for.")
    epoch = serializers.FloatField(allow_null=True, default=None, help_text="Left out, it is found from the data.")


class Refold(APIView):
    permission_classes = [IsCurator]

    @extend_schema(request=EphemerisSerializer, responses={201: ReviewSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Have a waiting submission folded and pre-labelled again with another ephemeris."""
        submission = get_object_or_404(Submission, pk=pk)
        review = refold(submission, by=signed_in(request), **checked(EphemerisSerializer, request))
        return Response(ReviewSerializer(review).data, status.HTTP_201_CREATED)
