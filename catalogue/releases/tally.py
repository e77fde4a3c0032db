"""Counting what goes into a release, for its datasheet and its page."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from submissions.models import Evidence, Morphology, Split
from submissions.terms import LICENCE

MOST_TERMS = 50  # the manifest has them all; a source that is spelt anew for each star must not fill the datasheet
SEE_MANIFEST = ("other sources", "see manifest.csv")


@dataclass
class Tally:
    totals: Counter[str] = field(default_factory=Counter)
    classes: Counter[tuple[str, str, str]] = field(default_factory=Counter)
    terms: Counter[tuple[str, str]] = field(default_factory=Counter)
    credit: Counter[str] = field(default_factory=Counter)

    def add_curve(self, row: dict[str, Any]) -> None:
        self.totals["curves"] += 1
        self.totals["points"] += row["points"]
        self.totals["seen_test_curves"] += row["split"] == Split.TEST and bool(row["shipped_model_trained"])
        if row["credit"]:
            self.credit[" ".join(row["credit"].split())] += 1
        source = row["data_source"] or row["data_reference"]
        if source or row["data_licence"] != LICENCE:
            terms = " ".join((source or "the contributor").split()), " ".join(row["data_licence"].split())
            self.terms[terms if terms in self.terms or len(self.terms) < MOST_TERMS else SEE_MANIFEST] += 1

    def add_star(self, row: dict[str, Any]) -> None:
        self.totals["stars"] += 1
        self.totals["synthetic"] += row["synthetic"]
        self.totals["test_stars"] += row["split"] == Split.TEST
        self.classes[row["morphology"], row["evidence"], row["split"]] += 1

    def contributors(self) -> list[str]:
        """Those with the most curves first."""
        return [name for name, _ in self.credit.most_common()]

    def summary(self) -> dict[str, Any]:
        classes = [
            {"morphology": morphology, "evidence": evidence}
            | {split: self.classes[morphology, evidence, split] for split in Split.values}
            for evidence in Evidence.values
            for morphology in Morphology.values
        ]
        return dict(self.totals) | {
            "contributors": len(self.credit),
            "classes": [row for row in classes if row[Split.TRAIN] or row[Split.TEST]],
            "terms": [{"source": s, "licence": terms, "curves": n} for (s, terms), n in self.terms.most_common()],
        }
