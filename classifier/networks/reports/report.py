"""A finished evaluation, and the parts of its page that need no model."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from classifier.networks.answers import CLASSES
from classifier.networks.reports import charts
from classifier.networks.reports.metrics import Scored, measure
from classifier.networks.reports.pages import page, table
from classifier.networks.reports.sankey import sankey


@dataclass(frozen=True, slots=True)
class Report:
    html: str
    metrics: dict[str, Any]
    rows: Sequence[Scored]

    def write(self, folder: Path) -> None:
        header = ("name", "label", "evidence", "morphology", *CLASSES, "reliable", "trained_on")
        answers = (
            (
                *(row.name, row.label, row.evidence, row.given),
                *(row.probabilities and round(row.probabilities[name], 6) for name in CLASSES),
                *(row.reliable, row.trained_on),
            )
            for row in self.rows
        )
        (folder / "answers.csv").write_text(table(header, answers), encoding="utf-8")
        (folder / "metrics.json").write_text(json.dumps(self.metrics, indent=1) + "\n", encoding="utf-8")
        (folder / "report.html").write_text(self.html, encoding="utf-8")


def compose(
    rows: Sequence[Scored],
    *,
    title: str,
    unit: str,
    cautions: Iterable[str],
    left_out: Sequence[str] = (),
    learnt: Iterable[tuple[str, str, str, int]] = (),
    model: Mapping[str, Any] | None = None,
) -> Report:
    """`unit` is what a row stands for. `learnt` counts curves by morphology, source and split."""
    metrics, cautions = measure(rows), list(cautions)
    if left_out:
        cautions.append(f"Files that could not be used, and are not in these figures: {len(left_out):,}.")
    absent = [name for name, each in metrics["classes"].items() if not each["count"]]
    if absent and metrics["accuracy"]:
        cautions.append(f"No label is {' or '.join(absent)}, so the balanced accuracy is that of the other classes.")
    metrics = {"unit": unit, "warnings": cautions, **metrics, "left_out": list(left_out)}
    scored = Counter((row.label, row.source, "scored here") for row in rows)
    html = page(
        "evaluation.html",
        title=title,
        m=metrics,
        model=model,
        reliability=metrics["calibration"] and charts.reliability(metrics["calibration"]["bins"]),
        sankey=sankey([*learnt, *((*cell, count) for cell, count in scored.items())]),
    )
    return Report(html, metrics, rows)
