"""The review queue, the grid and the dashboard."""

from typing import Any

from django import forms
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import (
    OpenApiParameter,
    extend_schema,
    extend_schema_field,
    extend_schema_serializer,
    inline_serializer,
)
from rest_framework import serializers, status, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from accounts.access import IsCurator, signed_in
from submissions.api.reviews import MorphologyChoice, ReviewSerializer, checked
from submissions.models import Reason, Submission
from submissions.review import grid, holds, queue
from submissions.review.blinding import hides_prelabel, shown_reasons
from submissions.review.figures import figures, shown_to

_TYPES: dict[type, type] = {queue.IdField: int, forms.BooleanField: bool}
SELECTION = [
    OpenApiParameter(name, _TYPES.get(type(field), str), description=str(field.help_text))
    for name, field in queue.Selection.base_fields.items()
]


class EntrySerializer(serializers.ModelSerializer[Submission]):
    """A submission as the queue lists it. `url` has the rest."""

    url = serializers.SerializerMethodField()
    reasons = serializers.SerializerMethodField()
    prelabel = serializers.SerializerMethodField(help_text="Null while it is hidden from you.")
    held_by = serializers.SerializerMethodField()

    class Meta:
        model = Submission
        fields = [
            *("id", "url", "name", "star", "batch", "contributor", "reference", "morphology", "evidence", "status"),
            *("label", "review", "queued", "reasons", "prelabel", "held_by", "held_until"),
        ]

    def get_url(self, submission: Submission) -> str:
        return reverse("api:submission-detail", [submission.pk], request=self.context["request"])

    @extend_schema_field(serializers.ListField(child=serializers.ChoiceField(Reason.choices)))
    def get_reasons(self, submission: Submission) -> list[Reason]:
        return shown_reasons(submission, self.context["request"].user)

    def get_prelabel(self, submission: Submission) -> str | None:
        hidden = hides_prelabel(submission, self.context["request"].user)
        return None if hidden or submission.prediction is None else submission.prediction.prelabel

    def get_held_by(self, submission: Submission) -> str | None:
        holder = holds.holder(submission)
        return holder.credit if holder else None


@extend_schema_serializer(many=False)
class QueuePageSerializer(serializers.Serializer[None]):
    next = serializers.URLField(allow_null=True)
    results = EntrySerializer(many=True)


class GridSerializer(serializers.Serializer[None]):
    morphology = MorphologyChoice(default="", help_text="The claimed class. Left out, the first that has any.")


class Gridful(serializers.ListField):
    child = serializers.IntegerField(min_value=1, max_value=10**18)


class PickedSerializer(serializers.Serializer[None]):
    submissions = Gridful(max_length=grid.TILES)
    unticked = Gridful(max_length=grid.TILES, default=list, help_text="To be deferred to the desk.")


class QueueViewSet(viewsets.ViewSet):
    permission_classes = [IsCurator]
    lookup_value_regex = r"\d{1,18}"

    def _entries(self, found: Any, *, many: bool = False) -> Any:
        return EntrySerializer(found, many=many, context={"request": self.request}).data

    @extend_schema(parameters=SELECTION, responses=QueuePageSerializer)
    def list(self, request: Request) -> Response:
        """What waits for a curator, with what most needs a person first."""
        rows, after = queue.page(signed_in(request), queue.selection(request.query_params))
        following = after and replace_query_param(request.build_absolute_uri(), "after", after)
        return Response({"next": following, "results": self._entries(rows, many=True)})

    @extend_schema(parameters=SELECTION, request=None, responses={200: EntrySerializer, 204: None})
    @action(["post"], detail=False)
    def next(self, request: Request) -> Response:
        """Hold the first free submission for ten minutes, in place of what you held. 204 if there is none."""
        pk = queue.take_next(signed_in(request), queue.selection(request.query_params))
        if pk is None:
            return Response(status=status.HTTP_204_NO_CONTENT)
        return Response(self._entries(Submission.objects.get(pk=pk)))

    @extend_schema(parameters=[OpenApiParameter("id", int, "path")], request=None, responses=EntrySerializer)
    @action(["post"], detail=True)
    def take(self, request: Request, pk: str) -> Response:
        """Hold this submission, in place of what you held."""
        submission = get_object_or_404(Submission, pk=pk)
        if not queue.take_one(signed_in(request), submission.pk):
            raise serializers.ValidationError("It is held by another curator, is your own, or is not to be decided.")
        submission.refresh_from_db()
        return Response(self._entries(submission))

    @extend_schema(request=None, responses={204: None})
    @action(["put", "delete"], detail=False)
    def hold(self, request: Request) -> Response:
        """PUT keeps what you hold for ten more minutes; DELETE hands it back."""
        (holds.renew if request.method == "PUT" else holds.let_go)(by=signed_in(request))
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(parameters=SELECTION, request=GridSerializer, responses=EntrySerializer(many=True))
    @action(["post"], detail=False, url_path="grid")
    def take_grid(self, request: Request) -> Response:
        """Hold a gridful of clear cases of one class, in place of what you held."""
        chosen = queue.selection(request.query_params)
        held = grid.take_grid(signed_in(request), chosen, **checked(GridSerializer, request))
        return Response(self._entries(held, many=True))

    @extend_schema(request=PickedSerializer, responses=ReviewSerializer(many=True))
    @action(["post"], detail=False, url_path="grid/accept")
    def accept_grid(self, request: Request) -> Response:
        """Accept these as claimed. One that the grid would not offer you stays as it is, and gets no review."""
        picked = checked(PickedSerializer, request)
        reviews = grid.accept_grid(picked["submissions"], by=signed_in(request))
        grid.leave_to_desk(picked["unticked"], by=signed_in(request))
        return Response(ReviewSerializer(reviews, many=True).data)


class Dashboard(APIView):
    permission_classes = [IsCurator]

    @extend_schema(
        responses=inline_serializer(
            "Dashboard",
            {
                "counted": serializers.DateTimeField(allow_null=True),
                "stale": serializers.BooleanField(help_text="A worker has been asked to count again."),
                "figures": serializers.DictField(),
            },
        )
    )
    def get(self, request: Request) -> Response:
        """The queue's size, age and groups, the class balance, growth, and how often claim and model agree."""
        row = figures()
        return Response(
            {"counted": row.counted, "stale": row.stale, "figures": shown_to(signed_in(request), row.values)}
        )
