"""What is inside a network: its layers, its first filters, and what they make of one curve."""

import re
from typing import Any

import numpy as np
from matplotlib import colormaps
from numpy.typing import NDArray

from classifier.networks import image
from classifier.networks.backend import keras
from classifier.networks.binning import Binned
from classifier.networks.examples import Example
from classifier.networks.features import features
from classifier.networks.reports.scoring import Shown

LATER_MEMBER = re.compile(r"^[a-z]+_[1-9]\d*(_\d+)?$")  # in the names of the profile network's layers
Tiles = NDArray[np.floating]  # (count, rows, columns)


def anatomy(name: str, network: keras.Model, shown: Shown) -> dict[str, Any]:
    """Of the profile network, whose members are alike, the first member."""
    layers = network.layers
    if name == "profile":
        layers = [layer for layer in layers if layer.weights and not LATER_MEMBER.match(layer.name)]
    convolutions = [layer for layer in layers if hasattr(layer, "filters")]
    kernel = convolutions[0].get_weights()[0]
    if name == "image":
        inputs, filters = [image.as_input(image.shrunk([shown.image]))], kernel[:, :, 0].transpose(2, 0, 1)
    else:
        inputs = features(Binned.of([shown.case.fold])) if isinstance(shown.case, Example) else []
        filters = kernel.transpose(2, 1, 0)
    chosen = list(dict.fromkeys([convolutions[0], convolutions[:4][-1]]))  # the first and fourth, as in the paper
    maps = keras.Model(network.inputs, {layer.name: layer.output for layer in chosen})(inputs) if inputs else {}
    return {
        "layers": [_layer(layer) for layer in layers],
        "parameters": network.count_params(),
        "filter_count": len(filters),
        "filters": _mosaic(
            0.5 + filters / (2 * np.abs(filters).max() or 1),
            "RdBu_r",
            across=8 if name == "image" else 4,
            side=60 if name == "image" else 120,
        ),
        "maps": {layer: _feature_maps(keras.ops.convert_to_numpy(each)[0]) for layer, each in maps.items()},
    }


def _layer(layer: keras.layers.Layer) -> dict[str, Any]:
    shape = layer.output.shape[1:]
    return {"name": layer.name, "kind": type(layer).__name__, "shape": shape, "parameters": layer.count_params()}


def _feature_maps(maps: NDArray[np.floating]) -> NDArray[np.uint8]:
    """Each filter's on its own scale. Those along one axis are the rows of a single tile."""
    maps = np.moveaxis(maps, -1, 0)
    flat = maps.reshape(len(maps), -1)
    maps = ((flat - flat.min(axis=1, keepdims=True)) / np.ptp(flat, axis=1, keepdims=True).clip(1e-9)).reshape(
        maps.shape
    )
    if maps.ndim == 2:
        return _mosaic(maps[None].repeat(1024 // maps.shape[1], axis=2).repeat(6, axis=1), "magma", across=1, side=1)
    across = 8 if len(maps) <= 32 else 16
    return _mosaic(maps, "magma", across, side=1024 // across)


def _mosaic(tiles: Tiles, colours: str, across: int, side: int) -> NDArray[np.uint8]:
    """Tiles of values from 0 to 1, enlarged to about `side` pixels, with clear seams."""
    zoom, across = max(side // tiles.shape[2], 1), min(across, len(tiles))
    coloured = colormaps[colours](np.round(tiles * 31) / 31, bytes=True).repeat(zoom, axis=1).repeat(zoom, axis=2)
    seam = (2 + zoom // 5,) * 2
    padded = np.pad(coloured, ((0, -len(tiles) % across), seam, seam, (0, 0)))
    return np.vstack([np.hstack(list(padded[at : at + across])) for at in range(0, len(padded), across)])
