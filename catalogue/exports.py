"""All stars of a search as one streamed file."""

from django.db.models import QuerySet
from django.http import StreamingHttpResponse

from catalogue.records import STAR_COLUMNS, all_records
from catalogue.tables import as_csv, as_votable
from submissions.models import Star
from submissions.terms import LICENCE

DESCRIPTION = f"Eclipsing binaries with curated morphologies, from ebportal. Licence: {LICENCE}."


def export_csv(stars: QuerySet[Star]) -> StreamingHttpResponse:
    pieces = as_csv(STAR_COLUMNS, all_records(stars))
    return StreamingHttpResponse(pieces, "text/csv; charset=utf-8", headers=_saved_as("ebportal-stars.csv"))


def export_votable(stars: QuerySet[Star]) -> StreamingHttpResponse:
    pieces = as_votable(STAR_COLUMNS, all_records(stars), description=DESCRIPTION)
    return StreamingHttpResponse(pieces, "application/x-votable+xml", headers=_saved_as("ebportal-stars.vot"))


def _saved_as(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}
