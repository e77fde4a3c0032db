"""`ebportal classify`."""

import dataclasses
import functools
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import click

from ebportal.commands.inputs import entries, light_curve_parameters, tracked
from ebportal.commands.pictures import Traced, curves_or_pictures
from ebportal.commands.report import Report

if TYPE_CHECKING:
    from classifier.networks.answers import Answer
    from classifier.networks.model import Model
    from lightcurves.stars import Failure, Star

# A batch goes to the networks when it is full, holds many points, or has kept the user waiting.
BATCH_STARS, BATCH_POINTS, BATCH_SECONDS = 64, 1_000_000, 3.0


@click.command()
@light_curve_parameters
@click.option(
    "--model",
    "folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A model folder, in place of the shipped one.",
)
@click.option("--explain", is_flag=True, help="Also say which phases drove each answer.")
def classify(
    *,
    as_json: bool,
    export: Path | None,
    code: Literal["wd", "phoebe"],
    folder: Path | None,
    explain: bool,
    **inputs: Any,
) -> None:
    """Say whether light curves, or pictures of folded ones, are of contact, semi-detached or detached binaries."""
    from lightcurves.stars import Star

    report = Report(as_json, export, code)
    model = functools.cache(lambda: _load(folder))  # only once something has been folded
    todo = tracked(entries(**inputs), "Classifying")
    for batch in _batches(result for entry in todo for result in curves_or_pictures(entry)):
        folds = [fold for star in batch if isinstance(star, Star) for fold in star.analysis.folds if fold is not None]
        answers = iter(model().predict(folds, explain=explain) if folds else ())
        for result in batch:
            if isinstance(result, Star):
                report.star(result, _additions([None if f is None else next(answers) for f in result.analysis.folds]))
            elif isinstance(result, Traced):
                _picture(result, model(), report)
            else:
                report.failure(result)
    report.finish()


def _picture(traced: Traced, model: Model, report: Report) -> None:
    from classifier.networks.answers import doubted
    from classifier.networks.folder import ModelError
    from lightcurves.stars import Failure

    try:
        (answer,) = model.predict_pictures([traced.picture.image])
    except ModelError as error:
        report.failure(Failure(traced.source.file, ModelError(f"{traced.source.file}: {error}")))
    else:
        line, (keys,) = traced.line(), _additions([doubted(answer, traced.picture.doubts)])
        report.picture(line | keys | {"warnings": line["warnings"] + keys["warnings"]})


def _load(folder: Path | None) -> Model:
    from classifier.networks.folder import SHIPPED
    from classifier.networks.model import Model

    try:
        return Model.load(folder or SHIPPED)
    except (OSError, ValueError) as error:
        raise click.ClickException(f"{folder or SHIPPED} holds no model that can be loaded: {error}") from error


def _batches(results: Iterable[Star | Traced | Failure]) -> Iterator[list[Star | Traced | Failure]]:
    from lightcurves.stars import Star

    batch: list[Star | Traced | Failure] = []
    points, start = 0, time.monotonic()
    for result in results:
        batch.append(result)
        points += sum(map(len, result.analysis.curves)) if isinstance(result, Star) else 0
        if len(batch) >= BATCH_STARS or points >= BATCH_POINTS or time.monotonic() - start > BATCH_SECONDS:
            yield batch
            batch, points, start = [], 0, time.monotonic()
    yield batch


def _additions(answers: Sequence[Answer | None]) -> list[dict[str, Any]]:
    """The keys that `classify` adds for each band of one star."""
    from classifier.networks.answers import combine

    given = [answer for answer in answers if answer is not None]
    combined = _keys(combine(given)) if len(given) > 1 else None
    return [_keys(answer) | {"combined": combined} for answer in answers]


def _keys(answer: Answer | None) -> dict[str, Any]:
    if answer is None:
        unknown = dict.fromkeys(("morphology", "probabilities", "eclipsing"))
        lists = "advice", "similar", "importance", "warnings"
        return unknown | {"reliable": False, "networks": {}} | {key: [] for key in lists}
    return {
        "morphology": answer.morphology,
        "probabilities": answer.probabilities,
        "eclipsing": answer.eclipsing,
        "reliable": answer.reliable,
        "networks": answer.networks,
        "advice": answer.advice,
        "similar": [star._asdict() for star in answer.similar],
        "importance": answer.importance,
        "warnings": [dataclasses.asdict(notice) for notice in answer.warnings],
    }
