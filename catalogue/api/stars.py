from django.http import HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from catalogue import cone_search
from catalogue.api.serializers import StarPageSerializer, StarProfileSerializer, StarSampleSerializer
from catalogue.exports import export_csv, export_votable
from catalogue.paging import page_of
from catalogue.sample import sample
from catalogue.search import Search
from catalogue.star import find_star, profile_of
from submissions.api.files import FileView

PAGE_SIZE = serializers.IntegerField(min_value=1, max_value=500)
FILTERS = [
    OpenApiParameter(
        name,
        description=str(field.help_text or field.label or ""),
        enum=[value for value, _ in getattr(field, "choices", ()) if value] or None,
    )
    for name, field in Search.base_fields.items()
]
PAGING = [OpenApiParameter("after", description="The cursor in `next`."), OpenApiParameter("page_size", int)]
CONE = [
    OpenApiParameter("RA", float, required=True, description="ICRS, in degrees."),
    OpenApiParameter("DEC", float, required=True, description="ICRS, in degrees."),
    OpenApiParameter("SR", float, required=True, description="The radius, in degrees."),
    OpenApiParameter("VERB", int, description="1, 2 or 3: how many columns."),
]


class StarViewSet(viewsets.ViewSet):
    permission_classes = [AllowAny]
    lookup_value_regex = r"\d{1,18}"

    @extend_schema(operation_id="stars_list", parameters=FILTERS + PAGING, responses=StarPageSerializer)
    def list(self, request: Request) -> Response:
        """The public catalogue: stars with an accepted submission."""
        query = request.query_params
        size = PAGE_SIZE.run_validation(query.get("page_size", 50))
        stars, after = page_of(Search(query).in_order(), after=query.get("after", ""), size=size)
        following = after and replace_query_param(request.build_absolute_uri(), "after", after)
        return Response(StarPageSerializer({"next": following, "results": stars}, context={"request": request}).data)

    @extend_schema(parameters=[OpenApiParameter("id", int, "path")], responses=StarProfileSerializer)
    def retrieve(self, request: Request, pk: str) -> HttpResponseBase:
        """A star with its curves, labels and look-alikes. One that was merged redirects."""
        star = find_star(int(pk))
        if star.pk != int(pk):
            return redirect("api:star-detail", star.pk, permanent=True)
        profile = profile_of(star)
        parts = {part: getattr(profile, part) for part in ("submissions", "history", "lookalikes", "links")}
        return Response(StarProfileSerializer(profile.star | parts, context={"request": request}).data)

    @extend_schema(parameters=FILTERS, responses=StarSampleSerializer)
    @action(detail=False)
    def sample(self, request: Request) -> Response:
        """What the catalogue's charts draw: the stars that match, or 1,500 of them: at random, or first by name."""
        return Response(sample(Search(request.query_params)))


class StarsCsv(FileView):
    @extend_schema(parameters=FILTERS, responses={(200, "text/csv"): OpenApiTypes.STR})
    def get(self, request: Request) -> StreamingHttpResponse:
        """All stars that match, as CSV."""
        return export_csv(Search(request.query_params).stars)


class StarsVOTable(FileView):
    @extend_schema(parameters=FILTERS, responses={(200, "application/x-votable+xml"): OpenApiTypes.STR})
    def get(self, request: Request) -> StreamingHttpResponse:
        """All stars that match, as a VOTable."""
        return export_votable(Search(request.query_params).stars)


class ConeSearch(FileView):
    @extend_schema(parameters=CONE, responses={(200, "text/xml"): OpenApiTypes.STR})
    def get(self, request: Request) -> StreamingHttpResponse:
        """IVOA Simple Cone Search 1.03, for TOPCAT, Aladin and pyvo. A wrong query gets a VOTable that says why."""
        return StreamingHttpResponse(cone_search.answer(request.query_params), cone_search.MEDIA_TYPE)
