"""What the public may know of one star: what its accepted submissions say, and why a dispute was settled."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from catalogue.records import OWN_FIELDS, public_stars, records, with_thumbnails
from submissions.claims import CLAIM_FIELDS
from submissions.models import Decision, Review, Star, Status, Submission
from submissions.privacy import without_addresses
from submissions.stars import current
from submissions.terms import photometry_terms

MOST_LISTED = 100
SIMBAD = "https://simbad.cds.unistra.fr/simbad"
VSX = "https://vsx.aavso.org/index.php"
MATCH_ARCSECONDS = 30


@dataclass(frozen=True, slots=True)
class Profile:
    star: dict[str, Any]  # its row in the catalogue
    submissions: list[Submission]  # for showing only: their free text has been cleared of e-mail addresses
    history: list[dict[str, Any]]
    lookalikes: list[dict[str, Any]]
    links: dict[str, str]


def find_star(pk: int) -> Star:
    """The public star with this id, or the one that it was merged into."""
    star = current(get_object_or_404(Star, pk=pk))
    if not star.public:
        raise Http404("No Star matches the given query.")  # the very answer for an id that does not exist
    return star


def profile_of(star: Star) -> Profile:
    (row,) = with_thumbnails(records([{field: getattr(star, field) for field in OWN_FIELDS}]))
    accepted = Submission.objects.filter(star=star, status=Status.ACCEPTED)
    listed = accepted.select_related("contributor").defer("search").prefetch_related("light_curves", "uploads")
    submissions = [_cleared(submission) for submission in listed.order_by("-id")[:MOST_LISTED]]
    if len(submissions) == MOST_LISTED and star.cover_id and star.cover_id < submissions[-1].pk:
        submissions += map(_cleared, listed.filter(pk=star.cover_id))
    submissions.sort(key=lambda submission: submission.pk != star.cover_id)
    similar = submissions[0].lookalikes if submissions else []
    return Profile(row, submissions, _history(submissions), _in_order(public_stars(), similar, star), _links(row))


def _cleared(submission: Submission) -> Submission:
    submission.credit, submission.data_licence = submission.credited_to, photometry_terms(submission)
    for field in (*CLAIM_FIELDS, "credit"):
        if isinstance(text := getattr(submission, field), str):
            setattr(submission, field, without_addresses(text))
    return submission


def _history(submissions: list[Submission]) -> list[dict[str, Any]]:
    """Each label that was given and not taken back at once, newest first."""
    by_id = {submission.pk: submission for submission in submissions}
    labelling = Review.objects.filter(submission__in=list(by_id), decision__in=(Decision.ACCEPT, Decision.SETTLE))
    return [
        {
            "date": review.created,
            "submission": review.submission_id,
            "decision": review.decision,
            "way": review.get_way_display(),
            "morphology": review.morphology,
            "evidence": review.evidence,
            "reason": without_addresses(review.comment) if review.decision == Decision.SETTLE else "",
            "claimed": by_id[review.submission_id].morphology,
            "reference": by_id[review.submission_id].reference,
            "credit": by_id[review.submission_id].credit,
        }
        for review in labelling.filter(undone_by=None).order_by("-id")[:MOST_LISTED]
    ]


def _in_order(stars: QuerySet[Star], ids: list[int], but: Star) -> list[dict[str, Any]]:
    rows = stars.filter(pk__in=ids).exclude(pk=but.pk).values(*OWN_FIELDS)
    return with_thumbnails(records(sorted(rows, key=lambda row: ids.index(row["id"]))))


def _links(star: dict[str, Any]) -> dict[str, str]:
    """By position where there is one, since those services may not know the contributor's name for the star."""
    if star["synthetic"]:
        return {}
    if star["ra"] is None:
        return {
            "SIMBAD": f"{SIMBAD}/sim-id?{urlencode({'Ident': star['name']})}",
            "VSX": f"{VSX}?{urlencode({'view': 'results.get', 'ident': star['name']})}",
        }
    place = f"{star['ra']:.5f} {star['dec']:+.5f}"
    simbad = {"Coord": place, "Radius": MATCH_ARCSECONDS, "Radius.unit": "arcsec"}
    vsx = {"view": "results.get", "coords": place, "format": "d", "size": MATCH_ARCSECONDS, "geom": "r", "unit": 3}
    return {"SIMBAD": f"{SIMBAD}/sim-coo?{urlencode(simbad)}", "VSX": f"{VSX}?{urlencode(vsx)}"}
