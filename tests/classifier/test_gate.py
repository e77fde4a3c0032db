"""The gate's rules, on answers that are made up so that the right verdict is plain."""

import numpy as np
import pytest
from scipy.stats import permutation_test

from classifier import gate
from classifier.panels import Panel


def answers(labels, sure):
    """Each label gets the probability `sure`, and the other two classes share the rest."""
    sure = np.broadcast_to(sure, len(labels))[:, None]
    return np.where(np.eye(3)[labels] == 1, sure, (1 - sure) / 2)


def panel(active, candidate, counts=(10, 10, 10)):
    labels = np.repeat([0, 1, 2], counts)
    return Panel(
        [str(star) for star in range(len(labels))], labels, answers(labels, active), answers(labels, candidate)
    )


def decide(judges, **changes):
    usual = {"others": panel(0.9, 0.9, (0, 0, 0)), "reference": panel(0.9, 0.9), "eclipsing": (0.95, 0.95)}
    verdict = gate.decide(gate.Evidence(judges, **usual | changes))
    return verdict["outcome"], [check["name"] for check in verdict["checks"] if not check["passed"]]


def test_a_candidate_that_is_surer_of_the_right_answers_wins_though_it_corrects_no_error():
    assert decide(panel(0.6, 0.8)) == ("better", [])
    assert decide(panel(0.8, 0.8)) == decide(panel(0.8, 0.7)) == ("not_better", ["better"])


def test_a_large_gain_on_one_star_may_be_luck():
    assert decide(panel([0.02] + [0.8] * 29, 0.8)) == ("not_better", ["better"])


def test_an_equally_good_candidate_is_seldom_promoted():
    rng = np.random.default_rng(0)
    outcomes = [decide(panel(*rng.uniform(0.5, 0.99, (2, 30))))[0] for _ in range(100)]
    assert 2 <= outcomes.count("better") <= 18


def test_the_p_value_is_that_of_the_exact_test():
    gains = np.random.default_rng(1).normal(0.3, 1, 12)
    exact = permutation_test((gains,), np.sum, permutation_type="samples", alternative="greater").pvalue
    assert gate.p_value(gains) == pytest.approx(exact, abs=0.015)


def test_stars_with_weaker_evidence_decide_nothing():
    crowd = (1000, 1000, 1000)
    assert decide(panel(0.8, 0.7), others=panel(0.4, 0.99, crowd))[0] == "not_better"
    assert decide(panel(0.6, 0.8), others=panel(0.99, 0.1, crowd))[0] == "better"
    assert decide(panel(0.6, 0.99, (50, 2, 50)), others=panel(0.4, 0.99, crowd))[0] == "not_enough_stars"


def test_gains_in_two_classes_do_not_excuse_the_loss_of_the_third():
    before, after = np.repeat([0.4, 0.6, 0.4], 10), np.repeat([0.99, 0.3, 0.99], 10)
    assert decide(panel(before, after)) == ("unsafe", ["no_class_worse"])


def test_the_reference_set_overrules_the_held_out_stars():
    swapped = np.repeat([0.9, 0.05, 0.05], 10)
    assert decide(panel(0.6, 0.9), reference=panel(0.9, swapped)) == ("unsafe", ["reference"])


def test_small_losses_on_the_reference_set_do_not_add_up():
    assert decide(panel(0.6, 0.9), reference=panel(0.8, 0.76))[0] == "better"
    assert decide(panel(0.6, 0.9), reference=panel(0.8, 0.76), earlier_reference_losses=[0.16])[0] == "unsafe"


def test_a_swap_that_only_the_held_out_stars_show_is_caught():
    judges = panel(0.9, 0.9)
    judges.active[10:] = judges.active[10:, [0, 2, 1]]
    assert decide(judges) == ("unsafe", ["labels"])


def test_a_candidate_that_has_given_up_does_not_beat_one_that_random_labels_make_look_bad():
    assert "beats_guessing" in decide(panel([0.9, 0.02, 0.02] * 10, 0.333))[1]


def test_a_candidate_that_takes_pulsators_for_binaries_is_refused():
    assert decide(panel(0.6, 0.9), eclipsing=(0.95, 0.7)) == ("unsafe", ["eclipsing"])
