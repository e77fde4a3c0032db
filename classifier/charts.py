"""The data of the charts on the model pages, as `js/training.js` draws them."""

from collections.abc import Mapping, Sequence
from typing import Any

from classifier.models import RunStatus, TrainingRun

Chart = dict[str, Any]
RUNS_DRAWN = 500


def _line(label: str, values: Sequence[float | None], *, joined: bool = True) -> dict[str, Any]:
    return {"label": label, "values": values, "joined": joined}


def learning_curves(history: Mapping[str, Mapping[str, list[float]]]) -> list[Chart]:
    """One for each network of a model's `history`. The paper's recipe counts in epochs, and all else in steps."""
    names = {"loss": "Stars learnt from", "val_loss": "Validation stars"}
    return [
        {
            "title": f"{network.capitalize()} network",
            "x": {
                "label": "Step" if "step" in curves else "Epoch",
                "values": curves.get("step") or list(range(1, len(curves["loss"]) + 1)),
            },
            "y": {"label": "Loss"},
            "series": [_line(label, curves[key]) for key, label in names.items() if key in curves],
        }
        for network, curves in history.items()
        if "loss" in curves
    ]


def history_of(run: TrainingRun) -> dict[str, dict[str, list[float]]]:
    """The points that it has reported so far, in the form of a model's `history`."""
    history: dict[str, dict[str, list[float]]] = {}
    for point in run.progress:
        for key in point.keys() - {"network"}:
            history.setdefault(point["network"], {}).setdefault(key, []).append(point[key])
    return history


def growth() -> list[Chart]:
    """Accuracy against the size of the data set, for the runs with stars enough to judge; and that size over time."""
    finished = TrainingRun.objects.filter(status=RunStatus.FINISHED).only("ended", "data", "verdict", "promoted")
    runs = list(finished.order_by("-pk")[:RUNS_DRAWN])[::-1]
    judged = [(run, run.verdict["scores"]["modelled"]) for run in runs if run.verdict and not run.verdict["needed"]]
    judged.sort(key=lambda pair: pair[0].stars_trained_on)
    before, after = ([100 * pair[role]["balanced_accuracy"] for _, pair in judged] for role in ("active", "candidate"))
    promoted = [value if run.promoted else None for (run, _), value in zip(judged, after, strict=True)]
    refused = [None if run.promoted else value for (run, _), value in zip(judged, after, strict=True)]
    accuracy = {
        "title": "Accuracy against data-set size",
        "x": {"label": "Curated stars trained on", "values": [run.stars_trained_on for run, _ in judged]},
        "y": {"label": "Balanced accuracy (%)", "most": 100},
        "series": [
            _line("Promoted", promoted),
            _line("Not promoted", refused, joined=False),
            _line("The model that it built on", before, joined=False),
        ],
    }
    size = {
        "title": "Data-set size over time",
        "x": {"label": "UTC", "dates": True, "values": [run.ended and run.ended.timestamp() for run in runs]},
        "y": {"label": "Stars", "whole": True},
        "series": [
            _line("Trained on", [run.stars_trained_on for run in runs]),
            _line("Held out and modelled", [run.stars_judging for run in runs]),
        ],
    }
    return [chart for chart, points in ((accuracy, judged), (size, runs)) if points]
