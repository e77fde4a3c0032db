import numpy as np
import pytest

from classifier.networks.reports.metrics import Scored, measure
from classifier.networks.reports.predictions import score_predictions
from classifier.networks.reports.sankey import HEIGHT, sankey
from lightcurves import LightCurveError
from lightcurves.manifest import read_rows

# A confusion matrix with the totals of the paper's Table 1.
PAPER = {"C": {"C": 217, "SD": 18}, "SD": {"C": 12, "SD": 201, "D": 22}, "D": {"SD": 7, "D": 228}}
MANIFEST = b"""file,image,submission,morphology,evidence,split
c.ecsv,images/test/C/1.png,1,C,modelled,test
s.ecsv,,2,SD,modelled,test
d.ecsv,,3,D,catalogue,test
o.ecsv,,4,OTHER,catalogue,test
t.ecsv,,5,D,modelled,train
"""
RIGHT = "file,morphology\nc.ecsv,C\ns.ecsv,SD\nd.ecsv,D\n"


def scored(text, split="test"):
    return score_predictions(read_rows(MANIFEST, "manifest.csv"), text.encode(), "mine.csv", split=split).metrics


def test_the_papers_counts_give_the_papers_tables():
    rows = [
        Scored("", label, given, "catalogue") for label in PAPER for given, n in PAPER[label].items() for _ in range(n)
    ]
    metrics = measure(rows)
    contact, semi = metrics["classes"]["C"], metrics["classes"]["SD"]
    assert [semi[key] for key in ("tp", "tn", "fp", "fn")] == [201, 445, 25, 34]
    assert [round(contact[key]["value"], 3) for key in ("precision", "recall", "f1")] == [0.948, 0.923, 0.935]
    assert [round(value, 3) for value in metrics["mean"].values()] == [0.916] * 3
    assert (contact["recall"]["low"], contact["recall"]["high"]) == pytest.approx((0.882, 0.951), abs=0.001)


def test_the_interval_of_the_balanced_accuracy_holds_the_truth_19_times_in_20():
    rng, classes, held = np.random.default_rng(0), {"C": (0.9, 60), "SD": (0.6, 15), "D": (0.75, 25)}, []
    for _ in range(60):
        rows = [
            Scored("", name, name if right else "OTHER", "modelled")
            for name, (recall, count) in classes.items()
            for right in rng.random(count) < recall
        ]
        figure = measure(rows)["balanced_accuracy"]
        held.append(figure["low"] < 0.75 < figure["high"])
        assert figure["high"] - figure["low"] < 0.25
    assert np.mean(held) > 0.88


def test_the_calibration_error_is_the_gap_between_confidence_and_accuracy():
    sure = {"C": 0.9, "SD": 0.05, "D": 0.05}
    calibration = measure([Scored("", label, "C", "modelled", "", sure) for label in "CCCD"])["calibration"]
    assert calibration["error"] == pytest.approx(0.15)
    assert calibration["log_loss"]["value"] == pytest.approx(-(3 * np.log(0.9) + np.log(0.05)) / 4, abs=1e-4)


def test_predictions_are_scored_on_the_test_split_alone():
    metrics = scored("File;Morphology\nimages/test/C/1.png;contact\n./s.ecsv;D\nd.ecsv;other\nt.ecsv;D\no.ecsv;OTHER\n")
    assert (metrics["accuracy"]["count"], metrics["accuracy"]["of"]) == (1, 3)
    assert metrics["confusion"]["D"] == {"C": 0, "SD": 0, "D": 0, "OTHER": 1}
    assert metrics["eclipsing"]["others_flagged"]["count"] == 1
    assert "ignored" in metrics["warnings"][0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (RIGHT.replace("s.ecsv,SD\n", ""), r"no prediction for s\.ecsv"),
        (RIGHT + "x.ecsv,C", r"manifest lacks: x\.ecsv \(line 5\)"),
        (RIGHT + "c.ecsv,D", "lines 2 and 5"),
        (RIGHT.replace("SD", "EA"), 'line 3: "EA" is not a morphology'),
        (RIGHT.replace("morphology", "class"), '"morphology" is empty or missing'),
        (RIGHT.replace("y\nc.ecsv,C", "y,C,SD,D\nc.ecsv,C,90,5,5"), "line 2: .* sum to 1, not 100"),
        (RIGHT.replace("y\nc.ecsv,C", "y,C,SD,D\nc.ecsv,C,1,nan,0"), "line 2: .* must all be numbers"),
        (RIGHT.replace("y\nc.ecsv,C", "y,C,SD,D\nc.ecsv,C,1,0,0"), "in some rows only"),
    ],
)
def test_faulty_predictions_are_refused_with_the_place_and_cause(text, message):
    with pytest.raises(LightCurveError, match=message):
        scored(text)


def test_every_column_of_the_sankey_diagram_holds_every_curve():
    cells = [("C", f"survey {n}", "training", n + 1) for n in range(12)] + [("D", "", "validation", 22)]
    diagram = sankey(cells)
    for column in range(3):
        nodes = [node for node in diagram["nodes"] if node["column"] == column]
        assert sum(node["count"] for node in nodes) == 100
        assert sum(node["size"] for node in nodes) == pytest.approx(HEIGHT)
    assert sum(ribbon["count"] for ribbon in diagram["ribbons"]) == 200
