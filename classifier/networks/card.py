"""A model's description, as data for `model.json` and as the card that people read."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classifier.networks.answers import CLASSES, by_class
from classifier.networks.backend import keras
from classifier.networks.calibration import log_loss
from classifier.networks.image import History

MEANING = {
    "modelled": "the geometry that a light-curve solution would find",
    "inspected": "the class that a person would give the curve by eye, which is not its geometry",
    "catalogue": "the class that a survey would give the curve's shape, which is not its geometry",
}
BASE_HEADING = "\n# The first model that this one builds on\n\n"


def description(
    networks: Mapping[str, keras.Model],
    *,
    evidence: str,
    seed: int,
    curves: Iterable[tuple[str, str, str, str]],
    history: Mapping[str, History],
    metrics: Mapping[str, Any],
    image_share: float,
) -> dict[str, Any]:
    """`curves` has the morphology, evidence, source and split (`training` or `validation`) of each curve."""
    settings: dict[str, dict[str, Any]] = {name: {"parameters": each.count_params()} for name, each in networks.items()}
    if "image" in networks:
        settings["image"]["filters"] = [
            layer.filters for layer in networks["image"].layers if hasattr(layer, "filters")
        ]
    keys = "morphology", "evidence", "source", "split", "count"
    return {
        "networks": settings,
        "evidence": evidence,
        "prior": by_class([1 / len(CLASSES)] * len(CLASSES)),
        "image_share": image_share,
        "seed": seed,
        "metrics": dict(metrics),
        "counts": [dict(zip(keys, (*cell, count), strict=True)) for cell, count in sorted(Counter(curves).items())],
        "history": dict(history),
    }


def scores(logits: NDArray[np.floating], labels: NDArray[np.int64]) -> dict[str, Any]:
    """For stars of all three classes, each class weighing the same."""
    counts = np.bincount(labels)
    right = np.bincount(labels, logits.argmax(axis=1) == labels).astype(int)
    return {
        "curves": dict(zip(CLASSES, counts.tolist(), strict=True)),
        "right": dict(zip(CLASSES, right.tolist(), strict=True)),
        "balanced_accuracy": round(float(np.mean(right / counts)), 4),
        "log_loss": round(log_loss(logits, labels, 1 / (len(CLASSES) * counts[labels])), 4),
    }


def card(about: Mapping[str, Any], base_card: str = "") -> str:
    """Markdown. A fine-tuned model's card ends with that of the first model in its line, for the data's credit."""
    networks = " and ".join(f"`{name}` ({each['parameters']:,} parameters)" for name, each in about["networks"].items())
    lines = [
        "# Model card",
        "",
        "This model calls an eclipsing binary contact (C), semi-detached (SD) or detached (D). It answers for "
        f"`{about['evidence']}` labels: {MEANING[about['evidence']]}. Its probabilities hold where the three classes "
        "are equally common.",
        "",
        f"Networks: {networks}. The image network's share of the answer is {about['image_share']:g}. The seed was "
        f"{about['seed']}. `stars.csv` has the positions of the stars that it has learnt from.",
        "",
        "## Curves learnt from" + (" in the last fine-tuning" if base_card else ""),
        "",
        "| Evidence | C | SD | D | OTHER |",
        "|---|---|---|---|---|",
    ]
    table: dict[str, Counter[str]] = {}
    for cell in about["counts"]:
        table.setdefault(cell["evidence"], Counter())[cell["morphology"]] += cell["count"]
    for evidence, row in sorted(table.items()):
        lines.append(f"| {evidence} | " + " | ".join(f"{row[name]:,}" for name in (*CLASSES, "OTHER")) + " |")
    if about["metrics"]:
        lines += [
            "",
            "## Validation",
            "",
            "Curves that were held out of a network's training, but then used to stop or calibrate it: not a test.",
            "",
            "| Network | C right | SD right | D right | Balanced accuracy | Log loss |",
            "|---|---|---|---|---|---|",
        ]
    for name, each in about["metrics"].items():
        right = " | ".join(f"{each['right'][label]} of {each['curves'][label]}" for label in CLASSES)
        lines.append(f"| {name} | {right} | {each['balanced_accuracy']:.3f} | {each['log_loss']:.3f} |")
    return "\n".join(lines) + "\n" + (BASE_HEADING + base_card.split(BASE_HEADING)[-1] if base_card else "")
