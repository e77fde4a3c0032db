"""A waiting submission's place in the queue.

Each reason for needing a person counts as days already waited. So the order can be stored and indexed, and yet a
plain case overtakes, in time, every doubtful one that arrives after it.
"""

from collections.abc import Collection
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from submissions.models import Decision, Figures, Prediction, Reason, Split, Star, Status, Submission

HEAD_START_DAYS = {
    Reason.AGAINST_CLAIM: 14,
    Reason.CONFLICT: 10,
    Reason.NETWORKS_DIFFER: 6,
    Reason.HELD_OUT: 5,
    Reason.UNSURE: 4,
    Reason.RARE: 2,
    Reason.NO_CLAIM: 1,
    Reason.DUPLICATE: 1,
}
BLIND_REASONS = (Reason.CONFLICT, Reason.HELD_OUT, Reason.RARE, Reason.NO_CLAIM, Reason.DUPLICATE)
SURE = 0.8


def rare_classes() -> list[str]:
    return list(Figures.objects.values_list("values__rare", flat=True).first() or [])


def join_queue(submission: Submission, prediction: Prediction, rare: Collection[str]) -> dict[str, Any]:
    """The fields to store with a submission's new prediction. `rare` is what `rare_classes` gave."""
    if submission.status not in (Status.PROCESSING, Status.IN_REVIEW):
        return {}
    was_away = submission.review is not None and submission.review.decision == Decision.RETURN
    if submission.queued is None or (was_away and submission.status == Status.PROCESSING):
        submission.queued = timezone.now()
    entry = {"status": Status.IN_REVIEW, "queued": submission.queued, "prelabel": prediction.prelabel}
    return entry | _place(submission, rare)


def _place(submission: Submission, rare: Collection[str]) -> dict[str, Any]:
    claim, star = submission.morphology, submission.star
    held_out = star is not None and star.split == Split.TEST
    found = {
        Reason.CONFLICT: claim and star and star.public and star.morphology != claim,
        Reason.HELD_OUT: held_out,
        Reason.RARE: claim in rare,
        Reason.NO_CLAIM: not claim,
        Reason.DUPLICATE: submission.duplicate_of_id,
    }
    agreed = False
    # Even the order of the queue would betray a held-out star's pre-label, so the model has no say in it.
    if submission.prediction and not held_out:
        misgivings = _misgivings(submission.prediction, claim)
        found, agreed = found | misgivings, not any(misgivings.values())
    reasons = [reason for reason in HEAD_START_DAYS if found.get(reason)]
    head_start = timedelta(days=sum(HEAD_START_DAYS[reason] for reason in reasons))
    return {
        "rank": (submission.queued or submission.created) - head_start,
        "reasons": reasons,
        "chief_reason": reasons[0] if reasons else "",
        "clear": agreed and set(reasons) <= {Reason.RARE},
    }


def _misgivings(prediction: Prediction, claim: str) -> dict[Reason, Any]:
    votes = {max(each, key=each.get) for each in prediction.answer["networks"].values()}
    return {
        Reason.AGAINST_CLAIM: claim and claim != prediction.prelabel,
        Reason.NETWORKS_DIFFER: len(votes) > 1,
        Reason.UNSURE: prediction.confidence < SURE or not prediction.answer["reliable"],
    }


@transaction.atomic(savepoint=False)
def place_again(star: Star) -> None:
    """After a change to a star, its waiting submissions may conflict with it, or no longer."""
    waiting = Submission.objects.filter(star=star, status=Status.IN_REVIEW).select_related("star", "prediction")
    # Whoever has one of them locked may be waiting for the star, which we hold.
    for submission in waiting.defer("search").select_for_update(skip_locked=True, no_key=True, of=["self"]):
        Submission.objects.filter(pk=submission.pk).update(**_place(submission, rare_classes()))
