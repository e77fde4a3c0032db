import json
import subprocess
import sys

import pytest

from classifier.networks.answers import Answer, Similar, by_class, combine, doubts, ranked
from lightcurves.notices import Notice


def answer(*chances, eclipsing=1.0, usable=True):
    probabilities = by_class(chances)
    reasons = doubts(probabilities, eclipsing) if usable else [Notice("insufficient_data", "Too little.")]
    return Answer(ranked(probabilities)[0], probabilities, eclipsing, not reasons, tuple(reasons))


def codes(given):
    return [notice.code for notice in given.warnings]


def test_an_answer_survives_json():
    notice, star = Notice("code", "Message."), Similar("W UMa", "C", 0.33, 0.1)
    full = Answer("C", by_class([0.7, 0.2, 0.1]), 0.9, False, (notice,), {"image": {}}, (1.0,), (star,), ("Mode 3.",))
    assert Answer.from_json(json.loads(json.dumps(full.to_json()))) == full


def test_bands_are_averaged_so_that_many_add_no_false_certainty():
    together = combine([answer(0.9, 0.1, 0.0), answer(0.7, 0.2, 0.1)] * 3)
    assert together.probabilities == pytest.approx({"C": 0.8, "SD": 0.15, "D": 0.05})
    assert together.reliable


def test_a_band_with_too_little_data_does_not_count():
    good, poor = answer(0.1, 0.8, 0.1), answer(1, 0, 0, usable=False)
    assert combine([poor, good]) == good
    assert (combine([poor, poor]).reliable, codes(combine([poor, poor]))) == (False, ["insufficient_data"])


def test_bands_that_disagree_give_dont_know():
    together = combine([answer(0.9, 0.1, 0), answer(0.05, 0.95, 0)])
    assert (together.reliable, codes(together)) == (False, ["undecided", "bands_disagree"])


def test_a_star_that_eclipses_in_no_band_is_flagged():
    assert codes(combine([answer(1, 0, 0, eclipsing=0.1), answer(1, 0, 0, eclipsing=0.6)])) == ["not_eclipsing"]


def test_the_web_process_reads_answers_and_folders_without_keras():
    modules = ", ".join(f"classifier.networks.{name}" for name in ("answers", "examples", "folder", "shape"))
    check = f"import sys, {modules}; sys.exit(bool({{'keras', 'tensorflow', 'numba'}} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
