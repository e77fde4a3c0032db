"""Deleting submissions for good, files and all."""

from django.db import transaction

from accounts.models import User
from submissions.intake import discard
from submissions.models import Batch, Submission
from submissions.withdrawal import withdraw, withdraw_batch

SLICE = 20


def erase(submission: Submission) -> None:
    """For one that no star shows: a trial, or what has been withdrawn."""
    discard(submission.uploads.all())  # before the rows, without which nothing would name the files
    with transaction.atomic():
        # The lock keeps a worker from adding a curve or a prediction halfway through.
        for locked in Submission.with_trials.filter(pk=submission.pk).select_for_update().only("id"):
            locked.delete()


def erase_some_of(contributor: User) -> bool:
    """Delete a slice of what someone has handed in. False once nothing is left.

    Their stars stay, hidden unless others' submissions show them: a star that was trained on must never judge.
    """
    for batch in contributor.batches.exclude(state__in=(Batch.State.WITHDRAWING, Batch.State.WITHDRAWN)):
        withdraw_batch(batch, by=contributor)
    if submissions := list(contributor.submissions.only("id", "contributor")[:SLICE]):
        for submission in submissions:
            withdraw(submission, by=contributor)
            erase(submission)
        return True
    if last := contributor.batches.first():
        last.file.delete(save=False)
        last.delete()
    return last is not None
