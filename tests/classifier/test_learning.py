"""Whole runs, through the real fine-tuning."""

import gzip
import json

import numpy as np
import pytest

from classifier.candidates import _write_report
from classifier.networks.answers import CLASSES
from classifier.versions import active_version
from submissions.models import Star
from tests.curated import curate


def contribute(label_of):
    for split, each in (("train", 20), ("test", 6)):
        for shape in CLASSES * each:
            curate(shape, label=label_of(shape), split=split)


def test_true_labels_improve_a_weak_model_and_it_goes_live(start_from, trained, client, monkeypatch):
    monkeypatch.setattr("classifier.candidates._write_report", _write_report)
    base = start_from("timid")
    contribute(lambda shape: shape)
    run = trained()
    assert (run.status, run.promoted) == ("finished", True), run.message
    assert active_version() == run.model
    assert run.model.parent == base
    scores = run.verdict["scores"]["modelled"]
    assert scores["candidate"]["log_loss"] < scores["active"]["log_loss"]
    assert run.verdict["stars"] == {"C": 6, "SD": 6, "D": 6}
    assert run.verdict["uses"] == 1
    assert run.progress[-1]["done"] == 1
    assert run.progress[-1].keys() >= {"loss", "val_loss"}
    assert not run.model.archive.storage.exists(f"snapshots/run-{run.pk}.folds")

    listed = client.get(f"/api/v1/models/{run.model_id}/").json()
    report, data = (client.get(listed[key]).getvalue() for key in ("report_url", "data_url"))
    rows = [json.loads(line) for line in gzip.decompress(data).splitlines()]
    assert {(row["star"], row["morphology"], row["use"]) for row in rows} == {
        (str(star.uid), star.morphology, "train" if star.split == "train" else "judge") for star in Star.objects.all()
    }
    assert b"Scored on 18 stars" in report
    assert not any(row["star"].encode() in report for row in rows)


@pytest.mark.parametrize("fault", ["swapped", "random", "one class"])
def test_wrong_labels_are_never_promoted_though_the_held_out_stars_have_them_too(start_from, trained, fault):
    base, rng = start_from(), np.random.default_rng(0)
    if fault == "one class":
        for shape in CLASSES * 4:  # so that there are stars enough to judge by
            curate(shape, split="train")
            curate(shape, split="test")
    swapped = {"C": "C", "SD": "D", "D": "SD"}
    contribute({"swapped": swapped.get, "random": lambda _: rng.choice(CLASSES), "one class": lambda _: "SD"}[fault])
    run = trained()
    assert (run.status, run.promoted, run.verdict["outcome"]) == ("finished", False, "unsafe"), run.message
    assert run.verdict["gain"] > 0  # the comparison alone would have been fooled
    assert active_version() == base
