"""Train each network on ASAS's automatic classes by `ebportal train`, timing it, and try it on the `dev` stars.

Usage: python benchmarks/survey_classes.py CORPUS OUT   (20 CPU minutes; the two models are left in OUT)
"""

import resource
import subprocess
import sys
from pathlib import Path

import numpy as np
from labelled import ASAS_CLASSES, balanced, examples, table, write

from classifier.networks.model import Model

EPOCHS = "50"  # The L2 penalty goes on lowering the validation loss, so the paper's rule stops much later.


def cpu_seconds(*command):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main(corpus, out):
    manifest = write(corpus, table(corpus, f"split == 'train' and {ASAS_CLASSES}"), out / "stars")
    queries = {"ASAS's classes": f"split == 'dev' and {ASAS_CLASSES}", "modelled stars": "evidence == 'modelled'"}
    tests, seconds = {name: examples(corpus, table(corpus, query)) for name, query in queries.items()}, {}
    for network in ("profile", "image"):
        options = "--manifest", manifest, "--out", out / network, "--network", network, "--epochs", EPOCHS
        seconds[network] = cpu_seconds(sys.executable, "-m", "ebportal", "train", *options)
        print(f"{network}: {seconds[network]:.0f} CPU seconds, with start-up and reading")
        model = Model.load(out / network)
        for name, stars in tests.items():
            given = np.array([answer.morphology for answer in model.predict([star.fold for star in stars])])
            print(f"{network} on {name}: {balanced(given, np.array([star.morphology for star in stars]))}")
    print(f"profile takes {seconds['profile'] / seconds['image']:.3f} of the time of the paper's recipe")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
