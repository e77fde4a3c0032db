"""Where a submission's files are served."""

from django.urls import reverse

from submissions.models import Submission


def file_url(name: str, submission: Submission, *place: int | str) -> str:
    """The path of one of the API's file endpoints. A trial's carries its key."""
    query = {"key": str(submission.trial_key)} if submission.trial_key else None
    return reverse(f"api:{name}", args=(submission.pk, *place), query=query)
