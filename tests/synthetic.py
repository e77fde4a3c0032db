"""Synthetic stars, as the files that people send."""

import io
import zipfile

import numpy as np

from lightcurves.synthetic import binary

CLASSES = ("C", "SD", "D")


def synthetic(morphology="C", seed=0):
    return binary(np.random.default_rng(seed), morphology, points=400)


def table(star):
    """The bytes of a CSV file."""
    curve = star.curve
    rows = (f"{t:.6f},{v:.5f},{e:.5f}" for t, v, e in zip(curve.time, curve.value, curve.error, strict=True))
    return "\n".join([f"time,{curve.kind},error", *rows]).encode()


def archive(count, first=0):
    """A batch of different files at different places. To be quick, they repeat 60 shapes."""
    stars = [synthetic(CLASSES[seed % 3], seed) for seed in range(min(count, 60))]
    tables, rng = [table(star) for star in stars], np.random.default_rng(first)
    rows, zipped = ["file,name,ra,dec,period,morphology,evidence,reference"], io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as files:
        for number in range(first, first + count):
            star, ra, dec = stars[number % len(stars)], rng.uniform(0, 360), rng.uniform(-80, 80)
            files.writestr(f"{number}.csv", b"# Synthetic %d\n" % number + tables[number % len(stars)])
            rows.append(
                f"{number}.csv,Synthetic {number},{ra},{dec},{star.period},{star.morphology},modelled,Simulated"
            )
        files.writestr("manifest.csv", "\n".join(rows))
    return zipped.getvalue()
