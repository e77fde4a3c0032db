"""Train a model from scratch."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from classifier.networks import image, profile
from classifier.networks.answers import CLASSES
from classifier.networks.backend import keras
from classifier.networks.calibration import Correction, best_share, log_loss, pooled
from classifier.networks.card import card, description, scores
from classifier.networks.examples import Example
from classifier.networks.explanation import Confirmed
from classifier.networks.folder import ModelError, TrainedStar
from classifier.networks.lessons import Lessons
from classifier.networks.model import Model
from classifier.networks.simulations import SYNTHETIC, simulate
from lightcurves.rendering import render

NETWORKS = ("image", "profile")
BINARIES_SHARE = 0.6  # of variable stars that are sent in: the prior of `eclipsing`
EXPECTED_IMAGE_SHARE = 0.15
MOST_SIMULATIONS = 18000  # unless more are asked for

Progress = Callable[[str, int, int], None]  # the task, how much of it is done, and of how much


@dataclass(frozen=True, slots=True)
class Recipe:
    """What is left at None follows from the data."""

    networks: Collection[str] = NETWORKS
    seed: int = 0
    simulations: int | None = None  # synthetic binaries
    steps: int | None = None  # of the profile network
    epochs: int = 200  # of the image network, at most
    filters: Sequence[int] = image.FILTERS
    learning_rate: float = image.LEARNING_RATE


def train(examples: Sequence[Example], recipe: Recipe, progress: Progress = lambda task, done, total: None) -> Model:
    """A model that answers for the strongest kind of evidence with stars of every class.

    Synthetic binaries stand in for modelled ones only where there are modelled labels; otherwise they teach the profile
    network no more than what eclipses, and what is near contact.
    """
    evidence = _strongest(examples, recipe.seed)
    geometry = evidence == "modelled"
    binaries = recipe.simulations
    if binaries is None:
        binaries = min(100 * len(examples), MOST_SIMULATIONS) if geometry else 1500 * ("profile" in recipe.networks)
    impostors, everything = max(binaries // 6, min(binaries, 500)), list(examples)
    for done, star in enumerate(simulate(binaries, impostors, recipe.seed), 1):
        everything.append(star)
        progress("Simulating", done, binaries + impostors)
    lessons = Lessons.of(everything, recipe.seed)
    judges = lessons.classed_by(evidence)
    validating = judges & (lessons.part == 0)

    networks, history, held_out = {}, {}, {}
    if "image" in recipe.networks:
        networks["image"], history["image"] = _train_image(everything, lessons, evidence, recipe, progress)
        pictures = image.shrunk(render(everything[row].fold) for row in np.flatnonzero(validating))
        held_out["image"] = calibrate_image(networks["image"], pictures, lessons[validating])
    if "profile" in recipe.networks:
        networks["profile"], history["profile"] = _train_profile(lessons, evidence, recipe, progress)
        held_out["profile"] = calibrate_profile(networks["profile"], lessons[judges], evidence)
        _calibrate_eclipsing(networks["profile"], lessons[lessons.evidence != SYNTHETIC])
    share, metrics = pool(held_out, lessons[judges], EXPECTED_IMAGE_SHARE)
    about = description(
        networks,
        evidence=evidence,
        seed=recipe.seed,
        curves=cells(everything, validating),
        history=history,
        metrics=metrics,
        image_share=share,
    )
    return Model(networks, about, card(about), positions(examples), Confirmed().adding(examples))


def _strongest(examples: Sequence[Example], seed: int) -> str:
    kinds = Lessons.of(examples, seed).complete_evidence() if examples else []
    if not kinds:
        found = ", ".join(f"{sum(each.morphology == name for each in examples)} {name}" for name in CLASSES)
        raise ModelError(
            f"Training needs at least 2 stars of each of C, SD and D with one kind of evidence; there are {found}."
        )
    return kinds[0]


def positions(examples: Sequence[Example]) -> list[TrainedStar]:
    return [(each.ra, each.dec, each.fold.period) for each in examples if each.ra is not None and each.dec is not None]


def cells(examples: Sequence[Example], validating: NDArray[np.bool_]) -> list[tuple[str, str, str, str]]:
    splits = np.where(validating, "validation", "training").tolist()
    return [(e.morphology, e.evidence, e.source, split) for e, split in zip(examples, splits, strict=True)]


def _train_image(
    examples: Sequence[Example], lessons: Lessons, evidence: str, recipe: Recipe, progress: Progress
) -> tuple[keras.Model, image.History]:
    """On one kind of label, since it has one head."""
    real, held = lessons.classed_by(evidence), lessons.part == 0
    synthetic = lessons.classed_by(SYNTHETIC) & (evidence == "modelled")
    per_class = int(min(2.5 * real.sum(), 512)) if synthetic.any() else None
    # A few dozen real stars would stop training at random, so as many synthetic ones as an epoch has of a class join.
    checks = synthetic & held & (np.cumsum(synthetic & held) <= (per_class or 0))

    def labelled(*groups: tuple[NDArray[np.bool_], float]) -> image.Labelled:
        weights = sum((lessons.shares(chosen) * share for chosen, share in groups), np.zeros(len(lessons)))
        rows = np.flatnonzero(weights)
        pictures = image.shrunk(render(examples[row].fold) for row in rows.tolist())
        return image.Labelled(pictures, lessons.label[rows], weights[rows])

    def report(epoch: int, logs: object) -> None:
        progress("Training image", epoch + 1, recipe.epochs)

    return image.fit(
        labelled((real & ~held, trust(real)), (synthetic & ~checks, 1 - trust(real))),
        labelled((real & held, 0.3), (checks, 0.7)),
        filters=recipe.filters,
        learning_rate=recipe.learning_rate,
        epochs=recipe.epochs,
        per_class=per_class,
        seed=recipe.seed,
        callbacks=[keras.callbacks.LambdaCallback(on_epoch_end=report)],
    )


def trust(real: NDArray[np.bool_]) -> float:
    """The share of a batch that real stars get beside synthetic ones: a few would only be learnt by heart."""
    return float(0.7 * real.sum() / (real.sum() + 800))


def _train_profile(
    lessons: Lessons, evidence: str, recipe: Recipe, progress: Progress
) -> tuple[keras.Model, image.History]:
    geometry, synthetic, main = evidence == "modelled", lessons.evidence == SYNTHETIC, lessons.classed_by(evidence)
    weaker, others = lessons.binary & ~synthetic & ~main, ~lessons.binary & ~synthetic
    groups = [
        (main, 0.6 * trust(main) if geometry else 0.6),
        (lessons.binary & synthetic, 0.6 * (1 - trust(main)) if geometry else 0.15),
        (weaker, 0.35 * trust(weaker)),
        (others, 0.25 * trust(others)),
        (~lessons.binary & synthetic, 0.06),
    ]
    shares = sum((lessons.shares(chosen) * share for chosen, share in groups), np.zeros(len(lessons)))
    # A catalogue's labels are noisy, and are learnt by heart after a few passes.
    steps = recipe.steps or int(np.clip(len(lessons) // (6 if geometry else 18), 250, 3600))

    keras.utils.set_random_seed(recipe.seed)
    network, judges = profile.build(), lessons[main]
    history: image.History = {}
    losses = profile.teach(
        network,
        lessons,
        profile.targets(lessons),
        shares,
        steps=steps,
        learning_rate=4e-3,
        strength=1.0 if geometry else 0.2,  # A catalogue's class would change under third light; a geometry does not.
        seed=recipe.seed,
    )
    marks = set(np.linspace(0, steps, 13).round().astype(int).tolist())
    sample = judges[np.arange(0, len(judges), 1 + len(judges) // 1000)]
    for step, _ in enumerate(losses, 1):
        progress("Training profile", step, steps)
        if step in marks:
            for name, value in {"step": step, **_learning(network, sample, evidence)}.items():
                history.setdefault(name, []).append(round(value, 5))
    return network, history


def _learning(network: keras.Model, lessons: Lessons, evidence: str) -> dict[str, float]:
    """Balanced loss and accuracy on real stars: by a member that learns from each, and by the one that does not."""
    answers, shares = (
        profile.outputs(network, lessons.curves)[:, :, profile.HEADS[evidence]],
        lessons.shares(lessons.binary),
    )
    figures = {}
    for prefix, member in (("", lessons.part - 1), ("val_", lessons.part)):
        logits = answers[np.arange(len(lessons)), member]
        figures[f"{prefix}loss"] = log_loss(logits, lessons.label, shares)
        figures[f"{prefix}accuracy"] = float(shares @ (logits.argmax(axis=1) == lessons.label))
    return figures


def calibrate_image(network: keras.Model, images: image.Images, held: Lessons) -> NDArray[np.float64]:
    """Correct the network on stars that it has not learnt from, and return its logits for them."""
    logits = image.outputs(network, images)
    correction = Correction.fit(logits, held.label, held.shares(held.binary))
    correction.write(network.get_layer("classes"))
    return correction.apply(logits)


def calibrate_profile(network: keras.Model, judges: Lessons, evidence: str) -> NDArray[np.float64]:
    """Correct one head on its members' answers for stars that they have not learnt from, and return those."""
    logits = profile.held_out(network, judges)[:, profile.HEADS[evidence]]
    correction = Correction.fit(logits, judges.label, judges.shares(judges.binary))
    profile.correct(network, evidence, correction)
    return correction.apply(logits)


def _calibrate_eclipsing(network: keras.Model, real: Lessons) -> None:
    if not real.binary.all():
        logits, other = profile.held_out(network, real)[:, profile.HEADS["eclipsing"]], ~real.binary
        shares = np.where(other, (1 - BINARIES_SHARE) / other.sum(), BINARIES_SHARE / real.binary.sum())
        profile.correct(network, "eclipsing", Correction.fit(logits, other.astype(np.int64), shares))


def pool(
    held_out: dict[str, NDArray[np.float64]], judges: Lessons, expected: float
) -> tuple[float, dict[str, dict[str, object]]]:
    """The image network's share of the answer, and each network's scores. It holds out only the first part."""
    first = judges.part == 0
    held = judges[first]
    metrics = {name: scores(logits, (held if name == "image" else judges).label) for name, logits in held_out.items()}
    if len(held_out) == 1:
        return float("image" in held_out), metrics
    logits = held_out["profile"][first], held_out["image"]
    share = best_share(*logits, held.label, held.shares(held.binary), expected)
    return share, metrics | {"both": scores(pooled(*logits, share), held.label)}
