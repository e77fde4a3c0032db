"""Changing a submission in place, so that it keeps its id and its history."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction

from accounts.limits import charge
from accounts.models import User
from submissions.claims import ClaimForm, claim_values
from submissions.intake import check_files, check_room, discard, keep, reprocess
from submissions.models import Lane, Status, Submission, Upload
from submissions.review.holds import holder

MENDABLE = (Status.PROCESSING, Status.NEEDS_INPUT, Status.FAILED, Status.IN_REVIEW)


@transaction.atomic
def mend(
    submission: Submission,
    *,
    by: User | None,
    claim: Mapping[str, Any] | None = None,
    answer: str = "",
    options: Mapping[int, Mapping[str, str]] | None = None,
    add: Sequence[Upload] = (),
    remove: Collection[int] = (),
    lane: Lane = Lane.SINGLE,
) -> Submission:
    """Change an undecided submission, and have it read again.

    `claim` holds the fields to change, `answer` one of the choices of its `question`, and `options` the reading options
    to change, by upload id. An empty value clears a field or an option.
    """
    # Read again under a lock: saving the caller's copy could undo a curator's decision of a moment ago.
    submission = Submission.objects.select_for_update(no_key=True).get(pk=submission.pk)
    if by is None or submission.contributor_id != by.pk:
        raise PermissionDenied("Only its contributor may change a submission.")
    if submission.status not in MENDABLE:
        raise ValidationError(f"This submission is {submission.status}, so it can no longer be changed.")
    if submission.status == Status.IN_REVIEW and holder(submission) not in (None, by):
        raise ValidationError("A curator is looking at this submission just now. Try again in a few minutes.")
    uploads = {upload.pk: upload for upload in submission.uploads.all()}
    changed = {pk: dict(values) for pk, values in (options or {}).items()}
    remove = set(remove)
    if unknown := {*remove, *changed} - set(uploads):
        raise ValidationError({"file": f"This submission has no file with the id {min(unknown)}."})
    if answer:
        question = submission.question
        if not question:
            raise ValidationError({"answer": "This submission has no open question."})
        if question["choices"] and answer not in question["choices"]:
            raise ValidationError({"answer": f"Choose one of: {', '.join(question['choices'])}."})
        changed.setdefault(question["upload"], {})[question["option"]] = answer
    files = [upload for upload in uploads.values() if upload.pk not in remove] + list(add)
    has_solution = any(upload.kind == Upload.Kind.SOLUTION for upload in files)
    ClaimForm(claim_values(submission) | dict(claim or {}), instance=submission, has_solution=has_solution).checked()
    check_files(files)
    check_room(by, sum(upload.size for upload in add))

    for pk, values in changed.items():
        uploads[pk].options = {option: value for option, value in (uploads[pk].options | values).items() if value}
        uploads[pk].save(update_fields=["options"])
    for upload in add:
        upload.submission = submission
    keep(add, by)
    submission.uploads.filter(pk__in=remove).delete()
    charge(by, -sum(uploads[pk].size for pk in remove))
    transaction.on_commit(lambda: discard([uploads[pk] for pk in remove]))
    reprocess(submission, lane=lane)
    return submission
