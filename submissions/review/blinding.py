"""Who may not yet see a pre-label. A label that leant on the model would let the model mark its own exam."""

from django.contrib.auth.models import AnonymousUser

from accounts.models import User
from submissions.models import Decision, Reason, Review, Split, Status, Submission
from submissions.ranking import BLIND_REASONS

UNDECIDED = (Status.PROCESSING, Status.NEEDS_INPUT, Status.IN_REVIEW)


def is_held_out(submission: Submission) -> bool:
    return submission.star is not None and submission.star.split == Split.TEST


def hides_prelabel(submission: Submission, user: User | AnonymousUser) -> bool:
    """Whether to keep from this user the prediction, its explanation and the look-alikes, which hint at it."""
    if not isinstance(user, User) or not user.is_curator or submission.contributor_id == user.pk:
        return False
    if submission.trial_key or submission.status not in UNDECIDED:
        return False
    return user.reviews_blind or is_held_out(submission)


def shown_reasons(submission: Submission, user: User) -> list[Reason]:
    """Why a waiting submission needs a person, as far as this curator may know."""
    reasons = map(Reason, submission.reasons if submission.status == Status.IN_REVIEW else [])
    return [reason for reason in reasons if reason in BLIND_REASONS or not hides_prelabel(submission, user)]


def saw_prelabel(submission: Submission, user: User) -> bool:
    """A decision uncovers the pre-label, and undoing it does not make the curator forget."""
    if not hides_prelabel(submission, user):
        return True
    earlier = submission.reviews.filter(curator=user).values_list("decision", "saw_prelabel")
    return any(saw or decision in (Decision.ACCEPT, Decision.REJECT) for decision, saw in earlier)


def follows_the_model(review: Review) -> bool:
    """Whether a held-out star was given the model's class by a curator who had seen it, and by nobody who had not."""
    submission = review.submission
    if not (is_held_out(submission) and review.saw_prelabel and submission.prediction):
        return False
    if review.morphology != submission.prediction.prelabel or review.morphology == submission.morphology:
        return False
    return not submission.reviews.filter(saw_prelabel=False, morphology=review.morphology).exists()
