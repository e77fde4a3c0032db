"""Whether a candidate replaces the active model. docs/retraining.md gives the reasons for each limit."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import combinations
from typing import Any

import numpy as np

from classifier.networks.answers import CLASSES, NAMES
from classifier.panels import Floats, Panel

FEWEST_IN_CLASS = 3
SIGNIFICANCE = 0.1  # one-sided; to promote an equally good model by luck costs little
LEAST_GAIN = 0.01  # in log loss
TOLERATED_RECALL = 0.1  # the share of a class that may be traded for gains in the others
TOLERATED_CLASS_LOSS = math.log(2)  # the probability of the right class, halved
REFERENCE_RECALL = 0.5
REFERENCE_LOSS_MARGIN = 0.1
ECLIPSING_MARGIN = 0.05
FLIPS = 10_000


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    passed: bool
    sentence: str


@dataclass(frozen=True, slots=True)
class Evidence:
    judges: Panel  # the held-out modelled stars
    others: Panel  # held-out stars with weaker evidence, which decide nothing
    reference: Panel  # synthetic binaries
    eclipsing: tuple[float, float]  # how well the active model and the candidate tell those from other variables
    earlier_reference_losses: Sequence[float] = ()  # of the active model's ancestors


def decide(evidence: Evidence) -> dict[str, Any]:
    """The verdict, ready for JSON. Its `outcome` is `better`, `not_better`, `unsafe` or `not_enough_stars`."""
    judges = evidence.judges
    needed = {name: FEWEST_IN_CLASS - count for name, count in judges.counts.items() if count < FEWEST_IN_CLASS}
    checks, figures = [_reference(evidence), _eclipsing(*evidence.eclipsing)], {}
    if needed:
        lacking = ", ".join(f"{count} {NAMES[name]}" for name, count in needed.items())
        outcome = "not_enough_stars"
        sentence = (
            f"Not enough stars to tell, so the active model stays. Judging needs {FEWEST_IN_CLASS} held-out modelled "
            f"stars of each class; still needed: {lacking}."
        )
    else:
        gains = judges.losses(judges.active) - judges.losses(judges.candidate)
        figures = {"gain": float(gains @ judges.weights), "p_value": p_value(gains * judges.weights)}
        better = _better(judges, **figures)
        checks = [_not_swapped(judges, evidence.reference), *checks, _beats_guessing(judges), _classes(judges), better]
        failed = next((check for check in checks if not check.passed), None)
        outcome = "better" if failed is None else "not_better" if failed is better else "unsafe"
        sentence = f"The active model stays. {failed.sentence}" if failed else f"Promoted. {better.sentence}"
    panels = {"modelled": judges, "other": evidence.others, "reference": evidence.reference}
    return {
        "outcome": outcome,
        "sentence": sentence,
        "stars": judges.counts,
        "needed": needed,
        "gain": figures.get("gain"),
        "p_value": figures.get("p_value"),
        "checks": [asdict(check) for check in checks],
        "scores": {name: panel.scores() for name, panel in panels.items()},
    }


def p_value(gains: Floats) -> float:
    """How often the gains sum to as much when each star's sign is drawn by lot: Fisher's paired randomisation test."""
    rng, total, reached = np.random.default_rng(0), gains.sum(), 0
    for _ in range(FLIPS // 500):
        reached += int((rng.choice([-1.0, 1.0], (500, len(gains))) @ gains >= total - 1e-12).sum())
    return (reached + 1) / (FLIPS + 1)


def _better(judges: Panel, gain: float, p_value: float) -> Check:
    before, after = judges.score(judges.active), judges.score(judges.candidate)
    if gain < LEAST_GAIN:
        finding = "is no better"
    elif p_value > SIGNIFICANCE:
        finding = f"looks better, but luck would give as much {p_value:.0%} of the time"
    else:
        finding = f"is better, by more than luck explains (p = {p_value:.2g})"
    sentence = (
        f"On {len(judges.stars)} held-out modelled stars the candidate {finding}: log loss {after['log_loss']:.2f} "
        f"against {before['log_loss']:.2f}, balanced accuracy {after['balanced_accuracy']:.0%} against "
        f"{before['balanced_accuracy']:.0%}."
    )
    return Check("better", gain >= LEAST_GAIN and p_value <= SIGNIFICANCE, sentence)


def _beats_guessing(judges: Panel) -> Check:
    """On random labels, a model that has given up beats a good one, which is confidently "wrong"."""
    passed = p_value((math.log(len(CLASSES)) - judges.losses(judges.candidate)) * judges.weights) <= SIGNIFICANCE
    if passed:
        return Check("beats_guessing", True, "The candidate does clearly better than guessing.")
    sentence = "On the held-out stars the candidate is not clearly better than guessing. Their labels may be wrong."
    return Check("beats_guessing", False, sentence)


def _classes(judges: Panel) -> Check:
    """Log loss alone would forbid learning that not all Algols are detached, which costs `D` some confidence."""
    from scipy.stats import binom

    before, after = judges.confusion(judges.active).diagonal(), judges.confusion(judges.candidate).diagonal()
    rises = judges.losses(judges.candidate) - judges.losses(judges.active)
    for row, (name, count) in enumerate(judges.counts.items()):
        lost_stars = binom.sf(before[row] - after[row] - 1, count, TOLERATED_RECALL) < SIGNIFICANCE
        rise = rises[judges.labels == row].mean()
        if lost_stars or rise > TOLERATED_CLASS_LOSS:
            sentence = (
                f"The candidate is clearly worse on {NAMES[name]} stars: it gets {after[row]} of {count} right, "
                f"against {before[row]}, and their log loss changes by {rise:+.2f}."
            )
            return Check("no_class_worse", False, sentence)
    return Check("no_class_worse", True, "No class has got clearly worse.")


def _reference(evidence: Evidence) -> Check:
    """Measured from the best in the model's line, so that many small steps cannot add up to a large one."""
    panel = evidence.reference
    before, after = panel.score(panel.active), panel.score(panel.candidate)
    best = min([before["log_loss"], *evidence.earlier_reference_losses])
    start = "On synthetic stars, whose classes are certain, the candidate"
    for name, recall in after["recall"].items():
        if recall < REFERENCE_RECALL:
            sentence = f"{start} knows only {recall:.0%} of the {NAMES[name]} ones. Look for wrong labels."
            return Check("reference", False, sentence)
    figures = f"log loss {after['log_loss']:.2f}, against {best:.2f} at best before"
    if after["log_loss"] > best + REFERENCE_LOSS_MARGIN:
        return Check("reference", False, f"{start} has got worse: {figures}. Look for wrong labels.")
    return Check("reference", True, f"{start} holds up: {figures}.")


