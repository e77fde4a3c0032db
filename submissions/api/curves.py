"""A submission's points: to plot, and to download."""

from django.http import FileResponse, Http404, HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response

from submissions.api.files import TRIAL_KEY, FileView, readable
from submissions.downloads import FORMS, file_name, open_download
from submissions.previews import plot_data


class PlotData(FileView):
    @extend_schema(parameters=[TRIAL_KEY], responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, pk: int) -> Response:
        """The periodogram, and up to 10,000 points as read and as folded. An outlier's `phase` is null."""
        return Response(plot_data(readable(request, pk)), headers={"Cache-Control": "private, no-cache"})


class CurveDownload(FileView):
    @extend_schema(
        parameters=[TRIAL_KEY, OpenApiParameter("form", location=OpenApiParameter.PATH, enum=list(FORMS))],
        responses={
            (200, "application/octet-stream"): OpenApiTypes.BINARY,
            202: OpenApiResponse(description="The curve is long, and its file is being written. Ask again."),
        },
    )
    def get(self, request: Request, pk: int, index: int, form: str) -> HttpResponseBase:
        """One band without its outliers: for Wilson-Devinney or PHOEBE, or as a table for Astropy and Lightkurve."""
        curve = get_object_or_404(readable(request, pk).light_curves, index=index)
        if form not in FORMS or not curve.summary.get("quality"):
            raise Http404
        if file := open_download(curve, form):
            name = file_name(curve, form)
            return FileResponse(file, as_attachment=True, filename=name, content_type="application/octet-stream")
        waiting = {"detail": "This curve is long, so its file is being written. Ask again in a moment."}
        return Response(waiting, status.HTTP_202_ACCEPTED, headers={"Retry-After": "2"})
