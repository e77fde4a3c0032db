"""Cross-validate whole trainings, calibration included, on the modelled stars; or leave surveys out.

Usage: python benchmarks/geometry.py CORPUS profile|both|paper|real|surveys

  profile  the shipped recipe's profile network, with its ablations and a baseline (13 CPU minutes)
  both     the same with the image network, stopped at 5 epochs (17 minutes)
  paper    the paper's CNN on the modelled labels alone, stopped at 60 epochs (6 minutes)
  real     the profile network without synthetic stars (5 minutes)
  surveys  trained on ASAS alone, and tried on the other surveys (5 minutes)
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from labelled import TRAIN, balanced, examples, share, table
from sklearn.model_selection import StratifiedGroupKFold
from sklearn.tree import DecisionTreeClassifier

from classifier.networks.answers import ranked
from classifier.networks.binning import PHASES, Binned
from classifier.networks.simulations import simulate
from classifier.networks.training import MOST_SIMULATIONS, Recipe, train
from lightcurves.folding import fold_phases

RECIPES = {
    "profile": Recipe(["profile"], simulations=0),
    "both": Recipe(simulations=0, epochs=5),
    "paper": Recipe(["image"], simulations=0, epochs=60),
    "real": Recipe(["profile"], simulations=0),
}


def smooth_line(fold):
    """128 even phases without scatter or errors, as a fitted curve is published."""
    return fold_phases(PHASES[::2], Binned.of([fold]).smoothed(0.007, step=2)[0], None, fold.period)


def thinned(fold):
    rows = np.random.default_rng(0).permutation(len(fold.phase))[:60]
    return fold_phases(fold.phase[rows], fold.flux[rows], None, fold.period)


VARIANTS = {
    "as observed": lambda fold: fold,
    "no period": lambda fold: replace(fold, period=None),
    "30% third light": lambda fold: fold_phases(fold.phase, 0.3 + 0.7 * fold.flux, fold.error, fold.period),
    "a smooth line": smooth_line,
    "60 points": thinned,
}


def calibration_error(answers, right):
    """The gap between confidence and accuracy, over ten bins of confidence."""
    confidence = np.array([max(answer.probabilities.values()) for answer in answers])
    return np.abs(np.bincount(np.minimum(confidence * 10, 9).astype(int), right - confidence)).sum() / len(right)


def baseline(modelled, labels, splits):
    def numbers(folds):
        return [(np.log(fold.period), fold.quality.primary_depth) for fold in folds]

    for name in ("as observed", "30% third light"):
        given = np.empty_like(labels)
        for learn, test in splits:
            tree = DecisionTreeClassifier(max_depth=3, class_weight="balanced", random_state=0)
            tree.fit(numbers(modelled[row].fold for row in learn), labels[learn])
            given[test] = tree.predict(numbers(VARIANTS[name](modelled[row].fold) for row in test))
        print(f"period and depth, {name}: {balanced(given, labels)}")


def cross_validate(corpus, method):
    stars = examples(corpus, table(corpus, "evidence == 'modelled'" if method == "paper" else TRAIN))
    modelled = [each for each in stars if each.evidence == "modelled"]
    labels, names = np.array([each.morphology for each in modelled]), np.array([each.star for each in modelled])
    splits = list(StratifiedGroupKFold(5, shuffle=True, random_state=0).split(names, labels, names))
    synthetic = [] if method in ("paper", "real") else list(simulate(MOST_SIMULATIONS, MOST_SIMULATIONS // 6, 0))
    answers = {name: np.empty(len(modelled), object) for name in VARIANTS}
    for _, test in splits:
        held = set(names[test])
        model = train([each for each in stars if each.star not in held] + synthetic, RECIPES[method])
        for name, change in VARIANTS.items():
            answers[name][test] = model.predict([change(modelled[row].fold) for row in test])

    given = {name: np.array([answer.morphology for answer in each]) for name, each in answers.items()}
    for name, each in answers.items():
        error = calibration_error(each, given[name] == labels)
        print(f"{name}: {balanced(given[name], labels)}; calibration error {error:.3f}")
    plain, answered = given["as observed"], answers["as observed"]
    middle = np.array([0.5 <= each.fold.period <= 1.3 for each in modelled])
    print(f"periods of 0.5 to 1.3 d: {balanced(plain[middle], labels[middle])}")
    print(f"semi-detached recall: {share(plain[labels == 'SD'] == 'SD')}")
    reliable = np.array([answer.reliable for answer in answered])
    print(f"reliable: {share(reliable)}; right among those: {share((plain == labels)[reliable])}")
    print(f"called near contact: {share([any(n.code == 'near_contact' for n in a.warnings) for a in answered])}")
    for network in answered[0].networks:
        own = np.array([ranked(answer.networks[network])[0] for answer in answered])
        print(f"{network} alone: {balanced(own, labels)}")
    missed = (f"{names[row]} ({labels[row]} as {plain[row]})" for row in np.flatnonzero(plain != labels))
    print("missed:", ", ".join(missed))
    baseline(modelled, labels, splits)


def leave_surveys_out(corpus):
    learnt = table(corpus, f"{TRAIN} and source == 'asas3'")
    model = train(examples(corpus, learnt), Recipe(["profile"]))
    stars = table(corpus, "source != 'asas3' and catalogue_label.notna() and period.notna()")
    stars = stars[~stars.star.isin(learnt.star)]
    answers = model.predict([each.fold for each in examples(corpus, stars)])
    stars = stars.assign(given=[each.morphology for each in answers], kept=[each.eclipsing >= 0.5 for each in answers])
    for source, part in stars.groupby("source"):
        label, contact = part.catalogue_label, part.given == "C"
        figures = {
            "W UMa curves called contact": contact[label == "C"],
            "Algol curves not called contact": ~contact[label == "D"],
            "binaries kept": part.kept[label != "OTHER"],
            "others flagged": ~part.kept[label == "OTHER"],
        }
        for name, right in figures.items():
            if len(right):
                print(f"{source}: {name}: {share(right)}")


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[2] not in (*RECIPES, "surveys"):
        sys.exit(__doc__)
    if sys.argv[2] == "surveys":
        leave_surveys_out(Path(sys.argv[1]))
    else:
        cross_validate(Path(sys.argv[1]), sys.argv[2])
