"""The `image` network: the CNN of Ulaş's "Deep Learning Neural Network Algorithm for Classification of Eclipsing
Binary Light Curves", and its recipe."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classifier.networks.answers import CLASSES
from classifier.networks.backend import keras

Images = NDArray[np.uint8]  # (count, SIDE, SIDE), dark on white
History = dict[str, list[float]]

SIDE = 128
FILTERS = (32, 32, 64, 128, 256)
LEARNING_RATE = 1e-4
BATCH = 32
PATIENCE = 20  # epochs without a lower validation loss
MOST_BLUR = 1.0  # pixels, one sigma


def build(filters: Sequence[int] = FILTERS) -> keras.Model:
    """With the default filters it has 1,446,691 parameters."""
    layers = [keras.Input((SIDE, SIDE, 1)), keras.layers.Rescaling(-1 / 255, 1.0, name="ink")]
    for block, count in enumerate(filters, 1):
        penalty = keras.regularizers.L2(0.001)
        layers += [
            keras.layers.Conv2D(
                count, 3, padding="same", activation="relu", kernel_regularizer=penalty, name=f"convolution_{block}"
            ),
            keras.layers.MaxPooling2D(2, name=f"pooling_{block}"),
        ]
    layers += [
        keras.layers.Flatten(name="flatten"),
        keras.layers.Dropout(0.5, name="dropout"),
        keras.layers.Dense(256, activation="relu", name="dense"),
        keras.layers.Dense(len(CLASSES), activation="softmax", name="classes"),
    ]
    return keras.Sequential(layers, name="image")


def shrunk(pictures: Iterable[NDArray[np.uint8]]) -> Images:
    """Rendered 256x256 pictures at the network's size: the mean of each four pixels."""
    rows = (picture[0::2].astype(np.uint16) + picture[1::2] for picture in pictures)
    return np.fromiter(((each[:, 0::2] + each[:, 1::2]) >> 2 for each in rows), np.dtype((np.uint8, (SIDE, SIDE))))


def as_input(images: Images) -> NDArray[np.float32]:
    return images.astype(np.float32)[..., None]


def device(network: keras.Model) -> str:
    """Where its weights lie, and so where it runs: `cpu` or `gpu`."""
    place = str(network.weights[0].value.device).lower()
    return "gpu" if any(word in place for word in ("gpu", "cuda", "mps")) else "cpu"


def outputs(network: keras.Model, images: Images) -> NDArray[np.float32]:
    """The logarithms of each image's probabilities."""
    at_once = 8 if device(network) == "cpu" else 256  # More feature maps than these do not fit a processor's cache.
    pieces = []
    for at in range(0, len(images), at_once):
        piece = images[at : at + at_once]
        # oneDNN takes a second for a lone image on AVX2, and milliseconds for two.
        pieces.append(network.predict_on_batch(as_input(piece[[0, 0]] if len(piece) == 1 else piece))[: len(piece)])
    chances = np.concatenate([np.zeros((0, len(CLASSES)), np.float32), *pieces])
    return np.asarray(np.log(chances.clip(1e-12)))


def blurred(images: Images, rng: np.random.Generator) -> NDArray[np.float32]:
    """The network's input, each image under a Gaussian blur of its own."""
    from scipy.ndimage import gaussian_filter

    each = [gaussian_filter(image, rng.uniform(0, MOST_BLUR), output=np.float32, truncate=3) for image in images]
    return np.stack(each)[..., None]


@dataclass(frozen=True, slots=True)
class Labelled:
    images: Images
    labels: NDArray[np.int64]  # indices into CLASSES
    weights: NDArray[np.float64] | None = None  # beside the others of the same class

    def balanced(self) -> NDArray[np.float64]:
        """Each image's share, such that the classes present have equal parts of 1."""
        weights = np.ones(len(self.labels)) if self.weights is None else self.weights
        shares = weights / np.bincount(self.labels, weights)[self.labels]
        return np.asarray(shares / shares.sum())


class Epochs(keras.utils.PyDataset):  # type: ignore[misc]
    """Each epoch is a new draw of equally many images from each class."""

    def __init__(self, data: Labelled, per_class: int, seed: int) -> None:
        super().__init__()
        self.data, self.per_class, self.seed, self.epoch = data, per_class, seed, 0
        self.on_epoch_end()

    def on_epoch_end(self) -> None:
        self.epoch += 1
        rng, shares, drawn = np.random.default_rng([self.seed, self.epoch]), self.data.balanced(), []
        for label in np.unique(self.data.labels):
            chance = shares * (self.data.labels == label)
            # Systematic sampling: no image is drawn more often than its weight demands.
            order = rng.permutation(len(chance))
            marks = (rng.random() + np.arange(self.per_class)) / self.per_class * chance.sum()
            drawn.append(order[np.searchsorted(np.cumsum(chance[order]), marks)])
        self.rows = rng.permutation(np.concatenate(drawn))

    def __len__(self) -> int:
        return -(-(len(self.rows) - 1) // BATCH)  # A lone last image is left out: see `outputs`.

    def __getitem__(self, batch: int) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
        rows, rng = (
            self.rows[batch * BATCH : (batch + 1) * BATCH],
            np.random.default_rng([self.seed, self.epoch, batch]),
        )
        return blurred(self.data.images[rows], rng), self.data.labels[rows]


class _KeepBest(keras.callbacks.Callback):  # type: ignore[misc]
    """End with the weights of the epoch with the highest validation accuracy; of equals, the lowest loss."""

    best, weights = (-1.0, 0.0), None

    def on_epoch_end(self, epoch: int, logs: dict[str, Any]) -> None:
        if (score := (round(logs["val_accuracy"], 6), -logs["val_loss"])) > self.best:
            self.best, self.weights = score, self.model.get_weights()

    def on_train_end(self, logs: dict[str, Any] | None = None) -> None:
        if self.weights:
            self.model.set_weights(self.weights)


def fit(
    training: Labelled,
    validation: Labelled,
    *,
    filters: Sequence[int] = FILTERS,
    learning_rate: float = LEARNING_RATE,
    epochs: int = 200,
    per_class: int | None = None,
    seed: int = 0,
    callbacks: Sequence[keras.callbacks.Callback] = (),
) -> tuple[keras.Model, History]:
    """Train from scratch by the paper's recipe, and return the network with its learning curves.

    An epoch has `per_class` images of each class, by default as many as the rarest has. Validation figures weigh the
    classes equally.
    """
    keras.utils.set_random_seed(seed)
    network = build(filters)
    network.compile(
        keras.optimizers.Adam(learning_rate),
        "sparse_categorical_crossentropy",
        weighted_metrics=["accuracy"],
        jit_compile=False,
    )
    rarest = int(np.unique(training.labels, return_counts=True)[1].min())
    history = network.fit(
        Epochs(training, per_class or max(rarest, BATCH), seed),
        validation_data=(
            as_input(validation.images),
            validation.labels,
            validation.balanced() * len(validation.labels),
        ),
        validation_batch_size=BATCH,
        epochs=epochs,
        shuffle=False,
        callbacks=[keras.callbacks.EarlyStopping("val_loss", patience=PATIENCE), _KeepBest(), *callbacks],
        verbose=0,
    )
    return network, {name: [round(float(value), 5) for value in values] for name, values in history.history.items()}
