"""Is the orbit the shortest period at which a curve repeats, or twice that?

An orbit has two minima. A curve that repeats after one is either a pair of near twins, at twice the period, or a star
whose secondary eclipse is faint. The evidence for each is measured here, and weighed by a small network, whose weights
in doubling.json are written by benchmarks/fit_doubling.py.
"""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from lightcurves.curve import FloatArray
from lightcurves.eclipses import Eclipse
from lightcurves.ephemeris import centred
from lightcurves.folding import fold_cycles
from lightcurves.photometry import Series, finest
from lightcurves.repetition import repetition

WEIGHTS = Path(__file__).with_name("doubling.json")


def chance_of_double(bands: Sequence[Series], frequency: float) -> float:
    """The probability that one orbit takes two cycles of `frequency`. Bands count by their points."""
    rule = _rule()
    measured = np.array([list(evidence(band, frequency).values()) for band in bands])
    # Beyond what the rule was fitted on, more evidence counts for no more.
    scaled = (measured.clip(rule["lowest"], rule["highest"]) - rule["mean"]) / rule["spread"]
    odds = np.tanh(scaled @ rule["hidden"] + rule["hidden_bias"]) @ rule["output"] + rule["output_bias"]
    return float(1 / (1 + np.exp(-np.average(odds, weights=[len(band) for band in bands]))))


@cache
def _rule() -> dict[str, FloatArray]:
    return {name: np.array(values) for name, values in json.loads(WEIGHTS.read_text(encoding="utf-8")).items()}


def evidence(band: Series, frequency: float) -> dict[str, float]:
    """Each effect is given in sigmas and as a share of the eclipse: in precise data, anything is significant."""
    fold, (first, second) = fold_cycles(band.time * frequency, band.flux, None, None)
    cycles, root = band.time[fold.kept] * frequency - first.phase, np.sqrt(band.weight[fold.kept])
    primary, quality = replace(first, phase=0.0), fold.quality
    drop = max(first.drop, quality.primary_depth / 4, 1e-5)
    (once, twice), _ = repetition([band], np.array([frequency, frequency / 2]), finest([band]))
    measured = {
        "log_period": -np.log(frequency),
        "depth": quality.primary_depth,  # Two stars cannot each hide more than half of the light.
        "drop": drop,
        "log_width": np.log(quality.primary_width),
        "log_shape": np.log(first.shape),
        "log_significance": np.log1p(max(first.significance, 0)),
        "log_scatter": np.log(quality.scatter / drop),
        "gain": np.arcsinh((twice - once) / 5),
        "gain_share": np.arcsinh(20 * (twice - once) / len(band)),
        "dip_sigmas": np.arcsinh(second.significance / 2),
        "dip_share": np.arcsinh(30 * second.drop / drop),
        "dip_offset": np.log(abs(quality.secondary_phase - 0.5) + 0.01),
        "dip_width": np.log(quality.secondary_width / quality.primary_width),
    }
    for name, (size, sigmas) in _effects(cycles, fold.flux, root, primary).items():
        measured[f"{name}_sigmas"], measured[f"{name}_share"] = np.arcsinh(sigmas / 2), np.arcsinh(30 * size / drop)
    return measured


def _effects(
    cycles: FloatArray, flux: FloatArray, root: FloatArray, primary: Eclipse
) -> dict[str, tuple[float, float]]:
    """The size and significance of each sign of one period or the other."""
    level, eclipse, opposite = np.ones(len(cycles)), primary.outline(cycles), primary.outline(cycles - 0.5)
    tilt = replace(primary, drop=primary.half_width).slope(cycles)
    cos, sin = np.cos(2 * np.pi * cycles), np.sin(2 * np.pi * cycles)
    tide = 2 * cos**2 - 1
    parity = 1 - 2 * (np.round(cycles) % 2)
    outside = root * (np.abs(centred(cycles)) > min(primary.half_width, 0.2))

    # Twins: alternate eclipses differ in depth, or come early and late.
    alternate = _regress([parity * eclipse, parity * tilt, parity, eclipse, tilt, cos, tide, level], flux, root)
    # One eclipse a cycle: a faint one opposite, and tides that peak twice. The tides of twins peak once.
    waves = _regress([cos, tide, level], flux, outside)
    # A pulsator rises faster than it fades.
    lopsided = _regress([sin, sin * cos, cos, tide, level], flux, root)
    return {
        "unequal": (abs(alternate[0][0]), abs(alternate[0][1])),
        "eccentric": (abs(alternate[1][0]), abs(alternate[1][1])),
        "opposite": _regress([-opposite, level], flux, outside)[0],
        "opposite_sharp": _regress([-opposite, cos, tide, level], flux, outside)[0],
        "once": waves[0],
        "twice": waves[1],
        "lopsided": (np.hypot(lopsided[0][0], lopsided[1][0] / 2), np.hypot(lopsided[0][1], lopsided[1][1])),
    }


def _regress(terms: list[FloatArray], flux: FloatArray, root: FloatArray) -> list[tuple[float, float]]:
    """Each term's coefficient, and that in sigmas. `root` is the square root of the weights."""
    design, target = np.array(terms) * root, (flux - 1) * root
    inverse = np.linalg.inv(design @ design.T + 0.01 * np.eye(len(terms)))
    sizes = inverse @ (design @ target)
    variance = (np.sum((target - sizes @ design) ** 2) + 1e-12) / max(int(np.count_nonzero(root)) - len(terms), 1)
    return list(zip(sizes.tolist(), (sizes / np.sqrt(variance * np.diag(inverse))).tolist(), strict=True))
