"""Making one star of two entries."""

from django.core.exceptions import ValidationError
from django.db import transaction

from accounts.models import User
from submissions import splits
from submissions.curation import refresh_star
from submissions.models import Merge, Split, Star, Submission
from submissions.review.holds import check_impartial
from submissions.sky import cone, separation
from submissions.stars import name_key

NEARBY = 2 / 60  # degrees
CANDIDATES = 10


@transaction.atomic
def merge(source: Star, *, into: Star, by: User, reason: str = "") -> Merge:
    """Move all of `source`'s submissions, and with them its names and reviews. If either was for training, both are.

    The source's row stays, so that its address still leads to the star and its position still finds it.
    """
    check_impartial(by, [])
    if source.pk == into.pk:
        raise ValidationError("A star cannot be merged with itself.")
    pair = [source.pk, into.pk]
    # In the order in which a decision takes its locks: the submission, then its star.
    list(Submission.objects.filter(star__in=pair).order_by("pk").select_for_update(no_key=True).values_list("pk"))
    locked = {star.pk: star for star in Star.objects.filter(pk__in=pair).order_by("pk").select_for_update(no_key=True)}
    for star in locked.values():
        if star.merged_into:
            raise ValidationError(f"{star} has already been merged into {star.merged_into}.")
    Submission.objects.filter(star=source).update(star=into)
    Star.objects.filter(merged_into=source).update(merged_into=into)
    Star.objects.filter(pk=source.pk).update(merged_into=into)
    Merge.objects.filter(target=source).update(target=into)
    if any(star.split == Split.TRAIN for star in locked.values()):
        splits.move_to_train(*locked.values())
    refresh_star(source)
    refresh_star(into)
    return Merge.objects.create(source=source, target=into, curator=by, reason=reason.strip())


def candidates(star: Star, search: str = "") -> list[Star]:
    """Other stars that may be this one: those with the name or id in `search`, or else those close by."""
    others = Star.objects.filter(merged_into=None).exclude(pk=star.pk)
    if key := name_key(search.replace("\0", "")):
        ids = {
            *Star.objects.filter(aliases__key=key).values_list("pk", flat=True)[:CANDIDATES],
            *Submission.objects.filter(name_key=key).values_list("star", flat=True)[:100],
            int(key) if key.isdecimal() and len(key) < 19 else None,
        }
        return list(others.filter(pk__in=[pk for pk in ids if pk]).order_by("pk")[:CANDIDATES])
    if star.ra is None or star.dec is None:
        return []
    return list(cone(others, star.ra, star.dec, NEARBY).order_by("haversine")[:CANDIDATES])  # type: ignore[misc]


def arcseconds_apart(one: Star, other: Star) -> float | None:
    if one.ra is None or one.dec is None or other.ra is None or other.dec is None:
        return None
    return 3600 * separation(one.ra, one.dec, other.ra, other.dec)
