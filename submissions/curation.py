"""The curated set, and what each star shows of it."""

from copy import copy

from django.db import transaction
from django.db.models import QuerySet

from submissions import splits
from submissions.models import Alias, Batch, Evidence, Split, Star, Status, Submission
from submissions.models.star import DISPUTED
from submissions.ranking import place_again
from submissions.stars import name_key, names_of

_SHOWN = ("name", "aliases", "ra", "dec", "period", "used_period", "depth", "label", "label_evidence", "synthetic")


def standing() -> QuerySet[Submission]:
    """What is accepted, and not about to go with its batch or its account: a worker withdraws those in slices."""
    accepted = Submission.objects.filter(status=Status.ACCEPTED)
    return accepted.exclude(batch__state=Batch.State.WITHDRAWING).exclude(contributor__leaving=True)


def curated() -> QuerySet[Submission]:
    """What may be trained on and released: standing, and about a star that is not disputed."""
    return standing().exclude(star__morphology=DISPUTED)


@transaction.atomic
def refresh_star(star: Star) -> None:
    """Make a star say what its accepted submissions say, and no more. Call it after any change to them."""
    # Two of a star's submissions may be decided at once; whoever comes second waits here, and then sees both.
    star.refresh_from_db(from_queryset=Star.objects.select_for_update(no_key=True))
    earlier = copy(star)
    accepted = sorted(Submission.objects.filter(star=star, status=Status.ACCEPTED).only(*_SHOWN), key=_authority)
    names: dict[str, str] = {}
    for name in (name for submission in accepted for name in names_of(submission)):
        names.setdefault(name_key(name), name)
    star.public = bool(accepted)
    if accepted:
        _describe(star, accepted, names)
    else:
        star.morphology, star.evidence, star.cover, star.depth = "", "", None, None
    star.save()
    star.aliases.all().delete()
    Alias.objects.bulk_create(Alias(star=star, key=key, name=name) for key, name in names.items())
    if (star.ra, star.dec, star.period) != (earlier.ra, earlier.dec, earlier.period) or star.public > earlier.public:
        _keep_split(star, earlier)
    place_again(star)


def _authority(submission: Submission) -> tuple[int, int]:
    return Evidence.values.index(submission.label_evidence), submission.pk


def _describe(star: Star, accepted: list[Submission], names: dict[str, str]) -> None:
    best = accepted[0]
    star.morphology = best.label if all(each.label == best.label for each in accepted) else DISPUTED
    star.evidence = best.label_evidence
    star.cover = cover = next((each for each in accepted if each.depth is not None), best)  # a picture has no depth
    star.depth = cover.depth
    star.name = names.get(name_key(star.name)) or next(iter(names.values()), f"Star {star.pk}")
    star.ra, star.dec = next(((each.ra, each.dec) for each in accepted if each.ra is not None), (None, None))
    star.period = next(filter(None, (each.used_period or each.period for each in accepted)), None)
    star.synthetic = any(each.synthetic for each in accepted)


def _keep_split(star: Star, earlier: Star) -> None:
    """A new position or period may reveal a twin, and must not hide that a model has learnt the old one."""
    if earlier.ra is not None and not splits.are_twins(star, earlier):
        place = {"ra": earlier.ra, "dec": earlier.dec, "period": earlier.period}
        if not star.merged.filter(**place).exists():
            star.merged.create(name=star.name, split=star.split, **place)
    if (
        star.split == Split.TRAIN
        or not splits.may_judge(star)
        or splits.twins(star, Star.objects.filter(split=Split.TRAIN))
    ):
        splits.move_to_train(star)
