"""A star as one row: the same in the API, the exports, the cone search and a release's catalogue."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.urls import reverse

from catalogue.tables import Column
from submissions.models import Alias, LightCurve, Star
from submissions.privacy import without_addresses

STAR_COLUMNS = (
    Column("star_id", "char", "The star's id, which is the same in every release.", "meta.id;meta.main"),
    Column("name", "unicodeChar", "Its main name.", "meta.id"),
    Column("ra", "double", "Right ascension (ICRS).", "pos.eq.ra;meta.main", "deg"),
    Column("dec", "double", "Declination (ICRS).", "pos.eq.dec;meta.main", "deg"),
    Column("morphology", "char", "C, SD, D, OTHER (not eclipsing), or disputed.", "src.class"),
    Column("evidence", "char", "The strongest behind the label: modelled, inspected or catalogue.", "meta.code.qual"),
    Column("period", "double", "Orbital period.", "time.period", "d"),
    Column("depth", "double", "Of the primary eclipse, as a fraction of the maximum flux.", "src.var.amplitude"),
    Column("synthetic", "boolean", "True for a simulated star.", "meta.code"),
    Column("url", "char", "Its page, with curves, sources and credit.", "meta.ref.url"),
    Column("aliases", "unicodeChar", "Its other names, separated by semicolons.", "meta.id.cross"),
)
OWN_FIELDS = ("id", "uid", "name", "ra", "dec", "morphology", "evidence", "period", "depth", "synthetic", "cover_id")
CHUNK = 900  # SQLite may take no more than 999 parameters


def public_stars() -> QuerySet[Star]:
    return Star.objects.filter(public=True)


def records(stars: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    """The `STAR_COLUMNS` of some stars, given their `OWN_FIELDS`."""
    stars = list(stars)
    aliases = defaultdict(list)
    for star_id, alias in Alias.objects.filter(star__in=[s["id"] for s in stars]).values_list("star", "name"):
        aliases[star_id].append(alias)
    return [
        star
        | {
            "star_id": str(star["uid"]),
            "name": without_addresses(star["name"]),
            "aliases": without_addresses("; ".join(sorted(set(aliases[star["id"]]) - {star["name"]}))),
            "url": f"{settings.PORTAL_URL}{_star_pages()}{star['id']}/",
        }
        for star in stars
    ]


def all_records(stars: QuerySet[Star]) -> Iterator[dict[str, Any]]:
    """Each chunk has a query of its own, so a slow download holds no cursor or snapshot open."""
    last = 0
    while chunk := list(stars.filter(id__gt=last).order_by("id").values(*OWN_FIELDS)[:CHUNK]):
        yield from records(chunk)
        if len(chunk) < CHUNK:
            return
        last = chunk[-1]["id"]


def with_thumbnails(stars: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    """Adds `image`: the path of the fullest folded curve of the submission that stands for each star."""
    curves = LightCurve.objects.filter(submission__in=[star["cover_id"] for star in stars], drawn=True)
    drawn = sorted(curves.values_list("submission", "index", "summary__points"), key=lambda c: (c[2] or 0, -c[1]))
    best = {submission: (submission, index) for submission, index, _ in drawn}
    return [
        star | {"image": reverse("api:curve-image", args=best[star["cover_id"]]) if star["cover_id"] in best else None}
        for star in stars
    ]


@cache
def _star_pages() -> str:
    """Reversing the URL for each of half a million stars would double an export's time."""
    return reverse("star", args=[0]).removesuffix("0/")
