"""Build on a trained model with new labels, in bounded time and memory.

First each network's last layer takes up whatever the new labels say throughout, such as a shifted boundary or two
classes exchanged. That change applies to every curve alike, so the reference set sees it; left to the inner layers it
could be learnt for real curves alone, and pass unseen. Then the whole networks take small steps on the new stars, while
synthetic stars that keep their earlier answers hold the rest in place.
"""

import heapq
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

import keras
import numpy as np

from classifier.networks import image, profile
from classifier.networks.binning import Floats
from classifier.networks.calibration import Correction, log_softmax
from classifier.networks.card import card, description
from classifier.networks.examples import EVIDENCE, Example
from classifier.networks.folder import ModelError, TrainedStar
from classifier.networks.lessons import Lessons
from classifier.networks.model import Model
from classifier.networks.simulations import SYNTHETIC, simulate
from classifier.networks.training import calibrate_image, calibrate_profile, cells, pool, positions, trust
from lightcurves.folding import Folded
from lightcurves.rendering import render

KEPT_PER_CELL = 1500  # curves of one class and evidence: more than the steps can draw
MOST_POINTS = 2000  # of each kept curve
REHEARSED = 900, 200  # synthetic binaries and impostors
PROFILE_STEPS, IMAGE_STEPS = (60, 800), (10, 240)  # the fewest and the most
REPORT_SECONDS = 2.0


def _thinned(fold: Folded) -> Folded:
    if len(fold.phase) <= MOST_POINTS:
        return fold
    rows = np.linspace(0, len(fold.phase) - 1, MOST_POINTS).astype(int)
    error = None if fold.error is None else fold.error[rows]
    return replace(fold, phase=fold.phase[rows], flux=fold.flux[rows], error=error, kept=fold.kept[rows])


def sample(
    examples: Iterable[Example], seed: int, tick: Callable[[], None]
) -> tuple[list[Example], list[TrainedStar]]:
    """An even sample of each class and evidence, whose curves keep their weights; and where all the stars are."""
    rng, stars = np.random.default_rng(seed), dict[TrainedStar, None]()
    heaps: dict[tuple[str, str], list[tuple[float, int, Example]]] = {}
    for place, example in enumerate(examples):
        tick()
        stars.update(dict.fromkeys(positions([example])))
        if example.weight > 0:
            heap = heaps.setdefault((example.evidence, example.morphology), [])
            heapq.heappush(heap, (rng.random(), place, replace(example, fold=_thinned(example.fold))))
            if len(heap) > KEPT_PER_CELL:
                heapq.heappop(heap)
    return [example for *_, example in chain(*heaps.values())], list(stars)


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


def _tune_profile(network: keras.Model, lessons: Lessons, earlier: Floats, steps: int, seed: int) -> Iterator[float]:
    """Each head learns from the labels that speak of it, and elsewhere keeps its `earlier` probabilities."""
    synthetic, labelled = lessons.evidence == SYNTHETIC, profile.targets(lessons)
    labelled[synthetic] = 0
    wanted = earlier.copy()
    for head in profile.HEADS.values():
        told = labelled[:, :, head].any(axis=2, keepdims=True)
        wanted[:, :, head] = np.where(told, labelled[:, :, head], earlier[:, :, head])
    shares = 0.4 * lessons.shares(synthetic) + 0.1 * trust(~lessons.binary) * lessons.shares(
        ~lessons.binary & ~synthetic
    )
    for kind, say in zip(EVIDENCE, (1.0, 0.4, 0.2), strict=True):
        chosen = lessons.classed_by(kind)
        shares += say * (0.1 + trust(chosen)) * lessons.shares(chosen)
    return profile.teach(network, lessons, wanted, shares, steps=steps, learning_rate=5e-4, strength=0.7, seed=seed)


