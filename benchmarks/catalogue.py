"""Train each network by `ebportal train` on ASAS's automatic classes, and score it on `dev`. This is not geometry.

Usage: python benchmarks/catalogue.py CORPUS OUT [image|profile]   (both: 10 CPU minutes; the models stay in OUT)
"""

import resource
import subprocess
import sys
from pathlib import Path

import numpy as np
from labelled import ASAS_CLASSES, balanced, examples, table, write

from classifier.networks.model import Model


def childrens_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def main(corpus, out, networks):
    manifest, seconds = write(corpus, table(corpus, f"split == 'train' and {ASAS_CLASSES}"), out / "curves"), {}
    tests = {"ASAS classes of dev": f"split == 'dev' and {ASAS_CLASSES}", "modelled stars": "evidence == 'modelled'"}
    tests = {name: examples(corpus, table(corpus, query)) for name, query in tests.items()}
    for network in networks:
        before = childrens_seconds()
        subprocess.run(["ebportal", "train", "--manifest", manifest, "--out", out / network, "--network", network], check=True)
        seconds[network] = childrens_seconds() - before
        print(f"{network}: trained in {seconds[network]:.0f} CPU seconds, start-up and reading included")
        model = Model.load(out / network)
        for name, stars in tests.items():
            given = np.array([answer.morphology for answer in model.predict([each.fold for each in stars])])
            print(f"  {name}: {balanced(given, np.array([each.morphology for each in stars]))}", flush=True)
    if len(seconds) == 2:
        print(f"profile takes {seconds['profile'] / seconds['image']:.2f} of the image network's time")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:] or ["profile", "image"])
