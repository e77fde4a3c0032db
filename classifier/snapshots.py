"""The frozen data of one run: a manifest with a line of JSON for each curve, and their folds, end to end.

Each line holds its fold's checksum, so the manifest's own checksum fixes every label and every point.
"""

import gzip
import hashlib
import json
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from typing import IO, Any

from django.core.files import File
from django.core.files.storage import default_storage

from classifier.models import TrainingRun
from classifier.networks.examples import Example
from lightcurves.folding import unpack_fold


class Use(StrEnum):
    TRAIN = "train"
    JUDGE = "judge"  # held out and modelled: these alone decide
    COMPARE = "compare"  # held out, with weaker evidence: both models are scored on them, for information
    NONE = "none"  # a copy, a picture, or a held-out curve that is not scored


class DamagedSnapshot(Exception):
    """What was read back is not what was frozen."""


@dataclass(frozen=True)
class Entry:
    """One curve. Those of one star follow each other, and share its label and its use, unless theirs is `NONE`."""

    curve: str
    star: str  # its id in releases; the manifest is public and kept for ever, so it has no names
    ra: float | None  # degrees
    dec: float | None
    morphology: str
    evidence: str
    source: str
    use: Use
    weight: float


@dataclass(frozen=True, slots=True)
class Frozen:
    """A snapshot in temporary files, which is stored only if it is new."""

    manifest: IO[bytes]
    folds: IO[bytes]
    sha256: str
    curves: int
    stars: dict[str, dict[str, dict[str, int]]]  # by use, evidence and class

    def store(self, run: TrainingRun) -> dict[str, Any]:
        """Put the files in the file store, and give the fields by which the run names them."""
        discard(run, manifest=True)  # left by an attempt that died here
        files = {"manifest": self.manifest, "folds": self.folds}
        for file in files.values():
            file.seek(0)
        names = {field: default_storage.save(_path(run, field), File(file)) for field, file in files.items()}
        return names | {"sha256": self.sha256, "data": self.stars}


def checksum(fold: bytes) -> str:
    return hashlib.sha256(fold).hexdigest()[:16]


@contextmanager
def freeze(curves: Iterable[tuple[Entry, bytes]]) -> Iterator[Frozen]:
    """Write each entry with its packed fold, one at a time."""
    digest, count, last_star = hashlib.sha256(), 0, ""
    stars: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    with tempfile.TemporaryFile() as manifest, tempfile.TemporaryFile() as folds:
        with gzip.GzipFile("", "wb", 6, manifest, mtime=0) as lines:
            for entry, fold in curves:
                size = 0 if entry.use == Use.NONE else folds.write(fold)
                line = json.dumps(vars(entry) | {"bytes": size, "checksum": checksum(fold)}).encode() + b"\n"
                lines.write(line)
                digest.update(line)
                count += 1
                if entry.use != Use.NONE and entry.star != last_star:
                    stars[entry.use][entry.evidence][entry.morphology] += 1
                    last_star = entry.star
        yield Frozen(manifest, folds, digest.hexdigest(), count, json.loads(json.dumps(stars)))


def read(run: TrainingRun, use: Use) -> Iterator[Example]:
    """Stream the stored curves of one use; an example's `star` is the star's id."""
    with (
        default_storage.open(str(run.manifest)) as packed,
        default_storage.open(str(run.folds)) as folds,
        gzip.open(packed) as lines,
    ):
        if hashlib.file_digest(lines, "sha256").hexdigest() != run.sha256:
            raise DamagedSnapshot("The snapshot's manifest does not match its checksum.")
        lines.seek(0)
        for row in map(json.loads, lines):
            fold = folds.read(row["bytes"])
            if row["use"] != use:
                continue
            if checksum(fold) != row["checksum"]:
                raise DamagedSnapshot(f"Curve {row['curve']} of the snapshot does not match its checksum.")
            facts = {key: row[key] for key in ("morphology", "evidence", "ra", "dec", "weight", "source")}
            yield Example(row["star"], unpack_fold(fold), **facts)


def discard(run: TrainingRun, *, manifest: bool = False) -> None:
    """Remove the points, which are as large as the curated set, so that a withdrawn curve does not live on here."""
    for field in ("folds", "manifest") if manifest else ("folds",):
        default_storage.delete(_path(run, field))


def _path(run: TrainingRun, field: str) -> str:
    return f"snapshots/run-{run.pk}.{'jsonl.gz' if field == 'manifest' else 'folds'}"
