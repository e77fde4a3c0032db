"""What `inspect` and `classify` print and export: JSON lines for programs, or a few lines a curve for people."""

import io
import json
import re
import shutil
import sys
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import click

if TYPE_CHECKING:
    from lightcurves.stars import Failure, Star

CLASS_NAMES = {"C": "contact", "SD": "semi-detached", "D": "detached"}
CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")  # a file's own text must not steer the terminal
INDENT = 14


@dataclass
class Report:
    """Prints results as they come, and remembers whether any failed."""

    as_json: bool
    export: Path | None
    code: Literal["wd", "phoebe"]
    failed: bool = False
    stems: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")  # a star's name must not end the run in an ASCII locale

    def failure(self, failure: Failure) -> None:
        from lightcurves import Question

        self.failed = True
        line: dict[str, Any] = {"file": failure.file, "error": str(failure.error)}
        hint = ""
        if isinstance(failure.error, Question):
            line |= {"option": failure.error.option, "choices": failure.error.choices}
            hint = f" Answer with --{failure.error.option.replace('_', '-')}."
        if self.as_json:
            print(json.dumps(line), flush=True)
        else:
            print(CONTROLS.sub("?", f"Error: {failure.error}{hint}"), file=sys.stderr)

    def star(self, star: Star, additions: Sequence[Mapping[str, Any]] = ()) -> None:
        """Print each band of a star. `additions` are further keys for each; their warnings join the others."""
        from lightcurves.summary import summarise

        for i, files in enumerate(star.files):
            line = {"file": files[0], "files": files} | summarise(star.analysis, i)
            if additions:
                new = [warning for warning in additions[i]["warnings"] if warning not in line["warnings"]]
                line |= {**additions[i], "warnings": [*line["warnings"], *new]}
            if self.export:
                line["exported"] = self._write(star, i, self.export)
            print(
                json.dumps(line) if self.as_json else _for_people(line, *_reading(star, i), *_orbit(star, i)),
                flush=True,
            )

    def picture(self, line: Mapping[str, Any]) -> None:
        read = (
            "Read",
            f"a picture of about {line['cycles']:.1f} cycles, in which {line['points']:,} points were traced",
        )
        print(json.dumps(line) if self.as_json else _for_people(line, read), flush=True)

    def finish(self) -> None:
        """End with status 1 if any file failed."""
        click.get_current_context().exit(int(self.failed))

    def _write(self, star: Star, i: int, folder: Path) -> list[str]:
        from lightcurves.export import write

        curve, fold = star.analysis.curves[i], star.analysis.folds[i]
        if fold is None:
            return []
        stem = base = re.sub(r"[^\w+.-]+", "_", ".".join(filter(None, (Path(star.files[i][0]).stem, curve.band))))[:150]
        copy = 1
        while stem.lower() in self.stems:
            copy += 1
            stem = f"{base}-{copy}"
        self.stems.add(stem.lower())
        paths = {False: folder / f"{stem}.{self.code}.dat", True: folder / f"{stem}.{self.code}.binned.dat"}
        try:
            folder.mkdir(parents=True, exist_ok=True)
            for binned, path in paths.items():
                path.write_text(write(curve, fold, star.analysis.ephemeris, code=self.code, binned=binned), "utf-8")
        except OSError as error:
            raise click.ClickException(f"Cannot write to {folder}: {error.strerror}.") from error
        return [str(path) for path in paths.values()]


def _for_people(line: Mapping[str, Any], *facts: tuple[str, str]) -> str:
    width = max(shutil.get_terminal_size((110, 24)).columns, 60)
    title = ", ".join(line["files"]) + (f" ({line['band']})" if line["band"] else "")
    rows = [
        textwrap.fill(
            CONTROLS.sub("?", text),
            width,
            initial_indent=f"  {label}".ljust(INDENT),
            subsequent_indent=" " * INDENT,
            break_long_words=False,
            break_on_hyphens=False,
        )
        for label, text in (*facts, *_verdict(line))
    ]
    return "\n".join([CONTROLS.sub("?", title), *rows, ""])


