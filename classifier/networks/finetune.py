"""Build on a trained model with new labels, in bounded time and memory.

First each network's last layer takes up whatever the new labels say throughout, such as a shifted boundary or two
classes exchanged. That change applies to every curve alike, so the reference set sees it; left to the inner layers it
could be learnt for real curves alone, and pass unseen. Then the whole networks take small steps on the new stars, while
synthetic stars that keep their earlier answers hold the rest in place.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classifier.networks import image, profile
from classifier.networks.backend import keras
from classifier.networks.binning import Floats
from classifier.networks.calibration import Correction, log_loss, log_softmax
from classifier.networks.card import card, description
from classifier.networks.examples import EVIDENCE, Example
from classifier.networks.folder import ModelError
from classifier.networks.lessons import Lessons
from classifier.networks.model import Model
from classifier.networks.sampling import lasting_parts, sample
from classifier.networks.simulations import SYNTHETIC, simulate
from classifier.networks.training import calibrate_image, calibrate_profile, cells, pool, trust
from lightcurves.rendering import render

REHEARSED = 900, 200  # synthetic binaries and impostors
PROFILE_STEPS, IMAGE_STEPS = (60, 800), (10, 240)  # the fewest and the most
STEPS_TO_A_POINT, MOST_POINTS = 5, 12  # of a learning curve
SAY = (1.0, 0.4, 0.2)  # of each kind of evidence in a batch, strongest first
WATCHED_CURVES, WATCHED_IMAGES = 400, 48  # that each point is measured on

Point = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Course:
    """One network's training, which goes on as `taken` is read."""

    steps: int
    taken: Iterator[float]
    figures: Callable[[], dict[str, float]]  # its loss and accuracy on real stars, as it now stands


def _adapt(model: Model, judges: Lessons, images: image.Images, evidence: str) -> None:
    """Refit the last layers to the new labels. The first part stays out of it, to validate on."""
    learnt = judges.part != 0
    shares = judges.shares(learnt)
    if network := model.networks.get("profile"):
        # The modelled head has always learnt from synthetic stars; one for a weaker evidence may be blank.
        if evidence not in ("modelled", model.evidence):
            profile.copy_head(network, model.evidence, evidence)
        logits = profile.outputs(network, judges.curves).mean(axis=1)[:, profile.HEADS[evidence]]
        profile.correct(network, evidence, Correction.fit(logits, judges.label, shares, mixing=True))
    if network := model.networks.get("image"):
        correction = Correction.fit(image.outputs(network, images), judges.label, shares, mixing=True)
        correction.write(network.get_layer("classes"))


