"""Accepted labels that the active model confidently disputes."""

from django.db.models import QuerySet

from classifier.models import ModelVersion
from submissions.models import Decision, Morphology, Split, Status, Submission, Way

CONFIDENT = 0.9


def doubt(submission: Submission) -> float | None:
    """How sure the latest prediction is that the accepted label is wrong; None unless that is worth a second look."""
    prediction, review = submission.prediction, submission.review
    if submission.status != Status.ACCEPTED or prediction is None:
        return None
    if review and (review.way == Way.SECOND_LOOK or review.decision == Decision.SETTLE):
        return None
    eclipsing = float(prediction.answer["eclipsing"])
    if submission.label == Morphology.OTHER:
        against = eclipsing if prediction.answer["reliable"] else 0
    elif prediction.answer["reliable"] and prediction.morphology != submission.label:
        against = prediction.confidence
    else:
        against = 1 - eclipsing
    return against if against >= CONFIDENT else None


def doubted() -> QuerySet[Submission]:
    """Held-out stars are left out: mending only the labels that a model dislikes would raise that model's score."""
    active = ModelVersion.objects.filter(active=True).values("pk")[:1]
    rows = Submission.objects.filter(status=Status.ACCEPTED, doubt__isnull=False, predicted_by=active)
    return rows.filter(star__split=Split.TRAIN).order_by("-doubt", "-id")
