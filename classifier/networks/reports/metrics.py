"""Figures of merit for a set of answers, each with its counts and a 95% interval. No Keras is needed."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.stats import binomtest

from classifier.networks.answers import CLASSES
from classifier.networks.examples import OTHER

Figure = dict[str, Any]  # `value`, `low` and `high`; for a share, also `count` and `of`
ANSWERS = (*CLASSES, OTHER)
DRAWS = 4000
CONFIDENCE_BINS = 10
LEAST_PROBABILITY = 1e-6  # so that one certain mistake leaves the log loss finite


@dataclass(frozen=True, slots=True)
class Scored:
    """One answer beside its label."""

    name: str
    label: str  # C, SD, D or OTHER
    given: str
    evidence: str
    source: str = ""
    probabilities: Mapping[str, float] | None = None
    eclipses: bool | None = None  # what was answered, where the question was asked
    reliable: bool | None = None
    networks: Mapping[str, str] = field(default_factory=dict)  # each one's own answer
    trained_on: bool | None = None  # None where it cannot be told


def measure(rows: Sequence[Scored]) -> dict[str, Any]:
    """All figures, ready for JSON. One that the rows cannot give is None."""
    binaries = [row for row in rows if row.label != OTHER]
    unseen = [row for row in binaries if not row.trained_on]
    judged = [row for row in binaries if row.reliable is not None]
    networks = dict.fromkeys(name for row in binaries for name in row.networks)
    return {
        "scored": len(rows),
        **_classes(_confusion(binaries)),
        "calibration": _calibration([row for row in binaries if row.probabilities]),
        "eclipsing": _eclipsing([row for row in rows if row.eclipses is not None]),
        "reliable": share(sum(bool(row.reliable) for row in judged), len(judged)),
        "when_reliable": _brief([row for row in judged if row.reliable]),
        "trained_on": sum(bool(row.trained_on) for row in rows),
        "training_unknown": sum(row.trained_on is None for row in rows),
        "not_trained_on": _brief(unseen) if len(unseen) < len(binaries) else None,
        "by_network": {name: _brief([row for row in binaries if name in row.networks], name) for name in networks},
        "by_evidence": _grouped(binaries, lambda row: row.evidence),
        "by_source": _grouped(binaries, lambda row: row.source or "unstated"),
    }


def share(count: int, of: int) -> Figure | None:
    """With Wilson's interval."""
    if not of:
        return None
    low, high = binomtest(int(count), int(of)).proportion_ci(method="wilson")
    return _figure(count / of, low, high) | {"count": int(count), "of": int(of)}


def _figure(value: float, low: float, high: float) -> Figure:
    figures = {"value": value, "low": min(low, value), "high": max(high, value)}
    return {name: round(float(each), 5) for name, each in figures.items()}


def _confusion(rows: Sequence[Scored], network: str | None = None) -> NDArray[np.int64]:
    """Labels down, answers across. The last column is for a binary that was called OTHER."""
    counts = np.zeros((len(CLASSES), len(ANSWERS)), np.int64)
    for row in rows:
        counts[CLASSES.index(row.label), ANSWERS.index(row.networks[network] if network else row.given)] += 1
    return counts


def _mean_share(right: NDArray[np.int64], of: NDArray[np.int64]) -> Figure | None:
    """The mean of some shares, with an interval from the Jeffreys posterior of each."""
    right, of = right[of > 0], of[of > 0]
    if not len(of):
        return None
    draws = np.random.default_rng(0).beta(right + 0.5, of - right + 0.5, (DRAWS, len(of))).mean(axis=1)
    return _figure(float(np.mean(right / of)), *np.quantile(draws, [0.025, 0.975]))


def _f1(hits: int, mistakes: int) -> Figure | None:
    """F1 is 2J / (1 + J) of the share J = TP / (TP + FP + FN), and so are the ends of its interval."""
    overlap = share(hits, hits + mistakes)
    return overlap and _figure(*(2 * overlap[end] / (1 + overlap[end]) for end in ("value", "low", "high")))


def _classes(confusion: NDArray[np.int64]) -> dict[str, Any]:
    total, classes = int(confusion.sum()), dict[str, dict[str, Any]]()
    for place, name in enumerate(CLASSES):
        tp = int(confusion[place, place])
        fp, fn = int(confusion[:, place].sum()) - tp, int(confusion[place].sum()) - tp
        counts = {"count": tp + fn, "tp": tp, "tn": total - tp - fp - fn, "fp": fp, "fn": fn}
        classes[name] = counts | {"precision": share(tp, tp + fp), "recall": share(tp, tp + fn), "f1": _f1(tp, fp + fn)}
    answers = ANSWERS if confusion[:, -1].any() else CLASSES
    means = {
        kind: round(
            float(np.mean([(each[kind] or {}).get("value", 0) for each in classes.values() if each["count"]])), 5
        )
        for kind in (("precision", "recall", "f1") if total else ())
    }
    return {
        "accuracy": share(confusion.trace(), total),
        "balanced_accuracy": _mean_share(confusion.diagonal(), confusion.sum(axis=1)),
        "classes": classes,
        "mean": means or None,
        "confusion": {
            name: dict(zip(answers, row, strict=False)) for name, row in zip(CLASSES, confusion.tolist(), strict=True)
        },
    }


def _brief(rows: Sequence[Scored], network: str | None = None) -> dict[str, Any] | None:
    confusion = _confusion(rows, network)
    right, counts = confusion.diagonal(), confusion.sum(axis=1)
    recall = {name: share(*pair) for name, *pair in zip(CLASSES, right, counts, strict=True)}
    return {"count": len(rows), "balanced_accuracy": _mean_share(right, counts), "recall": recall} if rows else None


def _grouped(rows: Sequence[Scored], key: Callable[[Scored], str], most: int = 12) -> dict[str, Any]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return {name: _brief(groups[name]) for name in sorted(groups, key=lambda name: -len(groups[name]))[:most]}


def _eclipsing(rows: Sequence[Scored]) -> dict[str, Figure | None]:
    kept = [bool(row.eclipses) for row in rows if row.label != OTHER]
    flagged = [not row.eclipses for row in rows if row.label == OTHER]
    return {"binaries_kept": share(sum(kept), len(kept)), "others_flagged": share(sum(flagged), len(flagged))}


def _calibration(rows: Sequence[Scored]) -> dict[str, Any] | None:
    """The expected calibration error of the likeliest class, over equal bins of its probability."""
    if not rows:
        return None
    chances = np.array([[row.probabilities[name] for name in CLASSES] for row in rows if row.probabilities])
    labels = np.array([CLASSES.index(row.label) for row in rows])
    confidence, right = chances.max(axis=1), chances.argmax(axis=1) == labels
    bins = np.minimum(confidence * CONFIDENCE_BINS, CONFIDENCE_BINS - 1).astype(int)
    losses = -np.log(chances[np.arange(len(rows)), labels].clip(LEAST_PROBABILITY))
    margin = 1.96 * losses.std() / len(rows) ** 0.5
    return {
        "error": round(float(np.abs(np.bincount(bins, right - confidence)).sum() / len(rows)), 5),
        "log_loss": _figure(losses.mean(), max(losses.mean() - margin, 0), losses.mean() + margin),
        "bins": [
            {"confidence": round(float(confidence[own].mean()), 5), "right": share(right[own].sum(), own.sum())}
            for own in (bins == place for place in np.unique(bins))
        ],
    }