def _spread(chosen: NDArray[np.bool_], most: int) -> NDArray[np.intp]:
    rows = np.flatnonzero(chosen)
    return rows[:: 1 + len(rows) // most]


def _figures(prefix: str, logits: Floats, stars: Lessons) -> dict[str, float]:
    if not len(stars):
        return {}
    shares = stars.shares(stars.binary)
    accuracy = float(shares @ (logits.argmax(axis=1) == stars.label))
    return {f"{prefix}loss": log_loss(logits, stars.label, shares), f"{prefix}accuracy": accuracy}


def _profile_course(network: keras.Model, lessons: Lessons, earlier: Floats, seed: int) -> Course:
    """Each head learns from the labels that speak of it, and elsewhere keeps its `earlier` probabilities."""
    synthetic, labelled = lessons.evidence == SYNTHETIC, profile.targets(lessons)
    labelled[synthetic] = 0
    wanted = earlier.copy()
    for head in profile.HEADS.values():
        told = labelled[:, :, head].any(axis=2, keepdims=True)
        wanted[:, :, head] = np.where(told, labelled[:, :, head], earlier[:, :, head])
    others = ~lessons.binary & ~synthetic
    shares = 0.4 * lessons.shares(synthetic) + 0.1 * trust(others) * lessons.shares(others)
    for kind, say in zip(EVIDENCE, SAY, strict=True):
        chosen = lessons.classed_by(kind)
        shares += say * (0.1 + trust(chosen)) * lessons.shares(chosen)

    strongest = next((kind for kind in EVIDENCE if lessons.classed_by(kind).any()), EVIDENCE[0])
    watched = lessons[_spread(lessons.classed_by(strongest), WATCHED_CURVES)]

    def figures() -> dict[str, float]:
        """By a member that learns from each star, and by the one that does not."""
        logits, rows = profile.outputs(network, watched.curves)[:, :, profile.HEADS[strongest]], np.arange(len(watched))
        learnt, held = logits[rows, watched.part - 1], logits[rows, watched.part]
        return _figures("", learnt, watched) | _figures("val_", held, watched)

    steps = int(np.clip((~synthetic).sum(), *PROFILE_STEPS))
    taken = profile.teach(network, lessons, wanted, shares, steps=steps, learning_rate=5e-4, strength=0.7, seed=seed)
    return Course(steps, taken, figures)


def _image_course(network: keras.Model, lessons: Lessons, images: image.Images, teacher: Floats, seed: int) -> Course:
    """Real stars teach their labels, and synthetic ones the `teacher`'s logits."""
    real, held = lessons.evidence != SYNTHETIC, lessons.part == 0
    wanted = np.where(real[:, None], np.eye(3)[lessons.label], np.exp(log_softmax(teacher))).astype(np.float32)
    weights = (0.2 + trust(real)) * lessons.shares(real & ~held) + 0.4 * lessons.shares(~real)
    steps = int(np.clip(real.sum() // 4, *IMAGE_STEPS))

    def take() -> Iterator[float]:
        schedule = keras.optimizers.schedules.CosineDecay(image.LEARNING_RATE / 2, steps)
        network.compile(keras.optimizers.Adam(schedule), "categorical_crossentropy", jit_compile=False)
        rng, shares = np.random.default_rng(seed), image.Labelled(images, lessons.label, weights).balanced()
        for _ in range(steps):
            rows = rng.choice(len(shares), image.BATCH, p=shares)
            yield float(network.train_on_batch(image.blurred(images[rows], rng), wanted[rows]))

    def figures_of(prefix: str, chosen: NDArray[np.bool_]) -> dict[str, float]:
        rows = _spread(chosen, WATCHED_IMAGES)
        return _figures(prefix, image.outputs(network, images[rows]), lessons[rows])

    return Course(steps, take(), lambda: figures_of("", real & ~held) | figures_of("val_", real & held))


def _follow(courses: dict[str, Course], on_progress: Callable[[Point | None], None]) -> dict[str, image.History]:
    """Take every step of each course, and return the learning curves."""
    history: dict[str, image.History] = {name: {} for name in courses}
    done, total = 0, sum(course.steps for course in courses.values())
    for name, course in courses.items():
        step = 0
        for mark in np.linspace(0, course.steps, 1 + min(course.steps // STEPS_TO_A_POINT, MOST_POINTS)).round():
            for _ in islice(course.taken, int(mark) - step):
                step, done = step + 1, done + 1
                on_progress(None)
            figures = {key: round(value, 5) for key, value in course.figures().items()}
            if not np.isfinite(list(figures.values())).all():
                raise ModelError(f"Training the {name} network diverged.")
            for key, value in {"step": step, **figures}.items():
                history[name].setdefault(key, []).append(value)
            on_progress({"network": name, "step": step, "done": done / total, **figures})
    return history


def finetune(
    base: Path, out: Path, examples: Iterable[Example], *, seed: int, on_progress: Callable[[Point | None], None]
) -> None:
    """Write to `out` the model in `base`, further trained on `examples` and recalibrated. They are read once.

    `on_progress` gets each point of the learning curves: `network`, its `step`, the share of all steps that is `done`,
    and `loss` and `accuracy`, also with `val_` before them. In between it often gets None. If it raises, nothing is
    written.
    """

    def watched(stream: Iterable[Example]) -> Iterator[Example]:
        for example in stream:
            on_progress(None)
            yield example

    model = Model.load(base)
    keras.utils.set_random_seed(seed)
    real, stars = sample(watched(examples), seed)
    if not real:
        raise ModelError("There are no labelled curves to learn from.")
    everything = [*real, *watched(simulate(*REHEARSED, seed + 1))]
    lessons = replace(Lessons.of(everything, seed), part=lasting_parts(everything))
    complete = lessons.complete_evidence()
    evidence = min([model.evidence, *complete], key=EVIDENCE.index)
    judged = lessons.classed_by(evidence)
    judges = lessons[judged]
    shown = (judged | lessons.classed_by(SYNTHETIC)) & ("image" in model.networks) & judged.any()
    images = image.shrunk(render(each.fold) for each in watched(everything[row] for row in np.flatnonzero(shown)))
    if evidence in complete:
        _adapt(model, judges, images[judged[shown]], evidence)

    courses: dict[str, Course] = {}
    if network := model.networks.get("profile"):
        earlier = profile.outputs(network, lessons.curves)
        courses["profile"] = _profile_course(network, lessons, np.exp(earlier), seed)
    if shown.any():
        # Of the two networks, the profile knows the synthetic stars better.
        teacher = (
            earlier[shown].mean(axis=1)[:, profile.HEADS[evidence]]
            if network
            else image.outputs(model.networks["image"], images)
        )
        courses["image"] = _image_course(model.networks["image"], lessons[shown], images, teacher, seed)
    history = _follow(courses, on_progress)

    validating, share = judged & (lessons.part == 0), model.description["image_share"]
    metrics: dict[str, dict[str, object]] = {}
    if evidence in complete:
        held_out = {}
        if "image" in model.networks:
            held_out["image"] = calibrate_image(model.networks["image"], images[validating[shown]], lessons[validating])
        if "profile" in model.networks:
            held_out["profile"] = calibrate_profile(model.networks["profile"], judges, evidence)
        share, metrics = pool(held_out, judges, share if evidence == model.evidence else 0.0)
    curves = cells(everything, validating)
    about = description(
        model.networks, evidence=evidence, seed=seed, curves=curves, history=history, metrics=metrics, image_share=share
    )
    # The look-alikes stay the first model's: a contributed star may be withdrawn, and must not live on by name here.
    Model(model.networks, about, card(about, model.card), model.stars + stars, model.confirmed).save(out)
