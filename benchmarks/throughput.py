"""Curves a second, from folded to answered: the paper's way against ours, in one run.

Usage: python benchmarks/throughput.py CORPUS   (half a minute)
"""

import sys
import time
from dataclasses import replace
from io import BytesIO
from pathlib import Path

import matplotlib
import numpy as np
from labelled import ASAS_CLASSES, examples, table
from matplotlib import pyplot
from PIL import Image

from classifier.networks.folder import SHIPPED
from classifier.networks.model import Model

CURVES, ROUNDS = 256, 3


def papers_way(network, folds):
    """A Matplotlib figure for each curve, as a PNG in memory; then Keras, in batches of 32."""
    images = []
    for fold in folds:
        figure = pyplot.figure(figsize=(2.56, 2.56), dpi=100)
        axes = figure.add_axes((0, 0, 1, 1))
        axes.plot((fold.phase - 0.25) % 1 + 0.25, fold.flux, "k.", markersize=3)
        axes.axis("off")
        figure.savefig(picture := BytesIO(), format="png")
        pyplot.close(figure)
        images.append(np.asarray(Image.open(picture).convert("L").resize((128, 128), Image.Resampling.NEAREST)))
    return network.predict(np.array(images, np.float32)[..., None], batch_size=32, verbose=0)


def main(corpus):
    matplotlib.use("agg")
    stars = table(corpus, f"split == 'dev' and {ASAS_CLASSES}").sample(CURVES, random_state=0)
    folds, both = [each.fold for each in examples(corpus, stars)], Model.load(SHIPPED)
    alone = {name: replace(both, networks={name: network}) for name, network in both.networks.items()}
    ways = {
        "the paper's way": lambda folds: papers_way(both.networks["image"], folds),
        "image": alone["image"].predict,
        "profile": alone["profile"].predict,
        "both": both.predict,
        "both, explained": lambda folds: both.predict(folds, explain=True),
    }
    seconds = {name: [] for name in ways}
    for _ in range(ROUNDS + 1):
        for name, way in ways.items():
            start = time.perf_counter(), time.process_time()
            way(folds)
            seconds[name].append((time.perf_counter() - start[0], time.process_time() - start[1]))
    best = {name: np.min(each[1:], axis=0) for name, each in seconds.items()}  # The first round warms up.
    print(f"{np.mean([fold.minima_alike for fold in folds]):.0%} have minima alike, and ours classifies those twice.")
    for name, (wall, cpu) in best.items():
        ratio, cpu_ratio = best["the paper's way"] / (wall, cpu)
        each = f"{1000 * cpu / CURVES:5.2f} CPU ms each {cpu_ratio:5.1f}x"
        print(f"{name:16} {CURVES / wall:6.0f} a second {ratio:5.1f}x; {each}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
