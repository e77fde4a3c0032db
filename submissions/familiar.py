"""Pointing out that a file or a star is here already, without betraying what others have not had accepted."""

from dataclasses import dataclass

from accounts.models import User
from submissions.models import Alias, Star, Status, Submission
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
    found = list(cone(public, *position, TWIN_RADIUS).order_by("haversine")[:SUGGESTED]) if position else []
    if len(key := name_key(name)) > 1:
        aliases = Alias.objects.filter(star__public=True).select_related("star")
        for matching in (aliases.filter(key=key), aliases.filter(begins("key", key)).order_by("key")):
            found += [alias.star for alias in matching[:SUGGESTED]]
    return list(dict.fromkeys(found))[:SUGGESTED]
