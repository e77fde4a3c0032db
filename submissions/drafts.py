"""Files that wait for their form: those of a trial, and those chosen in a form that came back with an error.

A browser cannot be told to choose a file again, so the portal holds it in a draft. That is a trial with an owner and no
work to do, and expires like any other.
"""

import uuid
from collections.abc import Sequence

from django.core.files import File
from django.db import transaction
from django.db.models import Q

from accounts.models import User
from submissions.intake import discard, store
from submissions.models import Status, Submission, Upload

DRAFTS = 5


def find_waiting(key: str, user: User) -> Submission | None:
    """The trial, or the user's own draft, with this key."""
    try:
        trial_key = uuid.UUID(key)
    except ValueError:
        return None
    return Submission.with_trials.filter(Q(contributor=None) | Q(contributor=user), trial_key=trial_key).first()


def copy_of(upload: Upload) -> Upload:
    """A trial keeps its own files, so that its page stays whole until it expires."""
    with upload.file.open("rb") as file:
        return store(File(file, upload.name), options=upload.options, solution=upload.kind == Upload.Kind.SOLUTION)


@transaction.atomic
def hold(uploads: Sequence[Upload], user: User) -> Submission:
    """A new draft, to which the uploads move. Drafts cost no quota, so only the newest few are kept."""
    draft = Submission.with_trials.create(trial_key=uuid.uuid4(), contributor=user, status=Status.NEEDS_INPUT)
    for upload in uploads:
        upload.submission = draft
        upload.save()
    for old in Submission.with_trials.filter(contributor=user, trial_key__isnull=False).order_by("-id")[DRAFTS:]:
        drop(old)
    return draft


def drop(draft: Submission) -> None:
    """Delete a draft, with the files that it still has."""
    uploads = list(Upload.objects.filter(submission=draft))
    draft.delete()
    transaction.on_commit(lambda: discard(uploads))
