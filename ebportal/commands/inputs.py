"""The arguments that `inspect` and `classify` share: which files, and what is known about them."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from lightcurves.stars import Entry

Command = Callable[..., None]

PARAMETERS = (
    click.argument("files", nargs=-1, metavar="[FILE]..."),
    click.option("--manifest", type=click.Path(path_type=Path), help="A CSV with a row for each file."),
    click.option("--join", is_flag=True, help="The files are of one star: join them, band by band."),
    click.option("--period", metavar="DAYS", help="The orbital period; searched for if not given."),
    click.option("--epoch", metavar="TIME", help="A time of primary minimum, on the file's axis or as a full JD."),
    click.option("--time", metavar="COLUMN", help="The column of times or phases, by name or by number from 1."),
    click.option("--value", metavar="COLUMN", help="The column of magnitudes or fluxes."),
    click.option("--error", metavar="COLUMN", help='The column of errors, or "none".'),
    click.option("--band-column", metavar="COLUMN", help='The column of band names, or "none".'),
    click.option("--kind", type=click.Choice(["mag", "flux"], case_sensitive=False), help="What the values are."),
    click.option("--axis", type=click.Choice(["time", "phase"], case_sensitive=False), help="What the times are."),
    click.option("--star", metavar="NAME", help="Which star, in a file that holds several."),
    click.option("--band", metavar="NAME", help="The band, for a file without a column of bands."),
    click.option("--time-system", metavar="NAME", help="Such as HJD, BJD_TDB, MJD, BTJD or HJD-2450000."),
    click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line for each light curve."),
    click.option(
        "--export",
        type=click.Path(file_okay=False, path_type=Path),
        help="Write each cleaned curve, and a binned one, into this folder for a modelling code.",
    ),
    click.option(
        "--code",
        type=click.Choice(["wd", "phoebe"], case_sensitive=False),
        default="wd",
        show_default=True,
        help="Whose columns --export writes: Wilson-Devinney's or PHOEBE's.",
    ),
)


def light_curve_parameters(command: Command) -> Command:
    """Give a command the shared arguments and options."""
    for parameter in reversed(PARAMETERS):
        command = parameter(command)
    return command


def entries(
    *, files: tuple[str, ...], manifest: Path | None, join: bool, period: str | None, epoch: str | None, **told: Any
) -> list[Entry]:
    """The files that the command line names, grouped by star."""
    from lightcurves import ReadError, ReadOptions
    from lightcurves.stars import Source, read_manifest

    if bool(files) == bool(manifest):
        raise click.UsageError("Name light-curve files or a --manifest, but not both.")
    if join and manifest:
        raise click.UsageError('In a manifest, rows are joined by giving them one value in the column "submission".')
    options = ReadOptions(**told)
    given = {key: value for key, value in (("period", period), ("epoch", epoch)) if value is not None}
    if manifest is None:
        sources = [Source(file, Path(file), given, options) for file in files]
        return [tuple(sources)] if join else [(source,) for source in sources]
    try:
        found = read_manifest(manifest, options)
    except ReadError as error:
        return [(Source(str(manifest), manifest, fault=str(error)),)]
    if not found:
        return [(Source(str(manifest), manifest, fault=f"{manifest.name} has a header but no rows."),)]
    filled = []
    for first, *rest in found:
        missing = {key: given[key] for key in given if not any(key in source.fields for source in rest)}
        filled.append((replace(first, fields={**missing, **first.fields}), *rest))
    return filled


def tracked(todo: list[Entry], description: str) -> Iterator[Entry]:
    """Each star in turn, under a progress bar on standard error."""
    import sys

    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True, soft_wrap=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    # Only where both streams are the terminal must the results be printed above the bar.
    with Progress(*columns, console=console, redirect_stdout=sys.stdout.isatty(), disable=len(todo) < 2) as progress:
        yield from progress.track(todo, description=description)
