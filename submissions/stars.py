"""Deciding which star a submission is about."""

import re

from submissions import splits
from submissions.models import Split, Star, Submission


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
    entry = Star(
        name=str(submission), ra=submission.ra, dec=submission.dec, period=period, synthetic=submission.synthetic
    )
    twins = splits.twins(entry, Star.objects.order_by("pk"))
    known = [current(star) for star in twins] + _namesakes(submission, entry)
    if submission.star_uid:
        entry.uid, known = submission.star_uid, _as_released(submission, known)
    trains = submission.split == Split.TRAIN or any(star.split == Split.TRAIN for star in known)
    if known:
        star = known[0]
        if trains or (entry.ra is not None and not splits.may_judge(entry)):
            splits.move_to_train(*known)
        if star.ra is None and entry.ra is not None and not star.public:
            Star.objects.filter(pk=star.pk).update(ra=entry.ra, dec=entry.dec)
        return star
    entry.split = Split.TRAIN if not splits.may_judge(entry) else submission.split or splits.draw_split(entry)
    entry.save()
    return entry


def current(star: Star) -> Star:
    """The star itself, or the one that it was merged into."""
    while star.merged_into:
        star = star.merged_into
    return star


def _as_released(submission: Submission, probable: list[Star]) -> list[Star]:
    """A release says which of its rows are one star and which are not, whatever their names and positions."""
    uid = submission.star_uid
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
