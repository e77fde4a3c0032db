"""A model's folder, read without Keras.

| File | Holds |
|---|---|
| `model.json` | the networks' settings and learning curves, the evidence, prior, calibration, data counts and metrics |
| `image.npz`, `profile.npz` | each network's weights, as plain arrays |
| `stars.csv` | the position and period of each star trained on |
| `confirmed.npz` | the name, class and signature of each modelled star, for finding look-alikes |
| `README.md` | the card |
"""

import csv
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from lightcurves.notices import LightCurveError

SHIPPED = Path(__file__).parent / "shipped"

TrainedStar = tuple[float, float, float | None]  # ra and dec in degrees, period in days


class ModelError(LightCurveError):
    """A folder that holds no usable model, or data from which none can be trained."""


def describe(folder: Path) -> dict[str, Any]:
    try:
        return dict(json.loads((Path(folder) / "model.json").read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise ModelError(f"{folder} holds no model ({error}). Name a folder that `ebportal train` wrote.") from error


def trained_stars(folder: Path) -> list[TrainedStar]:
    """Every star with a position that this model, or one that it was built on, learnt from."""
    with (Path(folder) / "stars.csv").open(newline="", encoding="utf-8") as file:
        rows = csv.DictReader(file)
        return [(float(row["ra"]), float(row["dec"]), float(row["period"]) if row["period"] else None) for row in rows]


def write_stars(folder: Path, stars: Iterable[TrainedStar]) -> None:
    rows = {(f"{ra:.4f}", f"{dec:.4f}", f"{period:.4g}" if period else ""): None for ra, dec, period in stars}
    with (folder / "stars.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows([("ra", "dec", "period"), *rows])
