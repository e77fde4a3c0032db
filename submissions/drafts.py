"""Files that wait for their form: those of a trial, and those chosen in a form that came back with an error.

A browser cannot be told to choose a file again, so the portal holds it in a draft. That is a trial with an owner and no
work to do, and expires like any other.
"""

import uuid
from collections.abc import Mapping, Sequence

from django.core.files import File
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from accounts.models import User
from submissions.intake import check_room, discard, store
from submissions.models import Status, Submission, Upload
from submissions.trials import LIFETIME

DRAFTS = 5


def find_waiting(key: str, user: User) -> Submission | None:
    """The trial, or the user's own draft, with this key. An example is nobody's to contribute."""
    try:
        trial_key = uuid.UUID(key)
    except ValueError:
        return None
    living = Submission.with_trials.filter(created__gt=timezone.now() - LIFETIME, synthetic=False)
    return living.filter(Q(contributor=None) | Q(contributor=user), trial_key=trial_key).first()


def carried(trial: Submission) -> dict[str, str]:
    """What a trial fills in: its ephemeris, as given or else as found. Never the class, which is only a prediction."""
    ephemeris = {
        "period": trial.period or (trial.used_period and float(f"{trial.used_period:.10g}")),
        "epoch": trial.epoch if trial.epoch is not None else trial.used_epoch and round(trial.used_epoch, 6),
    }
    return {name: str(value) for name, value in ephemeris.items() if value is not None}


def copy_of(upload: Upload, options: Mapping[str, str]) -> Upload:
    """The original stays, so that a trial's page stays whole, and a form can be sent a second time."""
    with upload.file.open("rb") as file:
        return store(File(file, upload.name), options=options, solution=upload.kind == Upload.Kind.SOLUTION)


@transaction.atomic
def hold(uploads: Sequence[Upload], user: User) -> Submission:
    """A new draft of these stored files. Drafts cost no quota, so each must fit it, and only a few are kept."""
    check_room(user, sum(upload.size for upload in uploads))
    draft = Submission.with_trials.create(trial_key=uuid.uuid4(), contributor=user, status=Status.NEEDS_INPUT)
    for upload in uploads:
        upload.submission = draft
        upload.save()
    drafts = Submission.with_trials.filter(contributor=user, status=Status.NEEDS_INPUT, trial_key__isnull=False)
    for old in drafts.order_by("-id")[DRAFTS:]:
        drop(old)
    return draft


def drop(draft: Submission) -> None:
    """Delete a draft, with its files."""
    uploads = list(Upload.objects.filter(submission=draft))
    draft.delete()
    transaction.on_commit(lambda: discard(uploads))
