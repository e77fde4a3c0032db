"""The first job: read a submission's files, fold them and render them."""

import logging
import time
from dataclasses import asdict, dataclass, field
from datetime import timedelta
from typing import Any

from django.db import transaction

from classifier.networks.shape import signature
from jobs import leases
from jobs.nudges import nudge
from lightcurves import LightCurve as Curve
from lightcurves import LightCurveError, Question, ReadError, ReadOptions, join, read_bytes
from lightcurves.analysis import Analysis, analyse
from lightcurves.folding import pack_fold
from lightcurves.limits import MAX_POINTS
from lightcurves.rendering import png, render
from lightcurves.storage import pack
from lightcurves.summary import summarise
from submissions.familiar import earlier_copies
from submissions.models import Lane, LightCurve, Stage, Status, Submission, Upload
from submissions.previews import prepared_preview
from submissions.readings import reading_of
from submissions.stars import create_newcomers, identify
from submissions.terms import credit_to_surveys

log = logging.getLogger(__name__)

CLAIMED = {Stage.INGEST: 16, Stage.INGEST_LARGE: 1}
TIME_LIMIT = {Stage.INGEST: timedelta(seconds=90), Stage.INGEST_LARGE: timedelta(minutes=5)}
SLICE_SECONDS = 0.3
QUICK_POINTS = 20_000


@dataclass
class Outcome:
    """What reading found: the submission's changed fields, and its light curves."""

    changes: dict[str, Any]
    curves: list[LightCurve] = field(default_factory=list)


def ingest_waiting(stage: Stage) -> bool:
    """Work for a moment on the waiting submissions, single uploads first. False if there were none."""
    rows = leases.claim(
        Submission.with_trials.filter(stage=stage).order_by("lane", "id").prefetch_related("uploads"),
        limit=CLAIMED[stage],
    )
    if not rows:
        return False
    if rows[-1].lane != Lane.SINGLE:
        nudge(f"submissions.{stage}")  # so that an idle worker joins in
    deadline, outcomes = time.monotonic() + SLICE_SECONDS, []
    with leases.working_on(rows, at_most=TIME_LIMIT[stage]):
        for row in rows:
            outcomes.append(_examine(row))
            if time.monotonic() > deadline:
                break
        with transaction.atomic():
            _record(dict(zip(rows, outcomes, strict=False)))
            leases.hand_back(rows[len(outcomes) :])
    for following in {outcome.changes["stage"] for outcome in outcomes} - {""}:
        nudge(f"submissions.{following}")
    return True


def _examine(submission: Submission) -> Outcome:
    if leases.exhausted(submission):
        return _stopped(Status.FAILED, "Reading these files stopped or hung a worker three times, so it was given up.")
    try:
        return _read_and_fold(submission)
    except FileNotFoundError:
        return _stopped(Status.FAILED, "The stored file is missing. Send it again.")
    except leases.OUTAGES:
        raise
    except ReadError as error:
        return _stopped(Status.FAILED, str(error))
    except LightCurveError as error:
        return _stopped(Status.NEEDS_INPUT, str(error))
    except Exception:
        log.exception("Submission %s could not be processed.", submission.pk)
        return _stopped(Status.FAILED, "A fault in the portal stopped the work. The file is kept; tell the operator.")


def _stopped(status: Status, error: str, question: dict[str, Any] | None = None) -> Outcome:
    return Outcome({"stage": "", "status": status, "error": error.replace("\0", "")[:2000], "question": question})


