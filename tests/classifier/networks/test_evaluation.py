import json
import re
from dataclasses import replace

import lxml.html
import pytest

from classifier.networks.reference import reference_set
from classifier.networks.reports.evaluation import evaluate

HOSTILE = "<script>alert(1)</script> $\\frac$"


def headings(report):
    return {each.text_content().strip() for each in lxml.html.fromstring(report.html).xpath("//h2|//h3")}


@pytest.fixture(scope="module")
def report(shipped):
    stars = [replace(each, source="survey", ra=10.0, dec=89.0) for each in reference_set()[:12]]
    ra, dec, _ = shipped.stars[0]
    stars[0] = replace(stars[0], ra=ra, dec=dec + 10 / 3600, star=f"={HOSTILE}", source=HOSTILE)
    stars[1] = replace(stars[1], ra=None, dec=None)
    stars[2] = replace(stars[2], morphology="C", evidence="catalogue")
    return evaluate(shipped, iter([*stars, stars[5]]), title=HOSTILE)


def test_the_report_has_all_of_the_papers_figures_and_fetches_nothing(report):
    wanted = {"Learning curves", "Confusion matrix", "Each class", "Best and worst classified curves", "Architecture"}
    wanted |= {"First-layer filters", "Feature maps", "Sankey diagram of morphology, source and split"}
    assert wanted | {"Reliability diagram", "The image network", "The profile network"} <= headings(report)
    assert all(link.startswith(("#", "data:")) for link in re.findall(r'(?:src|href)="([^"]*)', report.html))
    assert "<script" not in report.html


def test_a_star_counts_once_and_one_that_was_trained_on_is_owned_up_to(report):
    metrics = report.metrics
    assert (metrics["scored"], metrics["curves"], metrics["trained_on"], metrics["training_unknown"]) == (12, 13, 1, 1)
    assert metrics["not_trained_on"]["count"] == 11
    assert "trained on 1 of the 12 scored stars" in report.html
    assert "scored here on 1 catalogue" in report.html


def test_a_wrong_label_shows_as_the_worst_of_its_class(report):
    worst = lxml.html.fromstring(report.html).xpath("//h3[normalize-space()='Worst contact']/..//figcaption")[0]
    assert worst.text_content().endswith(", wrongreference 2")


def test_the_files_hold_the_same_figures_and_no_formula(report, tmp_path):
    report.write(tmp_path)
    assert json.loads((tmp_path / "metrics.json").read_text()) == report.metrics
    assert (tmp_path / "answers.csv").read_text().splitlines()[1].startswith("'=<script>")


def test_a_model_with_one_network_and_no_star_to_score_gets_a_report(shipped):
    report = evaluate(replace(shipped, networks={"profile": shipped.networks["profile"]}), [])
    assert {"The profile network", "Feature maps"} <= headings(report)
    assert not {"The image network", "Confusion matrix"} & headings(report)
    assert report.metrics["balanced_accuracy"] is None