def _reading(star: Star, i: int) -> Iterator[tuple[str, str]]:
    curve = star.analysis.curves[i]
    yield "Read", f"{len(curve):,} points of {curve.kind} against {curve.axis}, as {curve.format}"
    others = f"; it also has {', '.join(curve.alternatives[:6])}" if curve.alternatives else ""
    yield "Columns", ", ".join(f"{role}: {name}" for role, name in curve.columns.items()) + others
    if curve.dropped:
        yield "Left out", ", ".join(f"{count:,} {reason}" for reason, count in curve.dropped.items())
    if curve.axis == "time":
        start = (
            "an unstated zero point" if curve.first_jd is None else f"{curve.time_system or 'JD'} {curve.first_jd:.5f}"
        )
        yield "Time", f"{curve.time[-1] - curve.time[0]:,.2f} d from {start}"


def _orbit(star: Star, i: int) -> Iterator[tuple[str, str]]:
    analysis, fold = star.analysis, star.analysis.folds[i]
    if ephemeris := analysis.ephemeris:
        origin = "found by search" if analysis.given_period is None else f"given as {analysis.given_period}"
        yield "Period", f"{_measured(ephemeris.period, ephemeris.period_error, 7)} d ({origin})"
        yield "Epoch", _measured(ephemeris.epoch, ephemeris.epoch_error, 5)
    if analysis.given_period is None and analysis.search and analysis.search.candidates[1:]:
        yield "Runners-up", ", ".join(f"{period:.6f}" for period in analysis.search.candidates[1:5]) + " d"
    if fold is None:
        return
    quality = fold.quality
    if len(fold.segment_factors) > 1:
        yield "Rescaled", ", ".join(f"{name} by {factor:.4f}" for name, factor in fold.segment_factors.items())
    coverage = f"{quality.coverage:.0%} of the phases covered, largest gap {quality.largest_gap:.3f}"
    yield "Quality", f"{coverage}, scatter {quality.scatter:.2%}"
    yield "Primary", f"{quality.primary_depth:.1%} deep, {quality.primary_width:.3f} wide"
    secondary = f"{quality.secondary_depth:.1%} deep, {quality.secondary_width:.3f} wide"
    yield "Secondary", f"{secondary}, at phase {quality.secondary_phase:.3f}"
    yield "Maxima", f"differ by {quality.maxima_difference:.2%}"


def _measured(value: float, error: float | None, decimals: int) -> str:
    return f"{value:.{decimals}f}" + (f" +/- {error:.2g}" if error else "")


def _verdict(line: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    if "reliable" in line:
        yield "Class", _answer(line)
        if line["combined"]:
            yield "All bands", _answer(line["combined"])
        if line["similar"]:
            yield "Looks like", ", ".join(f"{star['name']} ({star['morphology']})" for star in line["similar"])
        if line["importance"]:
            yield "Driven by", _driving_phases(line["importance"])
        if line["reliable"]:
            yield from (("Advice", sentence) for sentence in line["advice"])
    yield from (("Warning", warning["message"]) for warning in line["warnings"])
    yield from (("Wrote", path) for path in line.get("exported", ()))


def _driving_phases(importance: Sequence[float]) -> str:
    """The weightiest ranges of phase, each with its mirror image."""
    step, half = 1 / len(importance), range(len(importance) // 2)
    weightiest = sorted(half, key=lambda place: -importance[place])[:3]
    ranges = (f"{place * step:.2f} to {(place + 1) * step:.2f} ({2 * importance[place]:.0%})" for place in weightiest)
    return f"phases {', '.join(ranges)}, on either side of the deeper minimum"


def _answer(answer: Mapping[str, Any]) -> str:
    if answer["morphology"] is None:
        return "don't know"
    name = CLASS_NAMES[answer["morphology"]]
    odds = ", ".join(f"{label} {probability:.0%}" for label, probability in answer["probabilities"].items())
    verdict = name if answer["reliable"] else f"don't know; it leans to {name}"
    return f"{verdict} ({odds}); eclipsing {answer['eclipsing']:.0%}"
