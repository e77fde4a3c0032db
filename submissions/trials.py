"""Classifying without an account. A trial is reached only by its key, and goes with its files after a day."""

import re
import uuid
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import QuerySet
from django.http import QueryDict
from django.shortcuts import get_object_or_404
from django.utils import timezone

from submissions.claims import NumberField
from submissions.downloads import remove_outdated
from submissions.erasure import erase
from submissions.examples import EXAMPLES
from submissions.intake import OPTIONS, checked_option, reprocess, stored, submit
from submissions.models import Submission, Upload

LIFETIME = timedelta(hours=24)
REMOVED_AT_ONCE = 50
PEEKED_BYTES = 32_000


class EphemerisForm(forms.Form):
    period = NumberField(required=False, label="Period in days, if you know it")
    epoch = NumberField(required=False)

    def clean_period(self) -> float | None:
        period: float | None = self.cleaned_data["period"]
        if period is not None and period <= 0:
            raise ValidationError("The period must be a positive number of days.")
        return period

    def checked(self) -> dict[str, Any]:
        """Only the fields that were sent, since an empty one clears its value."""
        if not self.is_valid():
            raise ValidationError(self.errors.as_data())
        return {name: value for name, value in self.cleaned_data.items() if name in self.data}


def living_trials() -> QuerySet[Submission]:
    """A row with a key and a contributor is a form's draft, which expires alike but is no trial."""
    recent = Submission.with_trials.filter(created__gt=timezone.now() - LIFETIME)
    return recent.filter(trial_key__isnull=False, contributor=None).defer("search")


def expiry(trial: Submission) -> datetime:
    return trial.created + LIFETIME


def first_rows(upload: Upload) -> str:
    """How a text table begins, for whoever has to name its columns. Empty for any other file."""
    with suppress(FileNotFoundError), upload.file.open("rb") as file:
        start = file.read(PEEKED_BYTES)
        lines = [] if b"\0" in start else start.decode("utf-8-sig", errors="replace").splitlines()
        for place, line in enumerate(lines):
            if len(re.findall(r"\d[.,]\d", line)) >= 2 and not line.startswith(("#", "\\", "SIMPLE")):
                return "\n".join(row[:500] for row in lines[max(place - 1, 0) : place + 3])
    return ""


def start_trial(files: Sequence[File[Any]], said: QueryDict) -> Submission:
    """Have some files classified, or what `said` holds as `pasted` text or names as an `example`."""
    trial = Submission(trial_key=uuid.uuid4(), **EphemerisForm(said).checked())
    if name := said.get("example"):
        if name not in EXAMPLES:
            raise ValidationError({"example": f"Choose one of: {', '.join(EXAMPLES)}."})
        example = EXAMPLES[name]
        files = [ContentFile(example.path.read_bytes(), name=example.path.name)]
        trial = Submission(trial_key=trial.trial_key, name=f"Synthetic {example.title.lower()}", synthetic=True)
    elif (pasted := said.get("pasted", "")).strip():
        files = [*files, ContentFile(pasted.encode(), name="pasted.txt")]
    with stored(files, [], said) as uploads:
        if system := checked_option("time_system", said.get("time_system", "")):
            for upload in uploads:
                upload.options.setdefault("time_system", system)
        return submit(trial, uploads)


@transaction.atomic
def change_trial(key: uuid.UUID, said: Mapping[str, Any]) -> Submission:
    """Read and classify again, with another `period` or `epoch`, or other reading options.

    The options hold for the file whose id is `upload`, or else for all. An empty value clears what was given before.
    """
    trial = get_object_or_404(living_trials().defer(None).select_for_update(no_key=True), trial_key=key)
    for name, value in EphemerisForm(said).checked().items():
        setattr(trial, name, value)
    options = {name: checked_option(name, said[name]) for name in OPTIONS if name in said}
    uploads = [upload for upload in trial.uploads.all() if said.get("upload", "") in ("", str(upload.pk))]
    if not uploads:
        raise ValidationError({"upload": "This trial has no file with that id."})
    for upload in uploads if options else []:
        upload.options = {name: value for name, value in (upload.options | options).items() if value}
        upload.save(update_fields=["options"])
    reprocess(trial)
    return trial


def end_trial(trial: Submission) -> None:
    """Delete it now. It is made to expire first, so that after a crash `remove_expired` finishes the work."""
    Submission.with_trials.filter(pk=trial.pk).update(created=timezone.now() - LIFETIME)
    erase(trial)
    remove_outdated()


def remove_expired() -> bool:
    """Delete some of the trials that are past their time. False if there were none."""
    expired = Submission.with_trials.filter(trial_key__isnull=False, created__lte=timezone.now() - LIFETIME)
    trials = list(expired.order_by("created").only("id")[:REMOVED_AT_ONCE])
    for trial in trials:
        erase(trial)
    return bool(trials)