def _read_and_fold(submission: Submission) -> Outcome:
    curves: list[Curve] = []
    pictures = []
    for upload in submission.uploads.all():
        if upload.kind == Upload.Kind.SOLUTION:
            continue
        with upload.file.open("rb") as file:
            data = file.read()
        if upload.kind == Upload.Kind.PICTURE:
            pictures.append(_picture(data, upload))
            continue
        options = ReadOptions(**{"time_system": submission.time_system or None} | upload.options)
        try:
            curves += (read := read_bytes(data, upload.name, options))
        except Question as asked:
            question = {"upload": upload.pk, "option": asked.option, "choices": asked.choices}
            return _stopped(Status.NEEDS_INPUT, str(asked), question)
        if submission.trial_key:
            submission.readings[str(upload.pk)] = reading_of(read)
        points = sum(map(len, curves))
        if points > MAX_POINTS:
            raise ReadError(f"The files have more than {MAX_POINTS:,} points together, which is the limit.")
        if points > QUICK_POINTS and submission.stage == Stage.INGEST:
            return Outcome({"stage": Stage.INGEST_LARGE})  # it was small only because it was compressed
    outcome = Outcome({})
    if curves:
        periodogram = submission.trial_key is not None
        outcome = _folded(
            analyse(join(curves), period=submission.period, epoch=submission.epoch, periodogram=periodogram)
        )
    outcome.curves += pictures
    outcome.changes |= credit_to_surveys(submission, curves)
    if any(curve.drawn for curve in outcome.curves):
        outcome.changes["stage"] = Stage.PREDICT
    else:
        remarks = {notice.message for curve in curves for notice in curve.warnings}
        said = (notice["message"] for curve in outcome.curves for notice in curve.summary["warnings"])
        causes = dict.fromkeys(sorted(said, key=remarks.__contains__))  # the reader's remarks come after the cause
        outcome.changes |= _stopped(Status.NEEDS_INPUT, " ".join(["Nothing could be folded.", *causes])).changes
    return outcome


def _picture(data: bytes, upload: Upload) -> LightCurve:
    from lightcurves.pictures import read_picture

    picture = read_picture(data, upload.name)
    summary = {"warnings": list(map(asdict, picture.warnings)), "doubts": list(map(asdict, picture.doubts))}
    return LightCurve(band=upload.options.get("band", ""), summary=summary, image=png(picture.image), drawn=True)


def _folded(analysis: Analysis) -> Outcome:
    curves = [
        LightCurve(
            band=(curve.band or "")[:100],
            summary=summarise(analysis, index),
            points=pack(curve),
            fold=pack_fold(fold) if fold else b"",
            image=png(render(fold)) if fold else b"",
            preview=prepared_preview(curve, fold, bands=len(analysis.curves)),
            drawn=fold is not None,
        )
        for index, (curve, fold) in enumerate(zip(analysis.curves, analysis.folds, strict=True))
    ]
    best = max(filter(None, analysis.folds), key=lambda fold: (fold.quality.usable, len(fold.phase)), default=None)
    ephemeris, search = analysis.ephemeris, analysis.search
    changes = {
        "used_period": ephemeris.period if ephemeris else None,
        "used_epoch": ephemeris.epoch if ephemeris else None,
        "period_error": ephemeris.period_error if ephemeris else None,
        "epoch_error": ephemeris.epoch_error if ephemeris else None,
        "suggested_period": analysis.suggested_period,
        "search": search
        and {
            "candidates": list(search.candidates),
            "periods": [float(f"{period:.7g}") for period in search.periods],
            "power": [float(f"{power:.3g}") for power in search.power],
        },
        "warnings": [asdict(notice) for notice in analysis.warnings],
        "signature": signature(best).tobytes() if best else b"",
        "depth": best.quality.primary_depth if best else None,
    }
    return Outcome(changes, curves)


def _record(outcomes: dict[Submission, Outcome]) -> None:
    """Queries cost as much as the folding does, so most of them serve the whole slice."""
    ours = set(leases.held(*outcomes).select_for_update(no_key=True).order_by("pk").values_list("pk", flat=True))
    outcomes = {row: outcome for row, outcome in outcomes.items() if row.pk in ours}
    periods = {
        row: outcome.changes.get("used_period") or row.period
        for row, outcome in outcomes.items()
        if outcome.changes["stage"] == Stage.PREDICT and row.trial_key is None
    }
    newcomers, copies = create_newcomers(periods), earlier_copies(list(periods))
    for row, outcome in outcomes.items():
        changes = outcome.changes | {"prediction": None, "readings": row.readings}
        if row in periods:
            changes |= {"star": newcomers.get(row) or identify(row, periods[row]), "duplicate_of": copies.get(row)}
        leases.release(row, **changes)
        for index, curve in enumerate(outcome.curves):
            curve.submission, curve.index = row, index
    LightCurve.objects.filter(submission__in=ours).delete()
    LightCurve.objects.bulk_create(curve for outcome in outcomes.values() for curve in outcome.curves)
