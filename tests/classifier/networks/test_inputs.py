from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier.networks.augmentation import augmented
from classifier.networks.binning import PHASES, Binned
from classifier.networks.calibration import Correction, best_share, log_softmax
from classifier.networks.examples import Example
from classifier.networks.features import features
from classifier.networks.lessons import Lessons
from classifier.networks.reference import reference_set
from classifier.networks.shape import signature
from lightcurves.folding import fold_phases


def wave(phase):
    return 0.8 - 0.05 * np.cos(2 * np.pi * phase) - 0.2 * np.cos(4 * np.pi * phase)


def test_binning_bridges_the_gaps_of_a_sparse_curve():
    phase = np.arange(64) / 64
    binned = Binned.of([fold_phases(phase, wave(phase))])
    assert binned.count.sum() == 64
    assert binned.flux[0] / binned.flux[0, 64] == pytest.approx(wave(PHASES), abs=0.002)
    assert binned.swapped().flux[0] / binned.flux[0, 64] == pytest.approx(wave(PHASES + 0.5), abs=0.002)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(5, 300), st.floats(0, 1), st.floats(0, 0.4), st.none() | st.floats(1e-9, 1e12), st.integers(0, 99))
def test_whatever_can_be_folded_gives_finite_features(points, span, noise, period, seed):
    rng = np.random.default_rng(seed)
    fold = fold_phases(span * rng.random(points), rng.normal(1, noise, points), rng.uniform(1e-9, 1, points), period)
    curves = Binned.of([fold] * 8)
    for each in curves, augmented(curves, np.arange(8) < 4, rng, 1.0):
        assert all(np.isfinite(array).all() for array in features(each))


def test_a_curve_looks_most_like_one_of_its_own_class():
    stars = reference_set()
    shapes = np.array([signature(star.fold) for star in stars])
    nearest = np.linalg.norm(shapes[:, None] - shapes, axis=2).argsort(axis=1)[:, 1]
    assert np.mean([stars[row].morphology == star.morphology for row, star in zip(nearest, stars, strict=True)]) > 0.85


def test_one_stars_curves_share_a_part_whatever_they_are_called():
    stars = [replace(star, ra=2.0 * place, dec=10.0) for place, star in enumerate(reference_set()[:24])]
    bands = [replace(star, ra=None, dec=None) for star in stars]
    aliases = [
        replace(star, star=f"alias {star.star}", ra=(star.ra - 0.004) % 360, evidence="catalogue") for star in stars
    ]
    parts = Lessons.of(stars + bands + aliases, seed=0).part.reshape(3, -1)
    assert (parts == parts[0]).all()
    assert np.bincount(parts[0]).tolist() == [6, 6, 6, 6]


def test_classes_weigh_the_same_and_stars_by_their_weights():
    fold = reference_set()[0].fold
    rows = [("C", 1), ("C", 3), ("D", 0.1)]
    lessons = Lessons.of([Example(str(row), fold, row[0], "modelled", weight=row[1]) for row in rows], seed=0)
    assert lessons.shares(lessons.binary) == pytest.approx([0.125, 0.375, 0.5])


@pytest.fixture(scope="module")
def truth():
    """Logits, and labels that really are drawn with their probabilities."""
    rng = np.random.default_rng(0)
    logits = rng.normal(0, 2, (3000, 3))
    return logits, (logits + rng.gumbel(size=logits.shape)).argmax(axis=1), np.full(3000, 1 / 3000)


def test_calibration_undoes_overconfidence_and_a_bias(truth):
    logits, labels, shares = truth
    wrong = 3 * logits + [2, 0, 0]
    mended = Correction.fit(wrong, labels, shares).apply(wrong)
    assert np.exp(log_softmax(mended)) == pytest.approx(np.exp(log_softmax(logits)), abs=0.06)


def test_a_few_stars_hardly_move_the_calibration():
    logits = 4 * np.eye(3)
    mended = Correction.fit(logits, np.arange(3), np.full(3, 1 / 3)).apply(logits)
    assert np.exp(log_softmax(mended)) == pytest.approx(np.exp(log_softmax(logits)), abs=0.02)


def test_the_better_network_gets_the_say(truth):
    logits, labels, shares = truth
    assert best_share(logits, logits[::-1], labels, shares, expected=0.5) <= 0.05
    assert best_share(logits[::-1], logits, labels, shares, expected=0.5) >= 0.95
