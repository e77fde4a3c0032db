"""A run's life: one at a time, skipped, cancelled, killed. Fine-tuning itself is in test_learning."""

import shutil
from datetime import timedelta
from pathlib import Path

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from classifier import gate
from classifier.models import ModelVersion, TrainingRun
from classifier.runs import cancel, request_run
from classifier.versions import activate, active_version
from submissions.models import Star, Submission
from submissions.tasks import retrain
from tests.conftest import api
from tests.curated import curate

LOADED = {}
POINT = {"network": "profile", "step": 1, "done": 0.5, "loss": 0.5}


class Killed(BaseException):
    """Like kill -9, it lets no handler of ours run."""


@pytest.fixture
def during_training(start_from, monkeypatch):
    """Replaces fine-tuning by a copy of the base, and calls what is appended to this list in the middle of it."""
    from classifier import candidates

    start_from()
    events = []
    load, reference = candidates.Model.load, candidates.reference_set()[:6]

    def finetune(start, out, examples, *, seed, on_progress):
        list(examples)
        on_progress(POINT)
        while events:
            events.pop()()
        on_progress(POINT | {"step": 2, "done": 1.0})
        shutil.copytree(start, out, dirs_exist_ok=True)

    def load_once(folder):
        weights = Path(folder, "profile.npz").read_bytes()
        return LOADED.get(weights) or LOADED.setdefault(weights, load(folder))

    monkeypatch.setattr(candidates, "finetune", finetune)
    monkeypatch.setattr(candidates, "reference_set", lambda: reference)
    monkeypatch.setattr(candidates.Model, "load", load_once)
    monkeypatch.setattr(candidates.keras.backend, "clear_session", lambda: None)
    curate()
    return events


def expire_leases():
    TrainingRun.objects.update(leased_until=timezone.now() - timedelta(seconds=1))


def die():
    raise Killed


def test_with_too_few_stars_a_run_finishes_stores_its_model_and_both_scores(during_training, admin):
    curate("C", split="test")
    curate("D", split="test", evidence="catalogue")
    client = api(admin)
    made = client.post("/api/v1/training-runs/", {}, format="json").json()
    assert made["status"] == "queued"
    retrain()
    run = client.get(f"/api/v1/training-runs/{made['id']}/").json()
    assert (run["status"], run["promoted"]) == ("finished", False)
    assert run["verdict"]["outcome"] == "not_enough_stars"
    assert run["verdict"]["needed"] == {"C": 2, "SD": 3, "D": 3}
    assert "2 contact, 3 semi-detached, 3 detached" in run["message"]
    assert all(set(run["verdict"]["scores"][panel]) == {"active", "candidate"} for panel in ("modelled", "other"))
    listed = {model["id"]: model["active"] for model in api().get("/api/v1/models/").json()["results"]}
    assert listed == {run["base"]: True, run["model"]: False}


def test_a_run_finishes_even_if_every_star_is_held_out(during_training, trained):
    Star.objects.update(split="test")
    during_training.append(die)
    assert trained().model


def test_a_run_is_skipped_only_while_the_curated_set_is_empty_or_unchanged(during_training, trained):
    Submission.objects.update(status="in_review")
    assert (run := trained()).status == "skipped"
    assert "empty" in run.message
    Submission.objects.update(status="accepted")
    first = trained()
    assert (run := trained()).status == "skipped"
    assert run.message == f"The curated set has not changed since run {first.pk}."
    Star.objects.update(morphology="SD")
    assert trained().status == "finished"


def test_a_second_run_waits_for_the_first_and_a_third_is_the_second(during_training, trained):
    asked = []

    def ask_twice_and_wake_another_worker():
        asked.extend([request_run(by=None), request_run(by=None)])
        retrain()
        assert list(TrainingRun.objects.order_by("pk").values_list("status", "progress")) == [
            ("running", [POINT]),
            ("queued", []),
        ]

    during_training.append(ask_twice_and_wake_another_worker)
    assert trained().status == "finished"
    assert asked[0] == asked[1]


def test_a_cancelled_run_leaves_no_model_and_does_not_count_as_the_last(during_training, trained, admin):
    during_training.append(lambda: cancel(TrainingRun.objects.get()))
    run = trained()
    assert (run.status, run.model, ModelVersion.objects.count()) == ("cancelled", None, 1)
    assert api(admin).post(f"/api/v1/training-runs/{run.pk}/cancel/").status_code == 400
    queued = request_run(by=admin)
    assert api(admin).post(f"/api/v1/training-runs/{queued.pk}/cancel/").json()["status"] == "cancelled"
    assert trained().status == "finished"


def test_after_a_killed_worker_the_run_starts_again_from_the_same_snapshot(during_training, trained):
    during_training.append(die)
    with pytest.raises(Killed):
        trained()
    curate("D")
    retrain()
    assert TrainingRun.objects.get().status == "running"  # its lease has yet to run out
    expire_leases()
    retrain()
    run = TrainingRun.objects.get()
    assert (run.status, run.stars_trained_on, ModelVersion.objects.count()) == ("finished", 1, 2)


def test_a_run_that_keeps_killing_its_worker_fails(during_training):
    request_run(by=None)
    for _ in range(3):
        during_training.append(die)
        with pytest.raises(Killed):
            retrain()
        expire_leases()
    retrain()
    assert TrainingRun.objects.get().status == "failed"


def test_a_snapshot_that_was_altered_is_not_trained_on(during_training, trained):
    during_training.append(die)
    with pytest.raises(Killed):
        trained()
    run = TrainingRun.objects.get()
    with default_storage.open(run.folds.name, "r+b") as folds:
        folds.seek(-9, 2)
        folds.write(b"altered")
    expire_leases()
    retrain()
    run.refresh_from_db()
    assert (run.status, run.model) == ("failed", None)
    assert "checksum" in run.message


def test_a_run_on_a_damaged_model_builds_on_the_one_before(during_training, trained):
    sound = active_version()
    activate(ModelVersion.objects.create(archive=default_storage.save("models/bad", ContentFile(b"x")), parent=sound))
    run = trained()
    assert (run.status, run.base, active_version()) == ("finished", sound, sound)


def test_a_rollback_during_a_run_is_not_overridden(during_training, start_from, trained, monkeypatch):
    earlier, decide = active_version(), gate.decide
    start_from()
    monkeypatch.setattr(gate, "decide", lambda evidence: decide(evidence) | {"outcome": "better"})
    during_training.append(lambda: activate(earlier))
    run = trained()
    assert (run.status, run.promoted, run.verdict["outcome"]) == ("finished", False, "superseded")
    assert active_version() == earlier


def test_a_test_set_that_gains_a_star_is_still_the_same_test_set(during_training, trained):
    for shape in ("C", "SD", "D") * 3:
        curate(shape, split="test")
    assert trained().verdict["uses"] == 1
    curate("C", split="test")
    assert trained().verdict["uses"] == 2


def test_only_admins_direct_training_and_curators_may_follow_it(contributor, curator, admin):
    run = request_run(by=admin)
    for user, reads in ((None, 401), (contributor, 403), (curator, 200)):
        for path in ("training-runs/", f"training-runs/{run.pk}/", "training-schedule/"):
            assert api(user).get(f"/api/v1/{path}").status_code == reads
        for path in ("training-runs/", f"training-runs/{run.pk}/cancel/", "models/1/activate/"):
            assert api(user).post(f"/api/v1/{path}").status_code in (401, 403)
        assert api(user).patch("/api/v1/training-schedule/", {"enabled": False}).status_code in (401, 403)