def _eclipsing(before: float, after: float) -> Check:
    passed = after >= before - ECLIPSING_MARGIN
    sentence = (
        f"The candidate tells synthetic binaries from other variables {'well enough' if passed else 'less well'}: "
        f"balanced accuracy {after:.0%} against {before:.0%}."
    )
    return Check("eclipsing", passed, sentence)


def _not_swapped(judges: Panel, reference: Panel) -> Check:
    """A network can learn to swap two classes for one survey's curves only, which synthetic stars would not show.

    The active model is the witness, where the reference set shows that it has those two the right way round.
    """

    def agreement(panel: Panel, one: int, other: int) -> float:
        """From 1, if it gives both classes their labels, to -1, if it gives each the other's."""
        confusion = panel.confusion(panel.active)
        shares = confusion / confusion.sum(axis=1, keepdims=True)
        return float(shares[one, one] + shares[other, other] - shares[one, other] - shares[other, one]) / 2

    for one, other in combinations(range(len(CLASSES)), 2):
        if agreement(judges, one, other) < 0 < agreement(reference, one, other):
            sentence = (
                f"The labels {NAMES[CLASSES[one]]} and {NAMES[CLASSES[other]]} look swapped: the active model would "
                "agree with the held-out stars more often if they were exchanged. Look at the latest batches."
            )
            return Check("labels", False, sentence)
    return Check("labels", True, "No two classes look swapped in the held-out labels.")
