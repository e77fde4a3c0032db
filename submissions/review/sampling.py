"""Accepting a whole batch after curators have checked a random sample of it."""

import random
import time
from dataclasses import dataclass
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet

from accounts.models import User
from jobs import leases
from jobs.nudges import nudge
from submissions.models import Batch, Decision, Review, Sample, Status, Submission, Way
from submissions.review.grid import accept_as_claimed, uncontested
from submissions.review.holds import check_impartial

# A batch with 15% of wrong claims passes with a chance of 0.85^30 + 30 * 0.15 * 0.85^29 = 4.8%.
SIZE = 30
FAULTS_ALLOWED = 1
SLICE = 200
SLICE_SECONDS = 1


@dataclass(frozen=True, slots=True)
class Tally:
    """What became of the members of a sample."""

    sound: list[Submission]  # accepted just as they were sent
    faulty: list[Submission]
    unchecked: list[Submission]

    @property
    def failed(self) -> bool:
        return len(self.faulty) > FAULTS_ALLOWED

    @property
    def passed(self) -> bool:
        return not self.failed and not self.unchecked


@transaction.atomic
def draw_sample(batch: Batch, *, by: User) -> Sample:
    """The batch's one sample: were a second allowed, a bad batch could be drawn from until it passed."""
    check_impartial(by, [batch.contributor_id])
    batch.refresh_from_db(from_queryset=Batch.objects.select_for_update(no_key=True))
    if drawn := Sample.objects.filter(batch=batch).first():
        return drawn
    if batch.state == Batch.State.UNPACKING or batch.submissions.filter(status=Status.PROCESSING).exists():
        raise ValidationError("The batch is still being read. Draw the sample when all of it is in the queue.")
    population = list(uncontested(batch.submissions.all()).values_list("pk", flat=True))
    if not population:
        raise ValidationError("Nothing in this batch is waiting to be accepted as claimed.")
    sample = Sample.objects.create(batch=batch, population=len(population))
    sample.members.set(random.SystemRandom().sample(population, min(SIZE, len(population))))
    return sample


def tally(sample: Sample) -> Tally:
    """A member that needed any mending is a fault, even if it was accepted afterwards."""
    mendings = Review.objects.filter(
        submission=OuterRef("pk"), decision__in=(Decision.RETURN, Decision.REFOLD), undone_by=None
    )
    found = Tally([], [], [])
    for member in sample.members.annotate(mended=Exists(mendings)).defer("search").order_by("pk"):
        as_claimed = member.label == member.morphology and member.evidence in ("", member.label_evidence)
        if not member.mended and member.status in (Status.IN_REVIEW, Status.PROCESSING):
            found.unchecked.append(member)
        elif not member.mended and member.status == Status.ACCEPTED and as_claimed:
            found.sound.append(member)
        else:
            found.faulty.append(member)
    return found


@transaction.atomic
def accept_batch(sample: Sample, *, by: User) -> None:
    """Have a worker accept, as claimed, the rest of what the sample was drawn from."""
    check_impartial(by, [sample.batch.contributor_id])
    found = tally(sample)
    if found.failed:
        raise ValidationError(
            f"{len(found.faulty)} of the sample were not as claimed, so review this batch one by one."
        )
    if found.unchecked:
        raise ValidationError(f"{len(found.unchecked)} of the sample are still to be checked.")
    Sample.objects.filter(pk=sample.pk, accepting=False).update(accepting=True, accepted_by=by, reached=0)
    sample.refresh_from_db()
    nudge("submissions.accept_batches")


def _rest(sample: Sample) -> QuerySet[Submission]:
    """The model has no say in this. What was mended since the draw is not what the sample stood for.

    Nor is what a curator has singled out, even by an undo. A whole gridful that was undone is not singled out.
    """
    untouched = Submission.objects.filter(batch=sample.batch_id, queued__lte=sample.created)
    noticed = Review.objects.filter(submission=OuterRef("pk"), undoes=None).exclude(
        way=Way.GRID, decision=Decision.ACCEPT
    )
    return uncontested(untouched.filter(~Exists(noticed)))


def accept_waiting() -> bool:
    """Work for a moment on a batch that is to be accepted. False if there was none."""
    claimed = leases.claim(Sample.objects.filter(accepting=True).order_by("pk"))
    if not claimed:
        return False
    sample, deadline = claimed[0], time.monotonic() + SLICE_SECONDS
    rest = _rest(sample)
    ids = list(rest.filter(pk__gt=sample.reached).order_by("pk").values_list("pk", flat=True)[:SLICE])
    if not ids or sample.accepted_by is None or leases.exhausted(sample):
        leases.release(sample, accepting=False)
        return True
    with leases.working_on(claimed, at_most=timedelta(minutes=2)):
        for pk in ids:
            with transaction.atomic():
                review = accept_as_claimed(rest, pk, by=sample.accepted_by, way=Way.BATCH)
                Sample.objects.filter(pk=sample.pk).update(reached=pk, accepted=F("accepted") + int(bool(review)))
            if time.monotonic() > deadline:
                break
    leases.release(sample)
    return True
