"""Pointing out that a file or a star is here already, without betraying what others have not had accepted."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, F

from accounts.models import User
from submissions.models import Alias, Star, Status, Submission, Upload
from submissions.models.keys import begins
from submissions.sky import cone
from submissions.splits import TWIN_RADIUS
from submissions.stars import name_key

SUGGESTED = 6


@dataclass(frozen=True, slots=True)
class Remark:
    """A sentence, and the submission or the public star that it is about."""

    text: str
    submission: int | None = None
    star: int | None = None


def earlier_copies(submissions: Sequence[Submission]) -> dict[Submission, int]:
    """For each that has one: the first living submission of the same star and column from one of its files.

    The sender's own comes before anyone else's.
    """
    curves = {each: [file for file in each.uploads.all() if file.kind != Upload.Kind.SOLUTION] for each in submissions}
    uploads = Upload.objects.filter(sha256__in={file.sha256 for files in curves.values() for file in files})
    uses = dict(uploads.order_by().values_list("sha256").annotate(Count("id")))
    copies = {}
    for submission, files in curves.items():
        if mine := [(file.sha256, _reading(file.options)) for file in files if uses.get(file.sha256, 0) > 1]:
            found = Upload.objects.filter(
                sha256__in=[sha256 for sha256, _ in mine],
                submission__lt=submission.pk,
                submission__trial_key=None,
                submission__status__in=(Status.PROCESSING, Status.IN_REVIEW, Status.ACCEPTED),
            ).values_list("sha256", "options", "submission__contributor", "submission")
            same = [
                (by != submission.contributor_id, pk) for sha, how, by, pk in found[:50] if (sha, _reading(how)) in mine
            ]
            if same:
                copies[submission] = min(same)[1]
    return copies


def _reading(options: dict[str, str]) -> dict[str, str]:
    """The options that choose points from a file. The rest only say what those points are."""
    return {name: value for name, value in options.items() if name in ("value", "star")}


def visible_copy(submission: Submission, viewer: User) -> Submission | None:
    """The earlier submission of the same file, if it still stands and the viewer may know of it."""
    copy = submission.duplicate_of
    if copy is None or copy.status == Status.WITHDRAWN:
        return None
    return copy if viewer.is_curator or copy.contributor_id == viewer.pk or copy.status == Status.ACCEPTED else None


def remarks(submission: Submission, viewer: User) -> list[Remark]:
    """Reads `duplicate_of` and `star`; select them for a list."""
    found = []
    if submission.status in (Status.WITHDRAWN, Status.REJECTED):
        return []
    if copy := visible_copy(submission, viewer):
        if copy.contributor_id == viewer.pk:
            found.append(Remark(f"You have sent the same file before, in submission {copy.pk}.", submission=copy.pk))
        elif copy.status == Status.ACCEPTED:
            found.append(Remark("The same file is in the catalogue already.", star=copy.star_id))
        else:
            found.append(Remark(f"The same file is in submission {copy.pk}."))
    star = submission.star
    if star and star.public and submission.status != Status.ACCEPTED:
        found.append(Remark(f"This is probably {star.name}, which is in the catalogue already.", star=star.pk))
    return found


def own_others(submission: Submission) -> list[Submission]:
    """The contributor's other standing submissions that are probably of the same star."""
    if submission.star_id is None:
        return []
    others = Submission.objects.filter(star=submission.star_id, contributor=submission.contributor_id)
    others = others.exclude(pk__in=[submission.pk, submission.duplicate_of_id or 0]).exclude(status=Status.WITHDRAWN)
    return list(others.only("name").order_by("id")[:SUGGESTED])


def suggest_stars(name: str, position: tuple[float, float] | None) -> list[Star]:
    """Public stars at this position, then those with a name that begins so."""
    public = Star.objects.filter(public=True)
    found = list(cone(public, *position, TWIN_RADIUS).order_by(F("haversine"))[:SUGGESTED]) if position else []
    if len(key := name_key(name)) > 1:
        aliases = Alias.objects.filter(star__public=True).select_related("star")
        for matching in (aliases.filter(key=key), aliases.filter(begins("key", key)).order_by("key")):
            found += [alias.star for alias in matching[:SUGGESTED]]
    return list(dict.fromkeys(found))[:SUGGESTED]
