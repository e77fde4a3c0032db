"""Time one whole training run, from the freeze to the stored verdict, and measure its worker's peak memory.

    python -m benchmarks.retraining [CURVES ...]   (default: 5000 50000)

It builds on the shipped model. The curves are synthetic, of 500 points, one to a star, and are written straight into a
new portal's database. Half have modelled labels and half a catalogue's; three in ten are held out.
"""

import itertools
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace

import django
import numpy as np

SHAPES = 600  # distinct binaries; each copy gets noise of its own
AT_ONCE = 500


def fill(curves):
    from classifier.networks.answers import CLASSES
    from classifier.networks.simulations import folded
    from ebportal.preparation import prepare_portal
    from lightcurves.folding import pack_fold
    from lightcurves.synthetic import binary
    from submissions.models import LightCurve, Star, Submission

    prepare_portal(None, say=lambda words: None)
    rng = np.random.default_rng(3)
    shapes = itertools.cycle([(name, folded(binary(rng, name, points=500))) for name in CLASSES * (SHAPES // 3)])
    for start in range(0, curves, AT_ONCE):
        stars, submissions, folds = [], [], []
        for number, (name, fold) in zip(range(start, min(start + AT_ONCE, curves)), shapes, strict=False):
            evidence, split = rng.choice(["modelled", "catalogue"]), rng.choice(["train", "test"], p=[0.7, 0.3])
            place = {"name": f"Synthetic {number}", "ra": rng.uniform(0, 360), "dec": rng.uniform(-80, 80)}
            star = Star(public=True, morphology=name, evidence=evidence, split=split, period=fold.period, **place)
            submission = Submission(star=star, status="accepted", label=name, label_evidence=evidence, **place)
            noisy = replace(fold, flux=fold.flux + rng.normal(0, fold.quality.scatter / 3, len(fold.flux)))
            stars.append(star)
            submissions.append(submission)
            folds.append(LightCurve(submission=submission, index=0, fold=pack_fold(noisy)))
        for rows in (stars, submissions, folds):
            type(rows[0]).objects.bulk_create(rows)


def retrain(curves):
    from classifier.runs import request_run
    from submissions.tasks import retrain

    run = request_run(by=None)
    retrain()
    run.refresh_from_db()
    assert run.status == "finished", run.message
    steps = {point["network"]: point["step"] for point in run.progress}
    print(f"{curves:,} curves: {run.stars_trained_on:,} to train on, {run.stars_judging:,} judging; steps: {steps}")


def measure(curves):
    """Each stage is a process of its own, so the figures are the worker's alone, its start-up included."""
    with tempfile.TemporaryDirectory() as data:
        environment = {name: value for name, value in os.environ.items() if not name.endswith("_URL")}
        environment |= {"EBPORTAL_DATA": data, "DJANGO_SETTINGS_MODULE": "ebportal.settings"}
        command = [sys.executable, "-m", "benchmarks.retraining"]
        subprocess.run([*command, "fill", curves], env=environment, check=True)
        start = time.monotonic()
        worker = subprocess.Popen([*command, "retrain", curves], env=environment)
        _, failed, used = os.wait4(worker.pid, 0)
        assert not failed
    peak = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
    print(f"  {time.monotonic() - start:.0f} s, {used.ru_utime + used.ru_stime:.0f} CPU s, {peak:.2f} GB", flush=True)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["fill" | "retrain" as stage, curves]:
            django.setup()
            {"fill": fill, "retrain": retrain}[stage](int(curves))
        case sizes:
            for size in sizes or ["5000", "50000"]:
                measure(size)
