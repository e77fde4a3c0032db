"""The second job: the warm model answers for rendered submissions, a batch at a time."""

import io
import logging
from datetime import timedelta

import numpy as np
from django.db import transaction
from PIL import Image

from classifier.models import ModelVersion
from classifier.networks.answers import Answer, combine, doubted
from classifier.networks.model import Model
from classifier.serving import active_model
from jobs import leases
from lightcurves.folding import unpack_fold
from lightcurves.notices import Notice
from submissions.lookalikes import find_lookalikes
from submissions.models import LightCurve, Prediction, Stage, Status, Submission
from submissions.ranking import join_queue, rare_classes
from submissions.review.second_look import doubt

log = logging.getLogger(__name__)

CLAIMED = 32
TIME_LIMIT = timedelta(minutes=2)
NO_PICTURES = "The active model has no image network, so it cannot read a picture. Send the points."


def prelabel_waiting() -> bool:
    """Answer the first waiting submissions, single uploads first. False if there were none."""
    version, model = active_model()
    waiting = Submission.with_trials.filter(stage=Stage.PREDICT).order_by("lane", "id").defer("search")
    rows = leases.claim(waiting, limit=CLAIMED)
    if not rows:
        return False
    with leases.working_on(rows, at_most=TIME_LIMIT):
        if leases.exhausted(rows[0]):
            _give_up(rows[0], version)
            return True
        answers = _answers(model, rows)
        lookalikes = {row.pk: find_lookalikes(bytes(row.signature), but=row.star_id) for row in rows}
        with transaction.atomic():
            rare = rare_classes()
            # Read anew: a curator may have decided one that was only being labelled again.
            ours = leases.held(*rows).select_related("star", "review").defer("search").order_by("pk")
            predictions = []
            for row in ours.select_for_update(no_key=True, of=["self"]):
                if answers[row.pk]:
                    predictions.append(_prediction(row, answers[row.pk], version, model.device))
                else:
                    _give_up(row, version, NO_PICTURES)
            for prediction in Prediction.objects.bulk_create(predictions):
                _record(prediction, lookalikes[prediction.submission_id], rare)
    return True


def _answers(model: Model, rows: list[Submission]) -> dict[int, dict[int, Answer]]:
    """By submission, then by light curve."""
    curves = (
        LightCurve.objects.filter(submission__in=rows, drawn=True).defer(None).defer("points", "summary", "preview")
    )
    folded, pictures = [curve for curve in curves if curve.fold], [curve for curve in curves if not curve.fold]
    given = model.predict([unpack_fold(bytes(curve.fold)) for curve in folded], explain=True) if folded else []
    if pictures and "image" in model.networks:
        seen = model.predict_pictures([np.asarray(Image.open(io.BytesIO(c.image)).convert("L")) for c in pictures])
        reasons = ([Notice(**each) for each in curve.summary.get("doubts", ())] for curve in pictures)
        given += map(doubted, seen, reasons, strict=False)
    answers: dict[int, dict[int, Answer]] = {row.pk: {} for row in rows}
    for curve, answer in zip(folded + pictures, given, strict=False):
        answers[curve.submission_id][curve.index] = answer
    return answers


def _prediction(submission: Submission, bands: dict[int, Answer], version: ModelVersion, device: str) -> Prediction:
    answer = combine(list(bands.values()))
    return Prediction(
        submission=submission,
        model=version,
        device=device,
        morphology=answer.morphology,
        confidence=max(answer.probabilities.values()),
        answer=answer.to_json(),
        bands={str(index): band.to_json() for index, band in bands.items()},
    )


def _record(prediction: Prediction, lookalikes: list[int], rare: list[str]) -> None:
    submission = prediction.submission
    submission.prediction = prediction
    changes = {"prediction": prediction, "predicted_by": prediction.model, "lookalikes": lookalikes}
    leases.release(submission, stage="", doubt=doubt(submission), **changes, **join_queue(submission, prediction, rare))


def _give_up(
    submission: Submission, version: ModelVersion, why: str = "The model failed on this curve three times."
) -> None:
    """One that was only to be labelled again keeps its state and its earlier prediction."""
    log.error("Submission %s got no prediction: %s", submission.pk, why)
    failure = {"status": Status.FAILED, "error": why} if submission.status == Status.PROCESSING else {}
    leases.release(submission, stage="", predicted_by=version, doubt=None, **failure)
