"""`ebportal train`."""

from pathlib import Path
from typing import Any

import click

from ebportal.commands.labelled import Filters, Labelled, Rate, labelled_parameters, working


@click.command()
@labelled_parameters
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="The model's new folder.")
@click.option("--network", type=click.Choice(["image", "profile"], case_sensitive=False), help="Only this network.")
@click.option("--seed", type=click.IntRange(0, 2**31), default=0, show_default=True)
@click.option(
    "--epochs", type=click.IntRange(1), default=200, show_default=True, help="Of the image network, at the most."
)
@click.option("--steps", type=click.IntRange(1), help="Of the profile network; by default more for more stars.")
@click.option("--simulations", type=click.IntRange(0), help="Synthetic binaries; by default more for more stars.")
@click.option("--filters", type=Filters(), help="Of the image network's blocks; by default the paper's.")
@click.option("--learning-rate", type=Rate(), help="Of the image network; by default the paper's.")
def train(*, out: Path, network: str | None, seed: int, **options: Any) -> None:
    """Train a model from scratch on labelled light curves, or its image network on folders of pictures.

    The model answers for the strongest kind of evidence that has stars of all three classes.
    """
    data = Labelled(*map(options.pop, ("manifest", "folders", "split", "evidence")))
    if data.folders and network == "profile":
        raise click.UsageError("The profile network needs the points of each curve. Give it a --manifest.")
    if (out / "README.md").exists() and not (out / "model.json").exists():  # Only a model is ever replaced.
        raise click.ClickException(f"{out} has a README.md that is no model's card. Name another folder.")
    chosen: dict[str, Any] = {name: value for name, value in options.items() if value is not None} | {"seed": seed}
    with working(out) as bars:
        if data.folders:
            pictures = data.pictures(seed, bars)
            from classifier.networks.picture_training import train_on_pictures
            from classifier.networks.training import Recipe

            model = train_on_pictures(pictures, Recipe(**chosen), bars.show)
            learnt = len(pictures.training) + len(pictures.validation)
        else:
            examples = [each for entry in bars.over(data.entries(), "Reading") for each in data.curves(entry)]
            from classifier.networks import training

            recipe = training.Recipe([network] if network else training.NETWORKS, **chosen)
            model, learnt = training.train(examples, recipe, bars.show), len(examples)
    model.save(out)
    click.echo(f"Wrote {out}: it answers for {model.evidence} labels, and learnt from {learnt:,} curves.")
    for name, scores in model.description["metrics"].items():
        count = sum(scores["curves"].values())
        click.echo(f"  {name}: balanced accuracy {scores['balanced_accuracy']:.3f} on {count:,} validation curves")
    if data.left_out:
        click.echo(f"{len(data.left_out):,} files could not be used; see the warnings above.")
