"""Review together with the real workers and the shipped model."""

import pytest

from classifier.models import ModelVersion
from classifier.versions import activate
from submissions import prelabel
from submissions.relabel import requeue_outdated
from submissions.review import decide
from submissions.review.second_look import doubted
from tests.conftest import api, synthetic


def test_a_fixed_ephemeris_is_folded_again_in_its_place_and_can_be_undone(submitted, work, curator):
    period = synthetic("C", 1).period
    submission = submitted("C", 1, period=period / 2)
    queued, address = submission.queued, f"/api/v1/submissions/{submission.pk}/ephemeris/"
    assert [api(curator).post(address, {"period": bad}).status_code for bad in (0, "nan", "inf")] == [400] * 3
    fix = api(curator).post(address, {"period": period}).json()
    work()
    submission.refresh_from_db()
    assert (submission.status, submission.queued) == ("in_review", queued)
    assert submission.used_period == pytest.approx(period, rel=1e-3)
    assert str(period / 2) in fix["comment"]

    api(curator).post(f"/api/v1/reviews/{fix['id']}/undo/")
    work()
    submission.refresh_from_db()
    assert submission.used_period == pytest.approx(period / 2, rel=1e-3)


def test_a_new_model_is_asked_about_accepted_labels(submitted, work, curator, shipped_row):
    right, wrong = submitted("D", 2), submitted("D", 2, morphology="C", name="Mislabelled")
    assert (wrong.chief_reason, wrong.prelabel) == ("against_claim", "D")
    for submission in (right, wrong):
        decide(submission, by=curator, decision="accept")
    assert list(doubted()) == [wrong]
    activate(ModelVersion.objects.create(**shipped_row))
    assert list(doubted()) == []
    requeue_outdated()
    work()
    assert list(doubted()) == [wrong]


def test_a_decision_made_while_the_model_labels_again_stands(submitted, work, curator, shipped_row, monkeypatch):
    submission = submitted()
    activate(newer := ModelVersion.objects.create(**shipped_row))
    requeue_outdated()

    def decide_meanwhile(signature, but):
        decide(submission, by=curator, decision="accept")
        return []

    monkeypatch.setattr(prelabel, "find_lookalikes", decide_meanwhile)
    work()
    submission.refresh_from_db()
    assert (submission.status, submission.prediction.model) == ("accepted", newer)
