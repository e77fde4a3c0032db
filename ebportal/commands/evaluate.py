"""`ebportal evaluate`."""

import json
import zipfile
import zlib
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ebportal.commands.labelled import Bars, Labelled, labelled_parameters, working

if TYPE_CHECKING:
    from classifier.networks.reports.report import Report

FIGURES = {"balanced_accuracy": "Balanced accuracy", "accuracy": "Accuracy"}


@click.command()
@labelled_parameters
@click.option(
    "--model",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A model folder, in place of the shipped one.",
)
@click.option(
    "--predictions",
    type=click.Path(path_type=Path),
    help="Score this CSV, and no model, on a release's test split. --manifest may then be the release's zip.",
)
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="The report's folder.")
@click.option("--json", "as_json", is_flag=True, help="Print the metrics as one line of JSON.")
def evaluate(*, model: Path | None, predictions: Path | None, out: Path, as_json: bool, **named: Any) -> None:
    """Score a model, or anyone's predictions, and write report.html, metrics.json and answers.csv."""
    data = Labelled(**named)
    if predictions and (model or data.folders):
        raise click.UsageError("--predictions takes a --manifest, and no --model.")
    with working(out) as bars:
        report = _of_predictions(predictions, data) if predictions else _of_model(model, data, bars)
    report.write(out)
    metrics = report.metrics
    for warning in metrics["warnings"]:
        click.echo(f"Warning: {warning}", err=True)
    if as_json:
        click.echo(json.dumps(metrics))
        return
    click.echo(f"Scored {metrics['scored']:,} {metrics['unit']}; ranges are 95% intervals.")
    figures = {label: metrics[key] for key, label in FIGURES.items()}
    figures |= {f"{name} recall": each["recall"] for name, each in metrics["classes"].items()}
    for label, each in (figures | {"OTHER flagged": metrics["eclipsing"]["others_flagged"]}).items():
        if each:
            counts = f", {each['count']:,} of {each['of']:,}" if "of" in each else ""
            click.echo(f"  {label:<18} {each['value']:.3f} ({each['low']:.3f} to {each['high']:.3f}){counts}")
    click.echo(f"Wrote {out / 'report.html'}, with metrics.json and answers.csv beside it.")


def _of_model(folder: Path | None, data: Labelled, bars: Bars) -> Report:
    if data.manifest and zipfile.is_zipfile(data.manifest):
        raise click.ClickException(f"{data.manifest} is a zip. To score a model, unpack it and name its manifest.csv.")
    if not (entries := data.entries("validation", "test")):
        what = "no picture for validation or testing" if data.folders else "no row with a morphology"
        raise click.ClickException(f"{data.folders or data.manifest} has {what}{' in that split' * bool(data.split)}.")

    from classifier.networks.folder import SHIPPED
    from classifier.networks.model import Model
    from classifier.networks.reports.evaluation import evaluate

    model = Model.load(folder or SHIPPED)
    read = data.cases if "image" in model.networks or data.folders else data.curves
    cases = (case for entry in bars.over(entries, "Scoring") for case in read(entry))
    name = f"The model {folder.resolve().name}" if folder else "The shipped model"
    source = (data.folders or data.manifest or Path()).resolve().name
    report = evaluate(model, cases, title=f"{name} on {source}", left_out=data.left_out)
    if not report.rows:
        raise click.ClickException("No file could be used; see the reasons above.")
    return report


def _of_predictions(predictions: Path, data: Labelled) -> Report:
    from classifier.networks.reports.predictions import score_predictions
    from lightcurves.manifest import read_rows
    from lightcurves.readers import load

    assert data.manifest
    path = data.manifest
    rows = read_rows(_zipped_manifest(path) if zipfile.is_zipfile(path) else load(path), path.name)
    split = data.split or ("test" if any("split" in row.cells for row in rows) else "all")
    return score_predictions(rows, load(predictions), predictions.name, split=split)


def _zipped_manifest(path: Path) -> bytes:
    """One byte past the limit is enough for the manifest's reader to refuse it."""
    from lightcurves.limits import MAX_MANIFEST_BYTES

    try:
        with zipfile.ZipFile(path) as archive, archive.open("manifest.csv") as member:
            return member.read(MAX_MANIFEST_BYTES + 1)
    except KeyError:
        raise click.ClickException(f"{path} has no manifest.csv at its top, so it is no release.") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise click.ClickException(f"{path} cannot be unpacked ({error}). Download it again.") from error
