"""Deciding which star a submission is about."""

import re
from collections import Counter
from collections.abc import Sequence
from uuid import UUID

from django.db.models import Q, QuerySet

from classifier.models import SeenStar
from submissions import splits
from submissions.models import Alias, Split, Star, Submission
from submissions.sky import box


def name_key(name: str) -> str:
    """One spelling for "V0523 Cas", "v523cas" and "V* V523 Cas"."""
    name = re.sub(r"^\s*v?\*+\s", "", name.casefold()).replace("−", "-")
    name = re.sub(r"(?<![\d.])0+(?=\d)", "", name)
    name = re.sub(r"(?<!\d)-|-(?!\d)", "", name)  # between digits it is the sign of a declination
    return re.sub(r"[\s_]", "", name)[:200]


def names_of(submission: Submission) -> list[str]:
    names = (name.strip()[:200] for name in (submission.name, *re.split(r"[;|,\n]", submission.aliases)))
    return [name for name in names if name_key(name)]


def identify(submission: Submission, period: float | None) -> Star:
    """The known star at this position or of this name, or a new one. Call it inside a transaction."""
    entry = _entry(submission, period)
    twins = splits.twins(entry, Star.objects.order_by("pk"))
    known = [current(star) for star in twins] + _namesakes(submission, entry)
    if submission.star_uid:
        entry.uid, known = submission.star_uid, _as_released(submission, submission.star_uid, known)
    trains = submission.split == Split.TRAIN or any(star.split == Split.TRAIN for star in known)
    if known:
        star = known[0]
        if trains or (entry.ra is not None and not splits.may_judge(entry)):
            splits.move_to_train(*known)
        if star.ra is None and entry.ra is not None and not star.public:
            Star.objects.filter(pk=star.pk).update(ra=entry.ra, dec=entry.dec)
        return star
    entry.split = _first_split(entry, submission, may_judge=splits.may_judge(entry))
    entry.save()
    return entry


def create_newcomers(periods: dict[Submission, float | None]) -> dict[Submission, Star]:
    """Make, in a few queries for all, the stars that are plainly new. The rest are left to `identify`."""
    entries = {submission: _entry(submission, period) for submission, period in periods.items()}
    keys = {submission: {name_key(name) for name in names_of(submission)} for submission in periods}
    uses = Counter(key for each in keys.values() for key in each)
    identified = Submission.objects.filter(name_key__in=uses, star__isnull=False)
    taken = {key for key, count in uses.items() if count > 1}
    taken.update(Alias.objects.filter(key__in=uses).values_list("key", flat=True))
    taken.update(identified.values_list("name_key", flat=True).distinct())
    placed = list(entries.values())
    neighbours, seen = placed + _around(placed, Star.objects.all()), _around(placed, SeenStar.objects.all())
    new = {}
    for submission, entry in entries.items():
        has_twin = any(other is not entry and splits.are_twins(entry, other) for other in neighbours)
        if not (has_twin or submission.star_uid or keys[submission] & taken):
            may_judge = entry.ra is not None and not any(splits.are_twins(entry, other) for other in seen)
            entry.split = _first_split(entry, submission, may_judge=may_judge)
            new[submission] = entry
    Star.objects.bulk_create(new.values())
    return new


def _entry(submission: Submission, period: float | None) -> Star:
    position = {"ra": submission.ra, "dec": submission.dec}
    return Star(name=str(submission), period=period, synthetic=submission.synthetic, **position)


def _first_split(entry: Star, submission: Submission, *, may_judge: bool) -> str:
    return (submission.split or splits.draw_split(entry)) if may_judge else Split.TRAIN


def _around[Placed: (Star, SeenStar)](entries: Sequence[Star], among: QuerySet[Placed]) -> list[Placed]:
    boxes = [
        box(each.ra, each.dec, splits.TWIN_RADIUS) for each in entries if each.ra is not None and each.dec is not None
    ]
    return list(among.filter(Q(*boxes, _connector=Q.OR))) if boxes else []


def current(star: Star) -> Star:
    """The star itself, or the one that it was merged into."""
    while star.merged_into:
        star = star.merged_into
    return star


def _as_released(submission: Submission, uid: UUID, probable: list[Star]) -> list[Star]:
    """A release says which of its rows are one star and which are not, whatever their names and positions."""
    if same := Star.objects.filter(uid=uid).first() or Star.objects.filter(submissions__star_uid=uid).first():
        return [current(same), *probable]
    others = Submission.objects.filter(batch=submission.batch_id, star_uid__isnull=False)
    return [star for star in probable if not others.filter(star=star).exists()]


def _namesakes(submission: Submission, entry: Star) -> list[Star]:
    """A name counts only where neither position nor period contradicts it: many people have a "V1"."""
    keys = [name_key(name) for name in names_of(submission)]
    if not keys:
        return []
    ids = {
        *Star.objects.filter(aliases__key__in=keys).values_list("pk", flat=True),
        *Submission.objects.filter(name_key__in=keys).exclude(pk=submission.pk).values_list("star", flat=True)[:100],
    }
    return [
        current(star)
        for star in Star.objects.filter(pk__in=ids - {None}).order_by("pk")
        if (star.ra is None or entry.ra is None) and splits.periods_agree(star.period, entry.period)
    ]
