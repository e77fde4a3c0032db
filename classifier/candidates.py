"""Fine-tuning a model on a snapshot, and gathering what the gate needs to judge the result."""

import tempfile
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from statistics import fmean
from typing import Any, Protocol

from classifier import gate, reporting, snapshots, versions
from classifier.models import ModelVersion, TrainingRun
from classifier.networks.backend import keras
from classifier.networks.finetune import Point, finetune
from classifier.networks.model import Model
from classifier.networks.reference import reference_set
from classifier.networks.simulations import simulate
from classifier.panels import convene
from classifier.snapshots import Use
from lightcurves.folding import Folded

IMPOSTORS = 60


class Report(Protocol):
    """Says what the run is doing, with a point of its learning curves. It raises if the run is to stop."""

    def __call__(self, message: str, point: Point | None = None) -> None: ...


def make_candidate(
    run: TrainingRun, base: ModelVersion, report: Report
) -> tuple[ModelVersion, dict[str, Any], list[str]]:
    """The stored candidate, whose row is not yet saved; the verdict; and the stars that gave it."""
    examples = snapshots.read(run, Use.TRAIN)
    report(f"Loading {base}.")
    try:
        with versions.unpacked(base) as start, tempfile.TemporaryDirectory() as scratch:
            out = Path(scratch) if run.stars_trained_on else start  # with every star held out, nothing is learnt
            if out != start:
                finetune(
                    start,
                    out,
                    examples,
                    seed=int(run.sha256[:7], 16),
                    on_progress=partial(report, f"Fine-tuning {base}."),
                )
            tuned = Model.load(out)
            evidence = _examine(run, base, Model.load(start), tuned, report)
            verdict, candidate = gate.decide(evidence), versions.store(out)
            _write_report(run, candidate, tuned, evidence, report)
    finally:
        keras.backend.clear_session()  # the worker lives on, and would keep each run's graphs
    scores = {name: pair["candidate"] for name, pair in verdict["scores"].items() if pair}
    candidate.metrics = candidate.metrics | {"held_out": scores}
    return candidate, verdict, [] if verdict["needed"] else list(evidence.judges.stars)


def _write_report(
    run: TrainingRun, candidate: ModelVersion, tuned: Model, evidence: gate.Evidence, report: Report
) -> None:
    if evidence.judges.stars:
        stars, title = snapshots.read(run, Use.JUDGE), f"The model of {run} on held-out modelled stars"
    else:
        stars, title = iter(reference_set()), f"The model of {run} on the synthetic reference set"
    try:
        reporting.write(candidate, tuned, stars, title, partial(report, "Writing the report."))
    except Exception:
        versions.delete_files(candidate)
        raise


def _examine(run: TrainingRun, base: ModelVersion, active: Model, candidate: Model, report: Report) -> gate.Evidence:
    def pause() -> None:
        report("Scoring both models on the held-out stars.")

    return gate.Evidence(
        judges=convene(snapshots.read(run, Use.JUDGE), active, candidate, pause),
        others=convene(snapshots.read(run, Use.COMPARE), active, candidate, pause),
        reference=convene(reference_set(), active, candidate, pause),
        eclipsing=(_tells_binaries(active), _tells_binaries(candidate)),
        earlier_reference_losses=list(_reference_losses(base)),
    )


@cache
def _impostors() -> list[Folded]:
    return [example.fold for example in simulate(0, IMPOSTORS, seed=2**32)]  # no run's seed is as large


def _tells_binaries(model: Model) -> float:
    """The balanced accuracy of "does it eclipse?" on synthetic stars."""
    binaries = model.predict([example.fold for example in reference_set()[:IMPOSTORS]])
    kept = fmean(answer.eclipsing >= 0.5 for answer in binaries)
    return (kept + fmean(answer.eclipsing < 0.5 for answer in model.predict(_impostors()))) / 2


def _reference_losses(version: ModelVersion) -> Iterator[float]:
    """Of each ancestor, as measured by the run that built on it."""
    line = [version, *versions.ancestors(version)]
    for verdict in TrainingRun.objects.filter(model__in=line).values_list("verdict", flat=True):
        if verdict:
            yield verdict["scores"]["reference"]["active"]["log_loss"]
