"""A grid search over the image network's filters and learning rate, which can be stopped and taken up again."""

import hashlib
import sqlite3
from collections.abc import Sequence
from functools import partial
from itertools import accumulate, product
from operator import mul
from pathlib import Path
from typing import Any

import optuna
from filelock import FileLock, Timeout
from optuna.trial import TrialState

from classifier.networks import image
from classifier.networks.backend import keras
from classifier.networks.folder import ModelError
from classifier.networks.reports import charts
from classifier.networks.reports.pages import page, table
from classifier.networks.training import Progress

Stack = tuple[int, ...]
Run = dict[str, Any]

# Three to five blocks that begin with 16 or 32 filters, and double them at each block but two at the most.
STACKS = tuple(
    tuple(accumulate(steps, mul, initial=first))
    for blocks, first in product((3, 4, 5), (16, 32))
    for steps in product((1, 2), repeat=blocks - 1)
    if steps.count(1) <= 2
)
LEARNING_RATES = (1e-3, 1e-4, 1e-5)
FIRST_RUNS = 3  # are never dropped, since the others are measured against them


def search(
    training: image.Labelled,
    validation: image.Labelled,
    out: Path,
    *,
    stacks: Sequence[Stack],
    rates: Sequence[float],
    epochs: int,
    seed: int,
    progress: Progress,
) -> list[Run]:
    """Do the runs that `out` does not hold yet, and write the table and chart after each. Returns all, best first."""
    # The paper's winner goes first, then its learning rate, so that poor runs have good ones to be measured against.
    grid = sorted(
        dict.fromkeys(product(stacks, rates)), key=lambda run: (run[1] != image.LEARNING_RATE, run[0] != image.FILTERS)
    )
    try:
        with FileLock(out / "search.lock", timeout=0):
            study = _study(out, _fingerprint(training, validation, epochs, seed), epochs)
            while True:
                runs = _finished(study)
                done = {(run["filters"], run["learning_rate"]) for run in runs}
                waiting = [(stack, rate) for stack, rate in grid if (_named(stack), rate) not in done]
                progress("Runs", len(grid) - len(waiting), len(grid))
                if runs:
                    _write(
                        out,
                        runs,
                        waiting=len(waiting),
                        training=len(training.labels),
                        validation=len(validation.labels),
                    )
                if not waiting:
                    return runs
                _run(study, training, validation, *waiting[0], epochs=epochs, seed=seed, progress=progress)
    except Timeout:
        raise ModelError(f"Another search is running in {out}. Wait for it, or name another folder.") from None


def _named(stack: Stack) -> str:
    return ",".join(map(str, stack))


def _fingerprint(training: image.Labelled, validation: image.Labelled, epochs: int, seed: int) -> str:
    digest = hashlib.sha256(f"{epochs} {seed}".encode())
    for data in (training, validation):
        digest.update(data.images.tobytes() + data.labels.tobytes())
    return digest.hexdigest()


def _study(out: Path, fingerprint: str, epochs: int) -> optuna.Study:
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    pruner = optuna.pruners.MedianPruner(FIRST_RUNS, n_warmup_steps=max(epochs // 10, 2))
    # The path stays out of the URL, where a "?" or "%" in it would mean something else.
    connect = partial(sqlite3.connect, out / "search.sqlite3")
    storage = optuna.storages.RDBStorage("sqlite://", engine_kwargs={"creator": connect})
    study = optuna.create_study(
        storage=storage, study_name="grid", direction="maximize", pruner=pruner, load_if_exists=True
    )
    if study.user_attrs.get("fingerprint", fingerprint) != fingerprint:
        raise ModelError(f"The search in {out} had other data, epochs or seed. Give the same, or name another folder.")
    study.set_user_attr("fingerprint", fingerprint)
    for killed in study.get_trials(states=[TrialState.RUNNING]):  # We hold the lock, so nobody is running it.
        study.tell(killed.number, state=TrialState.FAIL)
    return study


def _finished(study: optuna.Study) -> list[Run]:
    trials = study.get_trials(deepcopy=False, states=[TrialState.COMPLETE, TrialState.PRUNED])
    return sorted(
        (trial.user_attrs["run"] for trial in trials), key=lambda run: (-run["val_accuracy"], run["val_loss"])
    )


def _run(
    study: optuna.Study,
    training: image.Labelled,
    validation: image.Labelled,
    stack: Stack,
    rate: float,
    *,
    epochs: int,
    seed: int,
    progress: Progress,
) -> None:
    trial, dropped = study.ask(), False

    def judge(epoch: int, logs: dict[str, float]) -> None:
        nonlocal dropped
        progress("Epochs", epoch + 1, epochs)
        trial.report(logs["val_accuracy"], epoch + 1)
        if epoch + 1 < epochs and trial.should_prune():
            dropped = referee.model.stop_training = True

    referee = keras.callbacks.LambdaCallback(on_epoch_end=judge)
    network, history = image.fit(
        training, validation, filters=stack, learning_rate=rate, epochs=epochs, seed=seed, callbacks=[referee]
    )
    count = len(history["loss"])
    best = max(range(count), key=lambda epoch: (history["val_accuracy"][epoch], -history["val_loss"][epoch]))
    run = {"filters": _named(stack), "learning_rate": rate, "parameters": network.count_params(), "epochs": count}
    figures = {name: history[name][best] for name in ("accuracy", "val_accuracy", "loss", "val_loss")}
    trial.set_user_attr("run", run | {"dropped": dropped} | figures)
    if dropped:
        study.tell(trial, state=TrialState.PRUNED)
    else:
        study.tell(trial, figures["val_accuracy"])
    keras.backend.clear_session()  # or each run's graph would stay


def _write(out: Path, runs: Sequence[Run], **counts: int) -> None:
    html = page("search.html", title="Search for the image network", runs=runs, chart=charts.grid(runs), **counts)
    (out / "search.html").write_text(html, encoding="utf-8")
    (out / "search.csv").write_text(table(list(runs[0]), [list(run.values()) for run in runs]), encoding="utf-8")
