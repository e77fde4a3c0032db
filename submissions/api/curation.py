"""Samples of batches, disputes and merges."""

from typing import Any

from django.db.models import QuerySet, prefetch_related_objects
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_field
from rest_framework import generics, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.access import IsCurator, signed_in
from submissions.api.reviews import MorphologyChoice, ReviewSerializer, checked
from submissions.models import Batch, Merge, Sample, Star
from submissions.review import disputes, merging, sampling


class IdOf(serializers.IntegerField):
    def to_representation(self, row: Any) -> int:
        return int(row.pk)


class TallySerializer(serializers.Serializer[sampling.Tally]):
    sound = serializers.ListField(child=IdOf())
    faulty = serializers.ListField(child=IdOf())
    unchecked = serializers.ListField(child=IdOf())
    passed = serializers.BooleanField()
    failed = serializers.BooleanField()


class SampleSerializer(serializers.ModelSerializer[Sample]):
    tally = serializers.SerializerMethodField()

    class Meta:
        model = Sample
        fields = ["batch", "created", "population", "tally", "accepting", "accepted"]

    @extend_schema_field(TallySerializer)
    def get_tally(self, sample: Sample) -> Any:
        return TallySerializer(sampling.tally(sample)).data


class BatchSample(APIView):
    permission_classes = [IsCurator]

    @extend_schema(responses=SampleSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The batch's random sample, and what curators have made of it."""
        return Response(SampleSerializer(get_object_or_404(Sample, batch__pk=pk)).data)

    @extend_schema(request=None, responses=SampleSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Draw the sample, unless the batch has one."""
        sample = sampling.draw_sample(get_object_or_404(Batch, pk=pk), by=signed_in(request))
        return Response(SampleSerializer(sample).data)


class BatchAcceptance(APIView):
    permission_classes = [IsCurator]

    @extend_schema(request=None, responses={202: SampleSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Have the rest of the batch accepted, once its sample has passed."""
        sample = get_object_or_404(Sample, batch__pk=pk)
        sampling.accept_batch(sample, by=signed_in(request))
        return Response(SampleSerializer(sample).data, status.HTTP_202_ACCEPTED)


class CuratedStarSerializer(serializers.ModelSerializer[Star]):
    class Meta:
        model = Star
        fields = ["id", "name", "ra", "dec", "period", "split", "public", "morphology", "submissions"]


class Disputes(generics.ListAPIView[Star]):
    """Stars whose accepted labels conflict. They stay out of training and releases until they are settled."""

    permission_classes = [IsCurator]
    serializer_class = CuratedStarSerializer

    def get_queryset(self) -> QuerySet[Star]:
        return disputes.disputed().prefetch_related("submissions")


class SettlementSerializer(serializers.Serializer[None]):
    morphology = MorphologyChoice()
    reason = serializers.CharField(max_length=5000)


class Settlement(APIView):
    permission_classes = [IsCurator]

    @extend_schema(request=SettlementSerializer, responses={201: ReviewSerializer(many=True)})
    def post(self, request: Request, pk: int) -> Response:
        """Settle a disputed star. Each of its accepted submissions gets a review."""
        star = get_object_or_404(Star, pk=pk)
        reviews = disputes.settle(star, by=signed_in(request), **checked(SettlementSerializer, request))
        return Response(ReviewSerializer(reviews, many=True).data, status.HTTP_201_CREATED)


class MergeRequestSerializer(serializers.Serializer[None]):
    source = serializers.IntegerField(help_text="The star to merge into this one.")  # type: ignore[assignment]
    reason = serializers.CharField(max_length=5000, allow_blank=True, default="")


class MergeSerializer(serializers.ModelSerializer[Merge]):
    curator = serializers.CharField(source="curator.credit", allow_null=True, read_only=True)

    class Meta:
        model = Merge
        fields = ["id", "created", "source", "target", "curator", "reason"]


class Merges(generics.ListAPIView[Merge]):
    """The entries that were merged into a star."""

    permission_classes = [IsCurator]
    serializer_class = MergeSerializer
    queryset = Merge.objects.none()

    def get_queryset(self) -> QuerySet[Merge]:
        return get_object_or_404(Star, pk=self.kwargs["pk"]).merges.select_related("curator")

    @extend_schema(request=MergeRequestSerializer, responses={201: MergeSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Merge another star into this one, with its submissions, names and history. It cannot be undone."""
        star, asked = get_object_or_404(Star, pk=pk), checked(MergeRequestSerializer, request)
        source = get_object_or_404(Star, pk=asked["source"])
        merge = merging.merge(source, into=star, by=signed_in(request), reason=asked["reason"])
        return Response(MergeSerializer(merge).data, status.HTTP_201_CREATED)


class MergeCandidates(APIView):
    permission_classes = [IsCurator]

    @extend_schema(parameters=[OpenApiParameter("search")], responses=CuratedStarSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """Stars that may be this one: those with the name or id in `search`, or else those within 2 arcminutes."""
        found = merging.candidates(get_object_or_404(Star, pk=pk), request.query_params.get("search", ""))
        prefetch_related_objects(found, "submissions")
        return Response(CuratedStarSerializer(found, many=True).data)
