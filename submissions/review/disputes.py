"""Stars whose accepted labels conflict."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet

from accounts.models import User
from submissions.models import Decision, Review, Star, Status, Submission
from submissions.models.star import DISPUTED
from submissions.review.decisions import label_for, record
from submissions.review.holds import check_impartial


def disputed() -> QuerySet[Star]:
    return Star.objects.filter(public=True, morphology=DISPUTED)


@transaction.atomic
def settle(star: Star, *, by: User, morphology: str, reason: str) -> list[Review]:
    """Give all of a disputed star's accepted submissions one label. Their claims and earlier reviews stay."""
    rows = Submission.objects.filter(star=star, status=Status.ACCEPTED).order_by("pk")
    accepted = list(rows.select_for_update(no_key=True))
    check_impartial(by, [submission.contributor_id for submission in accepted])
    reason = reason.strip()
    if len({submission.label for submission in accepted}) < 2:
        raise ValidationError(f"{star} is not disputed.")
    if not morphology:
        raise ValidationError({"morphology": "Choose the class that stands."})
    if not reason:
        raise ValidationError({"reason": "Give the reason for settling it so."})
    reviews = []
    for submission in accepted:
        label, evidence = label_for(submission, morphology, comment=reason)
        changes = {"label": label, "label_evidence": evidence}
        reviews.append(record(submission, changes, by=by, decision=Decision.SETTLE, comment=reason))
    star.refresh_from_db()
    return reviews
