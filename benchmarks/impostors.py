"""Try a model on stars that it has not learnt from: impostors by type, near-contact systems, and synthetic hard cases.

Usage: python benchmarks/impostors.py CORPUS [MODEL]   (half a minute)
"""

import sys
from pathlib import Path

import numpy as np
from labelled import NEAR_CONTACT, balanced, examples, share, table

from classifier.networks.answers import CLASSES
from classifier.networks.folder import SHIPPED
from classifier.networks.model import Model
from classifier.networks.simulations import folded
from lightcurves import synthetic

TYPES = {
    "Miras and other long-period variables": "MIRA|Mira|LPV|Semiregular",
    "RRab": "RRAB|RRab|Blazhko|Fundamental",
    "RRc and RRd": "RRC|RRc|RRd|Overtone|Lyrae, Double",
    "delta Scuti and SX Phe": "DSCT|Delta Scuti|SX Ph",
    "Cepheids": "Cepheid|Cep-II|ACEP|BLHer",
    "rotators": "Rot|ACV|Peculiar",
}
OBSERVED = {
    "V, 400 points": {},
    "B": {"band": "B"},
    "I": {"band": "I"},
    "60 points": {"points": 60},
    "a smooth line of 100 points": {"points": 100, "noise": 1e-5},
    "30-minute exposures": {"points": 4000, "noise": 3e-4, "exposure": 30 / 1440},
    "90% of the light from a neighbour": {"points": 4000, "noise": 2e-4, "blending": 0.9},
    "a satellite's 15,000 points": {"points": 15000, "noise": 3e-4, "flawed": True},
}


def real_impostors(model, corpus):
    stars = table(corpus, "split == 'dev' and morphology.notna()")
    answers = model.predict([each.fold for each in examples(corpus, stars)])
    kept, other = np.array([each.eclipsing >= 0.5 for each in answers]), (stars.morphology == "OTHER").to_numpy()
    print(f"binaries kept: {share(kept[~other])}\nothers flagged: {share(~kept[other])}")
    rest = other
    for name, pattern in TYPES.items():
        chosen = rest & stars.raw_label.str.contains(pattern).to_numpy()
        print(f"  {name}: {share(~kept[chosen])}")
        rest = rest & ~chosen
    print(f"  the rest: {share(~kept[rest])}")


def gcvs_subtypes(model, corpus):
    """Agreement with the physical classes of the GCVS, which no network is taught."""
    stars = table(corpus, "modelled_by.isna() and gcvs_type.notna()")
    labels = stars.gcvs_type.str.extract(r"/(KW|SD|DM|D)\b")[0].dropna().replace({"KW": "C", "DM": "D"})
    answers = model.predict([each.fold for each in examples(corpus, stars.loc[labels.index])])
    return balanced(np.array([each.morphology for each in answers]), labels.to_numpy(str))


def listed(model, corpus, query):
    stars = table(corpus, query).sort_values("period")
    for star, answer in zip(stars.itertuples(), model.predict([e.fold for e in examples(corpus, stars)]), strict=True):
        odds = " | ".join(f"{answer.probabilities[name]:.2f}" for name in CLASSES)
        print(f"| {star.name} | {star.period:.2f} | {odds} | {', '.join(each.code for each in answer.warnings)} |")


def synthetic_cases(model):
    rng = np.random.default_rng([0, 3])
    for kind in synthetic.IMPOSTORS:
        answers = model.predict([folded(synthetic.impostor(rng, kind, points=1000)) for _ in range(200)])
        print(f"synthetic {kind} flagged: {share([each.eclipsing < 0.5 for each in answers])}")
    labels = np.array(CLASSES * 100)
    for name, options in OBSERVED.items():
        answers = model.predict([folded(synthetic.binary(rng, label, **options)) for label in labels])
        kept = np.mean([each.eclipsing >= 0.5 for each in answers])
        print(
            f"synthetic, {name}: {balanced(np.array([each.morphology for each in answers]), labels)}; kept {kept:.3f}"
        )


if __name__ == "__main__":
    folder, loaded = Path(sys.argv[1]), Model.load(sys.argv[2] if sys.argv[2:] else SHIPPED)
    real_impostors(loaded, folder)
    print("near-contact systems:")
    listed(loaded, folder, NEAR_CONTACT)
    print("GCVS subtypes:", gcvs_subtypes(loaded, folder))
    synthetic_cases(loaded)
