"""Waiting submissions whose predictions are made up, so that each test knows what the model said."""

import itertools

import pytest

from accounts.models import User
from classifier.models import ModelVersion
from classifier.networks.answers import CLASSES, Answer
from submissions.models import Prediction, Star, Submission
from submissions.ranking import join_queue, rare_classes
from submissions.stars import name_key


def favouring(morphology, confidence):
    return {name: confidence if name == morphology else (1 - confidence) / 2 for name in CLASSES}


@pytest.fixture
def version(db):
    return ModelVersion.objects.create(active=True)


@pytest.fixture
def colleague(db):
    return User.objects.create_user("henrietta", role="curator")


@pytest.fixture
def waiting(version, contributor):
    numbers = itertools.count(1)

    def make(claim="C", *, says=None, sure=0.95, image_says=None, eclipsing=1.0, split="train", star=None, **fields):
        number, says = next(numbers), says or claim or "C"
        usual = {"name": f"V{number} Tst", "ra": number % 360, "dec": number / 360, "period": 1.0}
        fields = usual | {"contributor": contributor, "evidence": "inspected"} | fields
        star = star or Star.objects.create(split=split, **{name: fields[name] for name in usual})
        star.refresh_from_db()
        submission = Submission.objects.create(star=star, morphology=claim, name_key=name_key(fields["name"]), **fields)
        networks = {"profile": favouring(says, sure), "image": favouring(image_says or says, sure)}
        answer = Answer(says, favouring(says, sure), eclipsing, reliable=eclipsing > 0.5, networks=networks).to_json()
        submission.prediction = prediction = Prediction.objects.create(
            submission=submission, model=version, morphology=says, confidence=sure, answer=answer, bands={"0": answer}
        )
        entry = join_queue(submission, prediction, rare_classes())
        Submission.objects.filter(pk=submission.pk).update(prediction=prediction, predicted_by=version, **entry)
        return Submission.objects.get(pk=submission.pk)

    return make
