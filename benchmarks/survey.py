"""The corpus as light curves, for the benchmarks of the period search."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from lightcurves import LightCurve


@dataclass(frozen=True)
class Star:
    source: str
    morphology: str  # C, SD, D, OTHER, or EB for a binary of unknown class
    period: float
    curve: LightCurve


def stars(corpus: Path, query: str) -> Iterator[Star]:
    """The stars with a catalogue period that match a pandas query on stars.parquet."""
    table = pd.read_parquet(corpus / "stars.parquet").query(f"period > 0 and {query}").set_index("id")
    labels = table.modelled_label.fillna(table.catalogue_label).fillna("EB")
    for key, points in pd.read_parquet(corpus / "points.parquet", filters=[("id", "in", list(table.index))]).groupby(
        "id"
    ):
        time, value, error = points.sort_values("time")[["time", "value", "error"]].to_numpy(float).T.copy()
        curve = LightCurve(time, value, error if (error > 0).all() else None, kind=table.kind[key])
        yield Star(table.source[key], labels[key], float(table.period[key]), curve)
