"""A curator's decisions on one submission. Each is a new row, and so is taking one back."""

import math
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Exists, OuterRef, Q

from accounts.models import User
from submissions.curation import refresh_star
from submissions.intake import reprocess
from submissions.models import Decision, Evidence, Morphology, Review, Status, Submission, Way
from submissions.ranking import place_again
from submissions.review import holds
from submissions.review.blinding import follows_the_model, saw_prelabel
from submissions.review.second_look import doubt
from submissions.splits import move_to_train
from submissions.stars import current

OUTCOMES: dict[str, Status] = {
    Decision.ACCEPT: Status.ACCEPTED,
    Decision.REJECT: Status.REJECTED,
    Decision.RETURN: Status.NEEDS_INPUT,
    Decision.DEFER: Status.IN_REVIEW,
}


@transaction.atomic
def decide(
    submission: Submission,
    *,
    by: User,
    decision: str,
    morphology: str = "",
    comment: str = "",
    evidence: str = "",
    replaces: int | None = None,
    way: Way = Way.SINGLE,
) -> Review:
    """Accept, reject, return or defer a waiting submission. Accepting takes the claim unless `morphology` differs.

    One that was accepted gets a second look only by naming the review that this one `replaces`, so that of two
    curators who decide at once, the second is refused.
    """
    holds.lock(submission, by=by)
    comment = comment.strip()
    if decision not in OUTCOMES:
        raise ValidationError({"decision": f"Choose one of {', '.join(OUTCOMES)}."})
    if submission.status == Status.ACCEPTED and replaces is not None and replaces == submission.review_id:
        way = Way.SECOND_LOOK
    elif replaces is not None:
        raise ValidationError(f"{submission} has changed since that review.", "decided")
    else:
        _check_waiting(submission)
    changes: dict[str, Any] = {"status": OUTCOMES[decision], "label": "", "label_evidence": ""}
    if decision == Decision.ACCEPT:
        changes["label"], changes["label_evidence"] = label_for(
            submission, morphology, evidence=evidence, comment=comment, way=way
        )
    elif decision == Decision.RETURN:
        changes["error"] = comment or "A curator asks you to check this submission and send it again."
    elif decision == Decision.DEFER and way == Way.SECOND_LOOK:
        raise ValidationError({"decision": "An accepted submission cannot be deferred."})
    elif decision == Decision.DEFER and not comment:
        raise ValidationError({"comment": "Leave a note for whoever takes it next."})
    review = record(submission, changes, by=by, decision=decision, comment=comment, way=way)
    if submission.star and follows_the_model(review):
        move_to_train(submission.star)
    return review


def _check_waiting(submission: Submission) -> None:
    if submission.status != Status.IN_REVIEW:
        state = submission.get_status_display()
        raise ValidationError(f"{submission} is not waiting for review: its state is “{state}”.", "decided")


def label_for(
    submission: Submission, morphology: str, *, comment: str, evidence: str = "", way: Way = Way.SINGLE
) -> tuple[str, str]:
    """The class to accept, and the evidence for it. A prediction has no say in either."""
    standing = submission.label or submission.morphology
    unstated = Evidence.CATALOGUE if way == Way.BATCH else Evidence.INSPECTED  # in a batch, nobody has looked at it
    grounds = submission.label_evidence or submission.evidence or unstated
    morphology = morphology or standing
    if morphology not in Morphology.values:
        raise ValidationError({"morphology": f"Choose the class to accept it as: {', '.join(Morphology.values)}."})
    if morphology != standing:
        if standing and grounds == Evidence.MODELLED and not comment:
            raise ValidationError({"comment": "Give a reason for relabelling a modelled claim."})
        back_to_claim = morphology == submission.morphology
        grounds = (back_to_claim and submission.evidence) or Evidence.INSPECTED
    if evidence and evidence not in Evidence.values[Evidence.values.index(grounds) :]:
        raise ValidationError({"evidence": f"The evidence for this label is “{grounds}” at best."})
    return morphology, evidence or grounds


@transaction.atomic
def refold(submission: Submission, *, by: User, period: float | None, epoch: float | None = None) -> Review:
    """Fold a waiting submission again with another ephemeris. It keeps its place, and the review the old values."""
    holds.lock(submission, by=by)
    _check_waiting(submission)
    if period is not None and not 0 < period < math.inf:
        raise ValidationError({"period": "A period is a number of days above zero."})
    if epoch is not None and not math.isfinite(epoch):
        raise ValidationError({"epoch": "An epoch is a finite number."})
    was = f"period {submission.period or 'none'}, epoch {submission.epoch or 'none'}"
    comment = f"Period {period or 'searched for'}, epoch {epoch or 'from the data'}; given before: {was}."
    review = record(submission, {"period": period, "epoch": epoch}, by=by, decision=Decision.REFOLD, comment=comment)
    reprocess(submission)
    return review


@transaction.atomic
def undo(review: Review, *, by: User) -> Review:
    """Put a submission back as it was before its last review. Its curator may, and so may an admin."""
    submission = review.submission
    holds.lock(submission, by=by)
    if review.curator != by and not by.is_admin:
        raise PermissionDenied("Only the curator who made a decision, or an admin, may undo it.")
    if not can_undo(review):
        raise ValidationError(f"{submission} has changed since that review, so it cannot be undone.", "decided")
    undoing = record(submission, review.before, by=by, decision=Decision.UNDO, undoes=review)
    if review.decision == Decision.REFOLD:
        reprocess(submission)
    return undoing


def can_undo(review: Review) -> bool:
    """Whether the submission is still as the review left it. A settlement spans several, so it cannot be undone."""
    submission = review.submission
    if submission.review_id != review.pk:
        return False
    if review.decision == Decision.REFOLD:
        return submission.status != Status.WITHDRAWN
    read_again = review.decision == Decision.RETURN and submission.prediction_id is None
    return submission.status == OUTCOMES.get(review.decision) and not read_again


def last_review(curator: User) -> Review | None:
    """What the curator would undo next."""
    undone = Exists(Review.objects.filter(undoes=OuterRef("pk")))  # as a join, it makes PostgreSQL read every review
    own = Review.objects.filter(~Q(way=Way.BATCH), ~undone, curator=curator, undoes=None)
    return own.select_related("submission__prediction", "submission__star").order_by("id").last()


def record(submission: Submission, changes: dict[str, Any], *, by: User, **details: Any) -> Review:
    """Change a locked submission, add the review that says so, and bring its star up to date."""
    review = Review(submission=submission, curator=by, **details)
    review.saw_prelabel = review.way != Way.BATCH and saw_prelabel(submission, by)
    review.before = {field: getattr(submission, field) for field in (*changes, "review_id")}
    was_accepted = submission.status == Status.ACCEPTED
    for field, value in changes.items():
        setattr(submission, field, value)
    review.morphology, review.evidence = submission.label, submission.label_evidence
    review.save()
    if "review_id" not in changes:
        submission.review = review
    if review.decision != Decision.REFOLD:
        submission.held_by = submission.held_until = None
    submission.doubt = doubt(submission)
    submission.star = submission.star and current(submission.star)  # a merge may have crossed with its reading
    submission.save(update_fields={*changes, "review_id", "held_by", "held_until", "doubt", "star"})
    if submission.star and (was_accepted or submission.status == Status.ACCEPTED):
        refresh_star(submission.star)
    elif submission.star and review.undoes:
        place_again(submission.star)
    return review
