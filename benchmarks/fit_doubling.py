"""Fit the rule that chooses between a period and its double, and write lightcurves/doubling.json.

Usage: python benchmarks/fit_doubling.py CORPUS

It learns from the corpus's `train` stars, and from synthetic binaries as precise as those of space telescopes, of which
the corpus has few. It prints its accuracy on each survey when that survey is left out.
"""

import json
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from survey import Star, stars

from lightcurves import synthetic
from lightcurves.candidates import Trial, is_significant, shortest_repeat
from lightcurves.doubling import WEIGHTS, evidence
from lightcurves.photometry import series
from lightcurves.polishing import polish

# A sine wave from a pulsator and from a contact binary look alike, and users bring binaries.
IMPOSTOR_WEIGHT = 0.15
LABELS = ["source", "morphology", "doubled"]


def simulated(count: int) -> Iterator[Star]:
    rng = np.random.default_rng(0)
    for morphology in rng.choice(["C", "SD", "D"], count, p=[0.15, 0.15, 0.7]):
        points, noise = int(rng.choice([1000, 2500, 6000])), 10 ** rng.uniform(-3.7, -2.2)
        star = synthetic.binary(rng, morphology, points=points, noise=noise, flawed=rng.random() < 0.4)
        yield Star("synthetic", morphology, star.period, star.curve)


def measured(sample: list[Star]) -> pd.DataFrame:
    """The evidence at each star's shortest repeat, where that is its catalogue period or half of it."""
    rows = []
    for star in sample:
        time = star.curve.time
        span = time[-1] - time[0]
        bands = [series(time - time[0] - span / 2, *star.curve.flux())]
        period = polish(bands, star.period, span, min(1 / span, 0.2 / star.period))
        repeat = shortest_repeat(bands, Trial(1 / period, 0, 0), span)
        repeats = round(repeat.frequency * period, 1)
        if len(time) >= 30 and repeats in (1, 2) and is_significant(bands, repeat):
            labels = dict(zip(LABELS, (star.source, star.morphology, repeats == 2), strict=True))
            rows.append(labels | evidence(bands[0], repeat.frequency))
    return pd.DataFrame(rows)


def fitted(table: pd.DataFrame) -> Pipeline:
    network = MLPClassifier((16,), "tanh", solver="lbfgs", alpha=6, max_iter=400, random_state=0)
    weight = np.where(table.morphology == "OTHER", IMPOSTOR_WEIGHT, 1)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        rule = make_pipeline(StandardScaler(), network)
        return rule.fit(table.drop(columns=LABELS), table.doubled, mlpclassifier__sample_weight=weight)


def write(table: pd.DataFrame) -> None:
    (_, scaler), (_, network) = fitted(table).steps
    lowest, highest = table.drop(columns=LABELS).quantile([0.001, 0.999]).to_numpy()
    arrays = {
        "lowest": lowest,
        "highest": highest,
        "mean": scaler.mean_,
        "spread": scaler.scale_,
        "hidden": network.coefs_[0],
        "hidden_bias": network.intercepts_[0],
        "output": network.coefs_[1][:, 0],
        "output_bias": network.intercepts_[1],
    }
    lines = (f'"{name}": {json.dumps(values.round(4).tolist())}' for name, values in arrays.items())
    WEIGHTS.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def main() -> None:
    table = measured([*stars(Path(sys.argv[1]), "split == 'train'"), *simulated(2500)])
    write(table)
    for source, part in table.groupby("source"):
        right = fitted(table[table.source != source]).predict(part.drop(columns=LABELS)) == part.doubled
        print(source, right.groupby(part.morphology).agg(["size", "mean"]).round(3).to_dict("index"))


if __name__ == "__main__":
    main()
