"""From a manifest, or a list of files, to analysed stars. One bad file or row never stops the others."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from lightcurves.curve import LightCurve
from lightcurves.joining import join
from lightcurves.manifest import parse_morphology, parse_number, parse_position, read_rows
from lightcurves.notices import LightCurveError
from lightcurves.readers import load, read_bytes
from lightcurves.readers.options import ReadOptions

if TYPE_CHECKING:
    from lightcurves.analysis import Analysis

logger = logging.getLogger(__name__)

# The manifest's columns that say how to read a row's file, and the option that each sets.
READING_FIELDS = {
    **{name: name for name in ("band", "time_system", "band_column", "kind", "axis", "star")},
    **{f"{name}_column": name for name in ("time", "value", "error")},
}
EVIDENCE = ("modelled", "inspected", "catalogue")


@dataclass(frozen=True, slots=True)
class Source:
    """One file, and what was said about it."""

    file: str  # as the user gave it
    path: Path
    fields: Mapping[str, str] = field(default_factory=dict)  # manifest fields
    options: ReadOptions = field(default_factory=ReadOptions)
    place: str | None = None  # the manifest and line that name it
    fault: str | None = None  # why its row cannot be used


Entry = tuple[Source, ...]  # the files of one star


@dataclass(frozen=True, slots=True)
class Star:
    """The files of one star, read, joined and analysed."""

    name: str
    analysis: Analysis
    files: tuple[tuple[str, ...], ...]  # for each of the analysis's curves, the files that it came from
    fields: Mapping[str, str]  # manifest fields; of several rows, the first that has each
    morphology: str | None = None
    evidence: str | None = None
    ra: float | None = None  # degrees
    dec: float | None = None


@dataclass(frozen=True, slots=True)
class Failure:
    """A file that gave no light curve."""

    file: str
    error: LightCurveError


def analyse_manifest(path: Path) -> Iterator[Star | Failure]:
    """Each star of a manifest in turn, with its labels. For a progress bar, pass `read_manifest` to `analyse_all`."""
    return analyse_all(read_manifest(path))


def read_manifest(path: Path, options: ReadOptions | None = None) -> list[Entry]:
    """A manifest's files, grouped by `submission`. `options` hold where a row does not say otherwise."""
    entries: dict[str | int, list[Source]] = {}
    for row in read_rows(load(path), path.name):
        file = row.cells.get("file", "")
        told = {option: row.cells[name] for name, option in READING_FIELDS.items() if name in row.cells}
        place = f"{path.name}, line {row.line}"
        source = Source(
            file=file or str(path),
            path=path.parent / file,
            fields=row.cells,
            options=replace(options or ReadOptions(), **told),
            place=place,
            fault=None if file else f"{place}: {row.fault or 'the row names no file.'}",
        )
        entries.setdefault(row.cells.get("submission", row.line), []).append(source)
    return [tuple(sources) for sources in entries.values()]


def analyse_all(entries: Iterable[Entry], *, labelled: bool = True) -> Iterator[Star | Failure]:
    """Read and analyse one entry at a time. Unless `labelled`, class, evidence and position are not looked at."""
    for entry in entries:
        read: list[tuple[Source, list[LightCurve]]] = []
        for source in entry:
            try:
                if source.fault:
                    raise LightCurveError(source.fault)
                read.append((source, read_bytes(load(source.path), source.file, source.options)))
            except LightCurveError as error:
                yield Failure(source.file, error)
            except Exception as error:
                yield _failure(source, error)
        if not read:
            continue
        try:
            star = _star(entry, read, labelled)
        except Exception as error:
            yield from (_failure(source, error) for source, _ in read)
        else:
            yield star


def _failure(source: Source, error: Exception) -> Failure:
    reason = str(error)
    if not isinstance(error, LightCurveError):
        logger.error("Analysing %s failed", source.file, exc_info=error)
        reason = f"the analysis failed on a fault of ours ({error!r}). Please report it."
    return Failure(source.file, LightCurveError(f"{source.place or source.file}: {reason}"))


def _star(entry: Entry, read: list[tuple[Source, list[LightCurve]]], labelled: bool) -> Star:
    from lightcurves.analysis import analyse

    fields = {key: value for source in reversed(entry) for key, value in source.fields.items()}
    labels = labels_of(entry, fields) if labelled else (None, None, None, None)
    curves = join(curve for _, found in read for curve in found)
    files = tuple(
        tuple(source.file for source, found in read if curve.band in [part.band for part in found]) for curve in curves
    )
    periods = _numbers(entry, "period")
    if len(set(periods)) > 1:
        raise LightCurveError("the rows of one submission give different periods. Keep one.")
    analysis = analyse(curves, period=next(iter(periods), None), epoch=next(iter(_numbers(entry, "epoch")), None))
    return Star(fields.get("name") or fields.get("submission") or entry[0].file, analysis, files, fields, *labels)


def _numbers(entry: Entry, key: str) -> list[float]:
    try:
        return [parse_number(source.fields[key]) for source in entry if key in source.fields]
    except LightCurveError as error:
        raise LightCurveError(f"the {key} {error} Correct it or leave it out.") from None


def labels_of(entry: Entry, fields: Mapping[str, str]) -> tuple[str | None, str | None, float | None, float | None]:
    """The morphology, evidence, right ascension and declination."""
    classes = {parse_morphology(source.fields["morphology"]) for source in entry if "morphology" in source.fields}
    if len(classes) > 1:
        raise LightCurveError("the rows of one submission give different morphologies. Keep one.")
    evidence = fields.get("evidence", "").lower().replace("modeled", "modelled") or None
    evidence = "catalogue" if evidence == "catalog" else evidence
    if evidence not in (None, *EVIDENCE):
        raise LightCurveError(f'"{evidence}" is no kind of evidence. Write one of {", ".join(EVIDENCE)}.')
    if ("ra" in fields) != ("dec" in fields):
        raise LightCurveError("a position needs both ra and dec.")
    ra, dec = parse_position(fields["ra"], fields["dec"]) if "ra" in fields else (None, None)
    return next(iter(classes), None), evidence, ra, dec