def _tune_image(network: keras.Model, data: image.Labelled, wanted: Floats, steps: int, seed: int) -> Iterator[float]:
    schedule = keras.optimizers.schedules.CosineDecay(image.LEARNING_RATE / 2, steps)
    network.compile(keras.optimizers.Adam(schedule), "categorical_crossentropy", jit_compile=False)
    rng, shares = np.random.default_rng(seed), data.balanced()
    for _ in range(steps):
        rows = rng.choice(len(shares), image.BATCH, p=shares)
        yield float(network.train_on_batch(image.blurred(data.images[rows], rng), wanted[rows]))


def finetune(
    base: Path,
    out: Path,
    examples: Callable[[], Iterable[Example]],
    *,
    seed: int,
    on_progress: Callable[[dict[str, float]], None],
) -> None:
    """Write to `out` the model in `base`, further trained on `examples` and recalibrated.

    `on_progress` gets `step` and `steps` every few seconds, and once training has begun `loss` and, of the network in
    hand, `profile_loss` or `image_loss`. If it raises, nothing is written.
    """
    state, last = {"step": 0.0, "steps": 1.0}, 0.0

    def tick(*, now: bool = False) -> None:
        nonlocal last
        if now or time.monotonic() - last > REPORT_SECONDS:
            on_progress(dict(state))
            last = time.monotonic()

    model = Model.load(base)
    keras.utils.set_random_seed(seed)
    real, stars = sample(examples(), seed, tick)
    if not real:
        raise ModelError("There are no labelled curves to learn from.")
    everything = [*real, *simulate(*REHEARSED, seed + 1)]
    lessons = Lessons.of(everything, seed)
    complete = lessons.complete_evidence()
    evidence = min([model.evidence, *complete], key=EVIDENCE.index)
    judged, rehearsed = lessons.classed_by(evidence), lessons.classed_by(SYNTHETIC)
    judges, shown = lessons[judged], (judged | rehearsed) & ("image" in model.networks) & judged.any()
    images = image.shrunk(render(everything[row].fold) for row in np.flatnonzero(shown))
    tick()
    if evidence in complete:
        _adapt(model, judges, images[judged[shown]], evidence)
    tick()

    courses: dict[str, tuple[int, Iterator[float]]] = {}
    if network := model.networks.get("profile"):
        earlier, steps = profile.outputs(network, lessons.curves), int(np.clip(len(real), *PROFILE_STEPS))
        courses["profile"] = steps, _tune_profile(network, lessons, np.exp(earlier), steps, seed)
    if shown.any():
        # Of the two networks, the profile knows the synthetic stars better.
        teacher = (
            earlier[shown].mean(axis=1)[:, profile.HEADS[evidence]]
            if network
            else image.outputs(model.networks["image"], images)
        )
        labels, steps = lessons.label[shown], int(np.clip(judged.sum() // 4, *IMAGE_STEPS))
        wanted = np.where(judged[shown, None], np.eye(3)[labels], np.exp(log_softmax(teacher))).astype(np.float32)
        weights = (0.2 + trust(judged)) * lessons.shares(judged & (lessons.part != 0)) + 0.4 * lessons.shares(rehearsed)
        data = image.Labelled(images, labels, weights[shown])
        courses["image"] = steps, _tune_image(model.networks["image"], data, wanted, steps, seed)

    state["steps"], history = sum(steps for steps, _ in courses.values()) or 1, {}
    for name, (_, course) in courses.items():
        losses = []
        for loss in course:
            losses.append(loss)
            state["step"] += 1
            state["loss"] = state[f"{name}_loss"] = float(np.mean(losses[-20:]))
            tick()
        history[name] = {"loss": [round(float(part.mean()), 5) for part in np.array_split(losses, 10)]}
        tick(now=True)
        del state[f"{name}_loss"]

    validating, share, metrics = judged & (lessons.part == 0), model.description["image_share"], {}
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
    Model(model.networks, about, card(about, model.card), model.stars + stars, model.confirmed.adding(real)).save(out)
