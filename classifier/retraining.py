"""What the training worker does with a run: freeze, fine-tune, judge, and perhaps promote."""

import logging
import time
from collections.abc import Callable, Iterable
from datetime import timedelta
from statistics import median_high
from typing import Any

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import F
from django.utils import timezone

from classifier import snapshots, versions
from classifier.models import OPEN, JudgingStar, ModelVersion, RunStatus, TrainingRun
from classifier.networks.folder import ModelError, TrainedStar, trained_stars
from classifier.runs import CANCELLED
from jobs import leases
from jobs.nudges import nudge

log = logging.getLogger(__name__)

TIME_LIMIT = timedelta(hours=2)
NOTE_SECONDS = 1.0  # between looks at whether the run is still wanted

# Gives the curated set, given the stars that the base has learnt and a function to call now and then, which raises
# if the run is to stop.
Source = Callable[[list[TrainedStar], Callable[[], None]], Iterable[tuple[snapshots.Entry, bytes]]]


class Stopped(Exception):
    """The run was cancelled, or another worker has taken it over."""


def train_waiting(source: Source) -> bool:
    """Do the oldest open run, unless a worker has it. One whose worker died starts again from its snapshot."""
    waiting = TrainingRun.objects.filter(status__in=OPEN)
    oldest = waiting.order_by("pk").values_list("pk", flat=True).first()
    rows = leases.claim(waiting.filter(pk=oldest)) if oldest else []
    if not rows:
        return False
    run = rows[0]
    with leases.working_on(rows, at_most=TIME_LIMIT):
        try:
            _perform(run, source)
        except Stopped:
            _end(run, RunStatus.CANCELLED, CANCELLED)  # writes nothing if the run is another's by now
        except OperationalError, InterfaceError:
            raise  # the run is handed back, to start again when the database is there
        except (ModelError, snapshots.DamagedSnapshot, OSError) as error:
            log.error("Run %s failed: %s", run.pk, error)
            _end(run, RunStatus.FAILED, f"It could not go on: {error}")
        except Exception:
            log.exception("Run %s failed.", run.pk)
            _end(run, RunStatus.FAILED, "A fault in the portal stopped it. The training worker's log has the cause.")
    _tidy()
    return True


def _perform(run: TrainingRun, source: Source) -> None:
    _note(run, status=RunStatus.RUNNING, started=run.started or timezone.now(), progress=[])
    if leases.exhausted(run):
        return _end(run, RunStatus.FAILED, "Its worker died three times, so it was given up. It may lack memory.")
    while True:
        base = run.base or versions.active_version()
        _note(run, base=base)
        try:
            if not run.sha256 and (reason := _freeze(run, base, source)):
                return _end(run, RunStatus.SKIPPED, reason)
            return _train(run, base)
        except versions.DamagedModel:
            versions.replace_damaged()
            _note(run, base=None, sha256="")  # which stars may judge depends on the base


def _freeze(run: TrainingRun, base: ModelVersion, source: Source) -> str | None:
    """Store the snapshot, or say why there is nothing to do."""
    _note(run, message="Freezing the curated set.")
    with versions.unpacked(base) as folder:
        curves = source(trained_stars(folder), lambda: _note(run))
    last = TrainingRun.objects.filter(status=RunStatus.FINISHED).order_by("pk").last()
    with snapshots.freeze(curves) as frozen:
        if not frozen.curves:
            return "The curated set is empty."
        if last and last.sha256 == frozen.sha256:
            return f"The curated set has not changed since {last}."
        _note(run, **frozen.store(run))
    return None


def _train(run: TrainingRun, base: ModelVersion) -> None:
    from classifier.candidates import make_candidate  # an idle worker never loads Keras

    noted = time.monotonic()

    def report(message: str, point: dict[str, Any] | None = None) -> None:
        nonlocal noted
        if point or message != run.message or time.monotonic() - noted > NOTE_SECONDS:
            _note(run, message=message, progress=[*run.progress, point] if point else run.progress)
            noted = time.monotonic()

    candidate, verdict, judges = make_candidate(run, base, report)
    try:
        _conclude(run, base, candidate, verdict, judges)
    except Stopped:
        versions.delete_files(candidate)
        raise


@transaction.atomic
def _conclude(
    run: TrainingRun, base: ModelVersion, candidate: ModelVersion, verdict: dict[str, Any], judges: list[str]
) -> None:
    """The model, its verdict and its promotion are stored together or not at all."""
    _note(run)
    versions.lock_versions()
    active = versions.active_version()
    if verdict["outcome"] == "better" and active != base:
        verdict["outcome"] = "superseded"
        verdict["sentence"] = (
            f"The candidate is better than {base}, which it was built on. But {active} was made active during the "
            "run, so that one stays."
        )
    verdict["uses"] = _count_use(judges) if judges else 0
    candidate.parent = base
    candidate.save()
    promoted = verdict["outcome"] == "better"
    if promoted:
        versions.activate(candidate)
    _end(run, RunStatus.FINISHED, verdict["sentence"], model=candidate, verdict=verdict, promoted=promoted)


def _count_use(stars: list[str]) -> int:
    """The verdicts, this one included, that half of these stars have given. One new star makes no new test set."""
    JudgingStar.objects.bulk_create([JudgingStar(star) for star in stars], ignore_conflicts=True)
    used = JudgingStar.objects.filter(star__in=stars)
    used.update(uses=F("uses") + 1)
    return int(median_high(used.values_list("uses", flat=True)))


def _note(run: TrainingRun, **changes: Any) -> None:
    """Write to the run's row, if the run is still wanted and still ours."""
    if not leases.held(run).filter(cancelling=False).update(cancelling=False, **changes):
        raise Stopped
    for name, value in changes.items():
        setattr(run, name, value)


def _end(run: TrainingRun, status: RunStatus, message: str, **changes: Any) -> None:
    if leases.release(run, status=status, message=message, ended=timezone.now(), **changes):
        nudge("submissions.retrain")


def _tidy() -> None:
    """It covers earlier runs too, whose workers may have died at this point."""
    for run in TrainingRun.objects.exclude(status__in=OPEN).exclude(folds="").only("pk"):
        snapshots.discard(run)
        TrainingRun.objects.filter(pk=run.pk).update(folds="")
    versions.prune()
