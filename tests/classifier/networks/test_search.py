import csv
from types import SimpleNamespace

import numpy as np
import pytest
from filelock import FileLock

from classifier.networks import image
from classifier.networks.folder import ModelError
from classifier.networks.search import LEARNING_RATES, STACKS, search

DATA = image.Labelled(np.zeros((3, 128, 128), np.uint8), np.arange(3))


@pytest.fixture
def started(monkeypatch):
    """The stacks that were trained, by a stand-in whose accuracy is its first count of filters, in hundredths."""
    stacks = []

    def fit(training, validation, *, filters, epochs, callbacks, **recipe):
        stacks.append(filters)
        network = SimpleNamespace(stop_training=False, count_params=lambda: 1)
        callbacks[0].set_model(network)
        for epoch in range(epochs):
            callbacks[0].on_epoch_end(epoch, {"val_accuracy": filters[0] / 100})
            if network.stop_training:
                break
        return network, dict.fromkeys(
            ("accuracy", "val_accuracy", "loss", "val_loss"), [filters[0] / 100] * (epoch + 1)
        )

    monkeypatch.setattr(image, "fit", fit)
    monkeypatch.setattr("keras.backend.clear_session", lambda: None)
    return stacks


def run(out, *firsts, progress=lambda *state: None, seed=0):
    return search(DATA, DATA, out, stacks=[(n,) for n in firsts], rates=[1e-4], epochs=6, seed=seed, progress=progress)


def test_the_grid_is_as_large_as_the_papers_and_has_its_winner():
    assert (len(set(STACKS)), len(LEARNING_RATES)) == (44, 3)
    assert (32, 32, 64, 128, 256) in STACKS


def test_a_hopeless_run_is_dropped_and_a_better_one_wins(started, tmp_path):
    runs = run(tmp_path, 70, 80, 60, 33, 90)
    assert [(each["filters"], each["epochs"]) for each in runs] == [
        ("90", 6),
        ("80", 6),
        ("70", 6),
        ("60", 6),
        ("33", 2),
    ]
    with (tmp_path / "search.csv").open() as file:
        assert [row["dropped"] for row in csv.DictReader(file)] == ["False"] * 4 + ["True"]
    assert "--filters 90 --learning-rate 0.0001" in (tmp_path / "search.html").read_text(encoding="utf-8")


def test_a_stopped_search_repeats_only_the_run_that_was_cut_short(started, tmp_path):
    def stop(task, done, total):
        if len(started) == 2 and task == "Epochs":
            raise InterruptedError

    (out := tmp_path / "100%? sure").mkdir()
    with pytest.raises(InterruptedError):
        run(out, 50, 60, 70, progress=stop)
    assert len(run(out, 50, 60, 70)) == 3
    assert list(tmp_path.iterdir()) == [out]
    assert started == [(50,), (60,), (60,), (70,)]


def test_a_folder_takes_neither_two_searches_at_once_nor_runs_that_cannot_be_compared(started, tmp_path):
    run(tmp_path, 50)
    with pytest.raises(ModelError, match="other data, epochs or seed"):
        run(tmp_path, 60, seed=1)
    with FileLock(tmp_path / "search.lock"), pytest.raises(ModelError, match="Another search"):
        run(tmp_path, 60)
