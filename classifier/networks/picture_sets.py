"""Labelled pictures in folders, as the paper and a release keep them. Importing this does not import Keras."""

from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from classifier.networks.answers import CLASSES
from classifier.networks.examples import Example
from classifier.networks.folder import ModelError
from lightcurves.manifest import read_rows
from lightcurves.notices import LightCurveError, Notice
from lightcurves.pictures import read_picture
from lightcurves.readers import load
from lightcurves.rendering import png, render
from lightcurves.stars import Source, labels_of

# Each split's folder. A release has no validation set, and its test set is never learnt from.
LAYOUTS = (
    {"train": "training_set", "validation": "validation_set"},
    {"train": "images/train", "test": "images/test"},
    {"train": "train", "test": "test"},
)
ENDINGS = (".png", ".jpg", ".jpeg")


@dataclass(frozen=True, slots=True)
class Pictured:
    """A labelled picture: what an `Example` is for a curve."""

    star: str
    png: bytes  # as the image network reads it, in a twentieth of the memory
    morphology: str
    evidence: str
    ra: float | None = None  # degrees
    dec: float | None = None
    source: str = ""
    doubts: tuple[Notice, ...] = ()

    @property
    def image(self) -> NDArray[np.uint8]:
        return np.asarray(Image.open(BytesIO(self.png)))


def as_pictured(case: Example | Pictured) -> Pictured:
    if isinstance(case, Pictured):
        return case
    return Pictured(case.star, png(render(case.fold)), case.morphology, case.evidence, case.ra, case.dec, case.source)


def picture_sets(folder: Path, evidence: str) -> dict[str, list[Source]]:
    """The files of each split, with what the folders and a release's manifest say. `evidence` holds without one."""
    layout = next((each for each in LAYOUTS if any((folder / name).is_dir() for name in each.values())), None)
    if layout is None:
        raise ModelError(
            f"{folder} has neither training_set/ and validation_set/, as in the paper, nor a release's "
            "images/train/. Each of those holds the folders C, SD and D."
        )
    known, splits = _manifest(folder), dict[str, list[Source]]()
    for split, name in layout.items():
        splits[split] = []
        for path in sorted((folder / name).glob("*/[!.]*")):
            if path.suffix.lower() in ENDINGS and not path.parent.name.startswith("."):
                if (label := path.parent.name.upper()) not in CLASSES:
                    raise ModelError(f"{path.parent} is no class. Only the folders C, SD and D may hold pictures.")
                fields = {"evidence": evidence, **known.get(path.name, {}), "morphology": label}
                splits[split].append(Source(path.relative_to(folder).as_posix(), path, fields))
    return splits


def _manifest(folder: Path) -> dict[str, dict[str, str]]:
    """A release's rows, by the name of each one's image."""
    path = (folder.resolve().parent if folder.resolve().name == "images" else folder) / "manifest.csv"
    rows = read_rows(load(path), path.name) if path.exists() else []
    return {Path(row.cells["image"]).name: row.cells for row in rows if "image" in row.cells}


def pictured(source: Source) -> Pictured:
    """Read a file whose fields have a morphology."""
    fields, picture = source.fields, read_picture(load(source.path), source.file)
    try:
        morphology, evidence, ra, dec = labels_of((source,), fields)
    except LightCurveError as error:
        raise LightCurveError(f"{source.place or source.file}: {error}") from None
    assert morphology
    star = fields.get("name") or fields.get("submission") or source.file
    survey = fields.get("data_source", "")
    return Pictured(star, png(picture.image), morphology, evidence or "catalogue", ra, dec, survey, picture.doubts)
