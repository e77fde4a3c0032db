"""Score a model on labelled curves, and write up all that the paper shows of its own."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from classifier.networks.card import MEANING
from classifier.networks.examples import OTHER
from classifier.networks.model import Model
from classifier.networks.reference import reference_set
from classifier.networks.reports import charts
from classifier.networks.reports.anatomy import anatomy
from classifier.networks.reports.metrics import Scored
from classifier.networks.reports.report import Report, compose
from classifier.networks.reports.scoring import SHOWN, Case, Shown, score
from classifier.networks.simulations import SYNTHETIC


def evaluate(
    model: Model,
    examples: Iterable[Case],
    *,
    title: str = "Evaluation",
    progress: Callable[[], None] = lambda: None,
    left_out: Sequence[str] = (),
    show_curves: bool = True,
) -> Report:
    """Without examples, the report shows the model alone. `progress` is called often, and may raise to stop.

    `left_out` says why each unusable file was; it is read once `examples` is exhausted. Without `show_curves`,
    the page shows and names no scored star.
    """
    scoring = score(model, examples, progress)
    if not show_curves:
        scoring.extremes.clear()
    best = {name: [s for s in kept[:SHOWN] if s.answer.morphology == name] for name, kept in scoring.extremes.items()}
    worst = {
        name: [s for s in kept[::-1][:SHOWN] if not any(s is other for other in best[name])]
        for name, kept in scoring.extremes.items()
    }
    specimen = next((kept[0] for kept in map(scoring.extremes.get, ("SD", "D", "C")) if kept), None) or _stand_in(model)
    networks = {}
    for name, network in model.networks.items():
        progress()
        history = charts.learning(model.description["history"].get(name, {}))
        networks[name] = anatomy(name, network, specimen) | {"learning": history}
    about = {"evidence": model.evidence, "meaning": MEANING[model.evidence], "curves": scoring.curves}
    report = compose(
        scoring.stars,
        title=title,
        unit="stars",
        cautions=_cautions(model, scoring.stars),
        left_out=left_out,
        learnt=[(c["morphology"], c["source"], c["split"], c["count"]) for c in model.description["counts"]],
        model=about | {"networks": networks, "best": best, "worst": worst, "specimen": specimen},
    )
    return replace(report, metrics=report.metrics | {"curves": scoring.curves, "model_evidence": model.evidence})


def _stand_in(model: Model) -> Shown:
    example = replace(reference_set()[1], star="a synthetic binary")
    return Shown(example, model.predict([example.fold])[0])


def _cautions(model: Model, stars: Sequence[Scored]) -> Iterator[str]:
    real = [star for star in stars if star.source != SYNTHETIC]
    training = Counter(star.trained_on for star in real)
    of_all = f"of the {len(stars):,} scored stars"
    if training[True]:
        yield f"The model was trained on {training[True]:,} {of_all}, so these figures flatter it."
    if training[None]:
        yield f"For {training[None]:,} {of_all}, no position tells whether the model was trained on them."
    if len(real) < len(stars):
        yield f"{len(stars) - len(real):,} {of_all} are synthetic. Real stars are harder."
    if other := Counter(star.evidence for star in stars if star.label != OTHER and star.evidence != model.evidence):
        kinds = " and ".join(f"{count:,} {kind}" for kind, count in other.items())
        yield (
            f"The model answers for {model.evidence} labels, but is scored here on {kinds} ones. For those, the "
            "figures measure agreement and not accuracy: catalogues call most semi-detached Algols detached."
        )
