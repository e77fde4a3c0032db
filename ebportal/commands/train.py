"""`ebportal train`."""

import sys
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING

import click

from ebportal.commands.report import CONTROLS

if TYPE_CHECKING:
    from classifier.networks.examples import Example
    from classifier.networks.training import Progress


@click.command()
@click.option("--manifest", required=True, type=click.Path(path_type=Path), help="A CSV of files and their labels.")
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="The model's new folder.")
@click.option("--network", type=click.Choice(["image", "profile"], case_sensitive=False), help="Only this network.")
@click.option("--seed", type=click.IntRange(0, 2**31), default=0, show_default=True)
@click.option(
    "--epochs", type=click.IntRange(1), default=200, show_default=True, help="Of the image network, at the most."
)
@click.option("--steps", type=click.IntRange(1), help="Of the profile network; by default more for more stars.")
@click.option("--simulations", type=click.IntRange(0), help="Synthetic binaries; by default more for more stars.")
def train(
    *,
    manifest: Path,
    out: Path,
    network: str | None,
    seed: int,
    epochs: int,
    steps: int | None,
    simulations: int | None,
) -> None:
    """Train a model from scratch on labelled light curves.

    The model answers for the strongest kind of evidence that has stars of all three classes.
    """
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress, TaskID

    from lightcurves.notices import LightCurveError

    _claim(out)
    columns, tasks = (*Progress.get_default_columns(), MofNCompleteColumn()), dict[str, TaskID]()
    try:
        with Progress(*columns, console=Console(stderr=True, soft_wrap=True), refresh_per_second=2) as bars:

            def progress(task: str, done: int, total: int) -> None:
                if task not in tasks:
                    tasks[task] = bars.add_task(task)
                bars.update(tasks[task], completed=done, total=total)

            examples, failures = _read(manifest, progress)
            from classifier.networks import training

            networks = [network] if network else training.NETWORKS
            model = training.train(examples, training.Recipe(networks, seed, simulations, steps, epochs), progress)
    except LightCurveError as error:
        raise click.ClickException(CONTROLS.sub("?", str(error))) from error
    model.save(out)
    click.echo(f"Wrote {out}: it answers for {model.evidence} labels, and learnt from {len(examples):,} curves.")
    for name, scores in model.description["metrics"].items():
        count = sum(scores["curves"].values())
        click.echo(f"  {name}: balanced accuracy {scores['balanced_accuracy']:.3f} on {count:,} validation curves")
    if failures:
        click.echo(f"{failures:,} files could not be used; see the warnings above.")


def _claim(out: Path) -> None:
    """Find out before the work, not after it, that the result cannot be written. Only a model is ever replaced."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        if (out / "README.md").exists() and not (out / "model.json").exists():
            raise click.ClickException(f"{out} has a README.md that is no model's card. Name another folder.")
        TemporaryFile(dir=out).close()
    except OSError as error:
        raise click.ClickException(f"Cannot write to {out}: {error.strerror}.") from error


def _read(manifest: Path, progress: "Progress") -> "tuple[list[Example], int]":
    """The labelled curves, and how many files gave none. Rows without a morphology are passed over unread."""
    from classifier.networks.examples import examples_of
    from lightcurves.stars import Failure, analyse_all, read_manifest

    entries = [entry for entry in read_manifest(manifest) if any("morphology" in each.fields for each in entry)]
    examples: list[Example] = []
    failures = 0
    for done, entry in enumerate(entries, 1):
        for result in analyse_all([entry]):
            found = [] if isinstance(result, Failure) else list(examples_of(result))
            examples += found
            if not found:
                failures += 1
                why = result.error if isinstance(result, Failure) else f"{result.name} could not be folded."
                print(CONTROLS.sub("?", f"Left out: {why}"), file=sys.stderr)
        progress("Reading", done, len(entries))
    return examples, failures
