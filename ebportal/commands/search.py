"""`ebportal search`."""

from pathlib import Path
from typing import Any

import click

from ebportal.commands.labelled import Filters, Labelled, Rate, labelled_parameters, working


@click.command()
@labelled_parameters
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="The search's folder.")
@click.option("--filters", type=Filters(), multiple=True, help="A stack to try; may repeat. By default 44 stacks.")
@click.option("--learning-rate", type=Rate(), multiple=True, help="May repeat. By default 1e-3, 1e-4 and 1e-5.")
@click.option("--epochs", type=click.IntRange(1), default=200, show_default=True, help="Of each run, at the most.")
@click.option("--seed", type=click.IntRange(0, 2**31), default=0, show_default=True)
def search(
    *,
    out: Path,
    filters: tuple[tuple[int, ...], ...],
    learning_rate: tuple[float, ...],
    epochs: int,
    seed: int,
    **named: Any,
) -> None:
    """Try a grid of filters and learning rates for the image network, and chart the result.

    Run it again with the same folder to go on where it stopped, or to add to the grid.
    """
    data = Labelled(**named)
    with working(out) as bars:
        split = data.pictures(seed, bars)
        from classifier.networks import search as grid

        stacks, rates = filters or grid.STACKS, learning_rate or grid.LEARNING_RATES
        runs = grid.search(
            *split.labelled(), out, stacks=stacks, rates=rates, epochs=epochs, seed=seed, progress=bars.show
        )
    best = runs[0]
    click.echo(f"{len(runs):,} runs, of which {sum(run['dropped'] for run in runs):,} were dropped early.")
    click.echo(
        f"Best: --filters {best['filters']} --learning-rate {best['learning_rate']:g}, with a balanced accuracy of "
        f"{best['val_accuracy']:.3f} on the {len(split.validation):,} validation curves that chose it."
    )
    click.echo(f"Wrote {out / 'search.html'}, with search.csv beside it.")
