"""The corpus's labelled stars, as training examples or as files with a manifest.

Usage: python benchmarks/labelled.py CORPUS OUT [QUERY]   writes the stars that match a pandas query (default: `train`)
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from classifier.networks.answers import CLASSES
from classifier.networks.examples import Example
from lightcurves import LightCurve
from lightcurves.analysis import analyse

NEAR_CONTACT = "modelled_by.notna() and modelled_label.isna()"
TRAIN = f"split == 'train' and morphology.notna() and not ({NEAR_CONTACT})"
PREFIXES = {"asas3_": "ASAS J", "linear_": "LINEAR ", "catalina_": "CSS ", "kepler_KIC": "KIC ", "tess_TIC": "TIC "}
ASAS_CLASSES = "source == 'asas3' and evidence == 'catalogue' and morphology in ['C', 'SD', 'D']"


def table(corpus: Path, query: str) -> pd.DataFrame:
    """Each star with its strongest label, and one name for all its entries."""
    stars = pd.read_parquet(corpus / "stars.parquet")
    return stars.assign(
        name=stars.groupby("star").name.transform("first").fillna(stars.star.replace(PREFIXES, regex=True)),
        morphology=stars.modelled_label.fillna(stars.catalogue_label),
        evidence=np.where(stars.modelled_label.notna(), "modelled", "catalogue"),
    ).query(query)


def curves(corpus: Path, stars: pd.DataFrame) -> Iterator[LightCurve]:
    points = pd.read_parquet(corpus / "points.parquet", filters=[("id", "in", list(stars.id))]).sort_values("time")
    rows, columns = points.groupby("id").indices, points[["time", "value", "error"]].to_numpy(float)
    for star in stars.itertuples():
        time, value, error = columns[rows[star.id]].T.copy()
        yield LightCurve(time, value, error if (error > 0).all() else None, kind=star.kind)


def examples(corpus: Path, stars: pd.DataFrame) -> list[Example]:
    """One for each star, in order, folded at its catalogue period as `ebportal classify` would."""
    found = []
    for star, curve in zip(stars.itertuples(), curves(corpus, stars), strict=True):
        (fold,) = analyse([curve], period=star.period).folds
        place = (None, None) if np.isnan(star.ra) else (star.ra, star.dec)
        found.append(Example(star.name, fold, star.morphology, star.evidence, *place, source=star.source))
    return found


def write(corpus: Path, stars: pd.DataFrame, out: Path) -> Path:
    out.mkdir(parents=True, exist_ok=True)
    for key, curve in zip(stars.id, curves(corpus, stars), strict=True):
        columns = {"time": curve.time, curve.kind: curve.value} | (
            {} if curve.error is None else {"error": curve.error}
        )
        pd.DataFrame(columns).to_csv(out / f"{key}.csv", index=False)
    fields = ["file", "name", "ra", "dec", "period", "band", "morphology", "evidence", "reference", "data_source"]
    stars = stars.assign(file=stars.id + ".csv", reference=stars.modelled_by, data_source=stars.source)
    stars[fields].to_csv(out / "manifest.csv", index=False)
    return out / "manifest.csv"


def share(right: np.ndarray) -> str:
    """A count, with Wilson's 95% interval."""
    from scipy.stats import binomtest

    low, high = binomtest(int(np.sum(right)), len(right)).proportion_ci(method="wilson")
    return f"{np.sum(right)} of {len(right)} = {np.mean(right):.3f} ({low:.3f}-{high:.3f})"


def balanced(given: np.ndarray, labels: np.ndarray) -> str:
    """Balanced accuracy with a 95% interval from each recall's Jeffreys posterior, and the counts behind it."""
    right = [given[labels == name] == name for name in CLASSES if name in labels]
    rng = np.random.default_rng(0)
    draws = np.mean([rng.beta(each.sum() + 0.5, (~each).sum() + 0.5, 20000) for each in right], axis=0)
    low, high = np.quantile(draws, [0.025, 0.975])
    counts = ", ".join(f"{each.sum()}/{len(each)}" for each in right)
    return f"{np.mean([each.mean() for each in right]):.3f} ({low:.3f}-{high:.3f}); C, SD, D right: {counts}"


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    print(write(folder, table(folder, sys.argv[3] if sys.argv[3:] else TRAIN), Path(sys.argv[2])))
