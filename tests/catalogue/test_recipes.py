"""The Python blocks of docs/recipes.md, run as they stand."""

import json
import os
import re
import sys
import time
from pathlib import Path

import matplotlib
import pytest

from accounts.tokens import issue_token
from submissions.models import Star, Submission
from submissions.review.decisions import decide
from tests.catalogue.stars import published
from tests.synthetic import synthetic, table

PAGE = Path(__file__).parents[2] / "docs/recipes.md"


@pytest.fixture
def notebook(live_server, transactional_db, work, contributor, tmp_path, monkeypatch):
    """An empty namespace, in a folder of its own. The workers do their work while a recipe sleeps."""
    matplotlib.use("agg")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("EBPORTAL_URL", live_server.url)
    monkeypatch.setenv("EBPORTAL_TOKEN", issue_token(contributor))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)

    def run(block):
        with monkeypatch.context() as patch:
            if "time.sleep" in block:
                patch.setattr(time, "sleep", lambda seconds: work())
            exec(block, names)
        return names

    names = {}
    return run


def test_the_recipes_work(notebook, accepted, curator, admin):
    connect, submit, find, load, classify, score = re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.S)
    star = synthetic("C", 0)
    Path("my_star.csv").write_bytes(table(star))
    notebook(connect)

    answer = notebook(submit)["submission"]
    assert (answer["status"], answer["used_period"]) == ("in_review", pytest.approx(star.period, rel=1e-3))
    decide(Submission.objects.get(), by=curator, decision="accept")

    series = notebook(find)["series"]
    assert series.time.jd.min() == pytest.approx(star.curve.time.min(), abs=1e-5)
    assert series.meta["LICENCE"] == "CC BY 4.0"

    held_out = [accepted(shape, seed, ra=seed, dec=80).star_id for seed, shape in enumerate(["C", "SD", "D"], 1)]
    Star.objects.update(split="train")
    Star.objects.filter(pk__in=held_out).update(split="test")
    published(admin)
    loaded = notebook(load)
    assert len(loaded["curve"]) == len(loaded["points"]) == len(star.curve)

    assert notebook(classify)["answer"].probabilities == pytest.approx(answer["prediction"]["probabilities"], abs=0.02)

    scored = notebook(score)
    right = (scored["guesses"].morphology == scored["test"].morphology).mean()
    assert json.loads(Path("scores/metrics.json").read_text())["accuracy"]["value"] == pytest.approx(right, abs=1e-3)
