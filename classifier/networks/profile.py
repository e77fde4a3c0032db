"""The `profile` network: an ensemble of small 1-D CNNs, with a head for each kind of label.

Member k never learns from the real stars of part k, so every star has one honest prediction to calibrate on.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from classifier.networks.augmentation import augmented
from classifier.networks.backend import keras
from classifier.networks.binning import Binned, Floats
from classifier.networks.calibration import Correction
from classifier.networks.examples import EVIDENCE
from classifier.networks.features import CHANNELS, NUMBERS, STEPS, features
from classifier.networks.lessons import PARTS, Lessons
from classifier.networks.simulations import SYNTHETIC

# Each head's place among a member's outputs, which are logarithms of probabilities. The last two are (yes, no).
HEADS = {kind: slice(3 * place, 3 * place + 3) for place, kind in enumerate(EVIDENCE)}
HEADS |= {"eclipsing": slice(9, 11), "near_contact": slice(11, 13)}
OUTPUTS = 13
BATCH = 128
BLOCKS = ((16, 5), (24, 5), (32, 3), (32, 3))  # filters and width; each block halves the length
UNITS = 96
DOUBT = 0.015  # Some labels are wrong, and some real stars are stranger than any synthetic one.


def build() -> keras.Model:
    """Its output has the shape (curves, PARTS, OUTPUTS)."""
    curve, numbers = keras.Input((STEPS, CHANNELS), name="curve"), keras.Input((NUMBERS,), name="numbers")
    # Begin at phase 0.25, as the picture does, so that neither eclipse is cut in two.
    turned, members = keras.ops.roll(curve, -STEPS // 4, axis=1), []
    for member in range(PARTS):
        x = turned
        for block, (filters, width) in enumerate(BLOCKS, 1):
            x = keras.layers.Conv1D(
                filters,
                width,
                strides=2,
                padding="same",
                activation="relu",
                kernel_initializer="he_uniform",
                name=f"convolution_{member}_{block}",
            )(x)
        x = keras.layers.Dense(48, activation="relu", name=f"shape_{member}")(keras.layers.Flatten()(x))
        x = keras.layers.Concatenate()([x, numbers])
        for layer in (1, 2):
            x = keras.layers.Dense(UNITS, activation="silu", name=f"dense_{member}_{layer}")(x)
        members.append(keras.layers.Dense(OUTPUTS, name=f"heads_{member}")(x))
    logits = keras.ops.stack(members, axis=1)
    heads = [keras.ops.log_softmax(logits[:, :, head], axis=-1) for head in HEADS.values()]
    return keras.Model([curve, numbers], keras.ops.concatenate(heads, axis=-1), name="profile")


def outputs(network: keras.Model, curves: Binned) -> Floats:
    pieces = [network.predict_on_batch(features(curves[at : at + 512])) for at in range(0, len(curves), 512)]
    return np.concatenate(pieces) if pieces else np.zeros((0, PARTS, OUTPUTS), np.float32)


def held_out(network: keras.Model, lessons: Lessons) -> Floats:
    """For each star, the outputs of the member that did not learn from it."""
    return outputs(network, lessons.curves)[np.arange(len(lessons)), lessons.part]


def correct(network: keras.Model, head: str, correction: Correction) -> None:
    for member in range(PARTS):
        correction.write(network.get_layer(f"heads_{member}"), HEADS[head])


def copy_head(network: keras.Model, source: str, target: str) -> None:
    for member in range(PARTS):
        layer = network.get_layer(f"heads_{member}")
        kernel, bias = layer.get_weights()
        kernel[:, HEADS[target]], bias[HEADS[target]] = kernel[:, HEADS[source]], bias[HEADS[source]]
        layer.set_weights([kernel, bias])


def targets(lessons: Lessons) -> Floats:
    """What each member should answer, (lessons, PARTS, OUTPUTS): zeros in a head of which a label says nothing."""
    wanted, synthetic = np.zeros((len(lessons), OUTPUTS), np.float32), lessons.evidence == SYNTHETIC
    for kind in EVIDENCE:
        rows = np.flatnonzero(lessons.classed_by(kind, SYNTHETIC if kind == "modelled" else kind))
        wanted[rows, HEADS[kind]] = np.eye(3)[lessons.label[rows]] * (1 - DOUBT) + DOUBT / 3
    wanted[:, HEADS["eclipsing"]] = np.column_stack([lessons.binary, ~lessons.binary])
    known = 0.3 * (synthetic & lessons.binary)[:, None]
    wanted[:, HEADS["near_contact"]] = np.column_stack([lessons.near_contact, ~lessons.near_contact]) * known
    learners = (lessons.part[:, None] != np.arange(PARTS)) | synthetic[:, None]
    return np.asarray(wanted[:, None] * learners[..., None], np.float32)


def _cross_entropy(wanted: Floats, logarithms: Floats) -> Floats:
    return -keras.ops.sum(wanted * logarithms, axis=(1, 2)) / PARTS  # type: ignore[no-any-return]


def teach(
    network: keras.Model,
    lessons: Lessons,
    wanted: Floats,
    shares: NDArray[np.float64],
    *,
    steps: int,
    learning_rate: float,
    strength: float,
    seed: int,
) -> Iterator[float]:
    """Take `steps` steps on batches drawn by `shares` and augmented with `strength`, yielding each one's loss."""
    warmup = max(steps // 20, 1)
    schedule = keras.optimizers.schedules.CosineDecay(
        0.0, steps - warmup + 1, warmup_target=learning_rate, warmup_steps=warmup
    )
    network.compile(keras.optimizers.AdamW(schedule, weight_decay=0.05), _cross_entropy, jit_compile=False)
    network.optimizer.build(network.trainable_variables)  # or the step would be traced twice, which takes seconds
    rng, together = np.random.default_rng(seed), 8  # Batches are cheaper prepared several at a time.
    for step in range(steps):
        if step % together == 0:
            rows = rng.choice(len(lessons), BATCH * together, p=shares / shares.sum())
            inputs = features(augmented(lessons.curves[rows], lessons.binary[rows], rng, strength))
        batch = slice(step % together, None, together)
        yield float(network.train_on_batch([each[batch] for each in inputs], wanted[rows[batch]]))
