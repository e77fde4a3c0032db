"""What `train`, `evaluate` and `search` share: labelled data, an output folder, and progress bars."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, Any

import click

from ebportal.commands.inputs import Command
from ebportal.commands.pictures import is_picture
from ebportal.commands.report import CONTROLS

if TYPE_CHECKING:
    from classifier.networks.examples import Example
    from classifier.networks.picture_sets import Pictured
    from classifier.networks.picture_training import Split
    from lightcurves.stars import Entry

MOST_BLOCKS, MOST_FILTERS = 7, 1024  # Each block halves a side of 128 pixels.


class Rate(click.ParamType[float]):
    name = "rate"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        rate: float = click.FLOAT.convert(value, param, ctx)
        if not 0 < rate <= 1:  # Click's own range lets "nan" through.
            self.fail("A learning rate lies above 0, and at 1 at the most.", param, ctx)
        return rate


class Filters(click.ParamType[tuple[int, ...]]):
    name = "N,N,..."

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> tuple[int, ...]:
        counts = [click.IntRange(1, MOST_FILTERS).convert(each, param, ctx) for each in value.split(",")]
        if len(counts) > MOST_BLOCKS:
            self.fail(f"The network can have {MOST_BLOCKS} blocks at the most.", param, ctx)
        return tuple(counts)


def labelled_parameters(command: Command) -> Command:
    for parameter in (
        click.option(
            "--evidence",
            type=click.Choice(["modelled", "inspected", "catalogue"], case_sensitive=False),
            default="catalogue",
            show_default=True,
            help="Of the labels of --folders, unless they are a release's.",
        ),
        click.option(
            "--split",
            type=click.Choice(["train", "test", "all"], case_sensitive=False),
            help="Only the rows of the manifest that have this split.",
        ),
        click.option(
            "--folders",
            type=click.Path(exists=True, file_okay=False, path_type=Path),
            help="Pictures, in place of a manifest: the folder with training_set/ and validation_set/, or a release.",
        ),
        click.option("--manifest", type=click.Path(path_type=Path), help="A CSV of files and their labels."),
    ):
        command = parameter(command)
    return command


@dataclass
class Labelled:
    """The data that the command line names. A file that cannot be used is reported, and the others go on."""

    manifest: Path | None
    folders: Path | None
    split: str | None
    evidence: str
    left_out: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        if bool(self.manifest) == bool(self.folders):
            raise click.UsageError("Give --manifest or --folders, but not both.")
        if self.manifest and self.manifest.is_dir():
            raise click.UsageError(
                f"{self.manifest} is a folder. Name its manifest.csv, or use --folders for pictures."
            )
        if self.folders and self.split:
            raise click.UsageError("--split is for a manifest. The folders' own names say what each is for.")

    def entries(self, *folders: str) -> list[Entry]:
        """The manifest's labelled rows, or the pictures of the named splits."""
        from lightcurves.stars import read_manifest

        if self.folders:
            from classifier.networks.picture_sets import picture_sets

            sets = picture_sets(self.folders, self.evidence)
            return [(source,) for name in folders for source in sets.get(name, ())]
        assert self.manifest
        return [
            entry
            for entry in read_manifest(self.manifest)
            if any("morphology" in each.fields or each.fault for each in entry)
            and (
                self.split in (None, "all") or any(each.fields.get("split", "").lower() == self.split for each in entry)
            )
        ]

    def curves(self, entry: Entry) -> Iterator[Example]:
        from classifier.networks.examples import examples_of
        from lightcurves.stars import Failure, analyse_all

        for result in analyse_all([entry]):
            found = [] if isinstance(result, Failure) else list(examples_of(result))
            if not found:
                self._leave(str(result.error) if isinstance(result, Failure) else f"{result.name} could not be folded.")
            yield from found

    def cases(self, entry: Entry) -> Iterator[Example | Pictured]:
        """Its curves; where it has only pictures, those."""
        from classifier.networks.picture_sets import pictured
        from lightcurves.notices import LightCurveError

        tables = () if self.folders else tuple(source for source in entry if not is_picture(source))
        if tables:
            yield from self.curves(tables)
            return
        for source in (source for source in entry if "morphology" in source.fields):
            try:
                yield pictured(source)
            except LightCurveError as error:
                self._leave(str(error))

    def pictures(self, seed: int, bars: Bars) -> Split:
        """What the image network alone learns from, and what validates it."""
        from classifier.networks.picture_sets import as_pictured

        sides = (self.entries("train"), self.entries("validation") if self.folders else [])
        training, validation = (
            [as_pictured(case) for entry in bars.over(side, task) for case in self.cases(entry)]
            for side, task in zip(sides, ("Reading", "Reading the validation set"), strict=True)
        )
        from classifier.networks.picture_training import Split

        return Split.of(training, validation, seed)

    def _leave(self, why: str) -> None:
        self.left_out.append(CONTROLS.sub("?", why))
        print(f"Left out: {self.left_out[-1]}", file=sys.stderr)


@dataclass(frozen=True, slots=True)
class Bars:
    show: Callable[[str, int, int], None]  # the task, how much of it is done, and of how much

    def over(self, entries: Sequence[Entry], task: str) -> Iterator[Entry]:
        for done, entry in enumerate(entries, 1):
            yield entry
            self.show(task, done, len(entries))


@contextmanager
def working(out: Path) -> Iterator[Bars]:
    """Bars on standard error, and faults in the input as plain messages. An unwritable `out` is found out first."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress, TaskID

    from lightcurves.notices import LightCurveError

    columns, tasks = (*Progress.get_default_columns(), MofNCompleteColumn()), dict[str, TaskID]()
    try:
        out.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=out).close()
    except OSError as error:
        raise click.ClickException(f"Cannot write to {out}: {error.strerror}.") from error
    try:
        with Progress(*columns, console=Console(stderr=True, soft_wrap=True), refresh_per_second=2) as bars:

            def show(task: str, done: int, total: int) -> None:
                if task not in tasks:
                    tasks[task] = bars.add_task(task)
                bars.update(tasks[task], completed=done, total=total)

            yield Bars(show)
    except LightCurveError as error:
        raise click.ClickException(CONTROLS.sub("?", str(error))) from error
