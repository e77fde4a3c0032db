"""Keeping the public stars' look-alikes fresh as more stars are confirmed."""

from datetime import timedelta

from django.db.models import Max
from django.utils import timezone

from catalogue.models import LookalikeRound
from catalogue.records import public_stars
from submissions.lookalikes import REFRESH_SECONDS, find_lookalikes
from submissions.models import Review, Submission

STARS_AT_ONCE = 500  # for each sweep, so a round takes a few per cent of one worker however large the catalogue is
PAUSE = timedelta(seconds=2 * REFRESH_SECONDS)  # the set that stars are compared with has expired by the next round


def renew_lookalikes() -> None:
    """Do the next stars of the round, newest first. A new round begins only when there has been a review.

    Doing any of it twice does no harm, so it needs no lease.
    """
    state, _ = LookalikeRound.objects.get_or_create(pk=1)
    if state.due > timezone.now():
        return
    stars = public_stars().filter(cover__isnull=False).order_by("-id")
    if state.reached is None:
        latest = Review.objects.aggregate(latest=Max("id"))["latest"] or 0
        stars = stars.none() if latest == state.review else stars
        state.review = latest
    else:
        stars = stars.filter(id__lt=state.reached)
    rows = list(stars.values_list("id", "cover", "cover__signature", "cover__lookalikes")[:STARS_AT_ONCE])
    changed = [
        Submission(pk=cover, lookalikes=fresh)
        for star, cover, signature, known in rows
        if (fresh := find_lookalikes(bytes(signature), but=star)) != known
    ]
    Submission.objects.bulk_update(changed, ["lookalikes"], batch_size=100)
    if len(rows) == STARS_AT_ONCE:
        state.reached = rows[-1][0]
    else:
        state.reached, state.due = None, timezone.now() + PAUSE
    state.save()
