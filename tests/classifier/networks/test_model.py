import shutil
from dataclasses import replace

import numpy as np
import pytest

from classifier.networks import image
from classifier.networks.advice import advise, cautions
from classifier.networks.answers import by_class
from classifier.networks.folder import SHIPPED, ModelError, trained_stars
from classifier.networks.model import Model
from classifier.networks.reference import reference_set
from classifier.networks.simulations import folded
from lightcurves import synthetic
from lightcurves.folding import fold_phases
from lightcurves.rendering import render
from lightcurves.roche import Spot, Star, System, light_curve

PHASE = np.linspace(0, 1, 300, endpoint=False)
ALGOL = System(Star(11000, 0.45), Star(4800), 0.22, 84)
W_UMA = System(Star(6000), Star(6000), 0.4, 82, fillout=0.2)
WIDE = System(Star(7000, 0.3), Star(6500, 0.28), 0.9, 88)


def observed(system, period=None):
    flux = light_curve(system, PHASE) + np.random.default_rng(0).normal(0, 0.006, len(PHASE))
    return fold_phases(PHASE, flux, period=period)


def codes(answer):
    return [notice.code for notice in answer.warnings]


def test_the_image_network_is_the_papers(shipped):
    network = shipped.networks["image"]
    convolutions = [layer for layer in network.layers if hasattr(layer, "filters")]
    assert network.count_params() == 1_446_691
    assert [layer.filters for layer in convolutions] == [32, 32, 64, 128, 256]
    assert {layer.kernel_regularizer.l2 for layer in convolutions} == {0.001}
    assert (network.input_shape, network.get_layer("dropout").rate) == ((None, 128, 128, 1), 0.5)


def test_an_epoch_has_equally_many_of_each_class_and_the_next_has_others():
    labels = np.repeat([0, 1, 2], [100, 10, 40])
    epochs = image.Epochs(image.Labelled(np.zeros((150, 128, 128), np.uint8), labels), per_class=10, seed=0)
    first = set(epochs.rows)
    assert np.bincount(epochs[0][1]).tolist() == [10, 10, 10]
    assert len(first) == 30
    epochs.on_epoch_end()
    assert set(epochs.rows) != first


@pytest.mark.parametrize("third_light", [0, 0.3])
@pytest.mark.parametrize("periods", [(0.36, 2.9, 4.0), (None, None, None)])
def test_textbook_systems_are_known_with_third_light_and_without_a_period(shipped, periods, third_light):
    systems = [replace(system, third_light=third_light) for system in (W_UMA, ALGOL, WIDE)]
    answers = shipped.predict(list(map(observed, systems, periods, strict=True)))
    assert [(answer.morphology, answer.reliable) for answer in answers] == [("C", True), ("SD", True), ("D", True)]
    assert [sum(answer.probabilities.values()) for answer in answers] == pytest.approx([1, 1, 1])


def test_both_networks_know_the_reference_stars(shipped):
    stars = reference_set()
    pairs = list(zip(stars, shipped.predict([star.fold for star in stars]), strict=True))
    for network in ("image", "profile"):
        assert np.mean([answer.networks[network][star.morphology] > 0.5 for star, answer in pairs]) > 0.9


def test_an_answer_does_not_depend_on_its_batch_and_no_new_size_is_traced_again(shipped):
    folds = [star.fold for star in reference_set()[:21]]
    together = shipped.predict(folds)
    assert shipped.predict(folds[4:5])[0].probabilities == pytest.approx(together[4].probabilities, abs=1e-4)
    assert shipped.predict([]) == []
    for size in (2, 3, 7, 11):
        shipped.predict(folds[:size])
    assert all(each.predict_function.experimental_get_tracing_count() <= 2 for each in shipped.networks.values())


def test_with_minima_alike_it_does_not_matter_which_is_first(shipped):
    fold = replace(observed(replace(WIDE, secondary=Star(6900, 0.8)), 1.0), minima_alike=True)
    first, second = shipped.predict([fold, fold.swapped()])
    for network in ("image", "profile"):
        assert first.networks[network] == pytest.approx(second.networks[network], abs=0.005)


@pytest.mark.parametrize("kind", synthetic.IMPOSTORS)
def test_stars_that_do_not_eclipse_get_dont_know_with_a_reason(shipped, kind):
    rng = np.random.default_rng(3)
    answers = shipped.predict([folded(synthetic.impostor(rng, kind, points=800)) for _ in range(12)])
    assert sum(not answer.reliable and answer.eclipsing < 0.5 and bool(answer.warnings) for answer in answers) >= 10


def test_too_few_points_get_probabilities_but_no_advice(shipped):
    (answer,) = shipped.predict([fold_phases(PHASE[::40], light_curve(ALGOL, PHASE[::40]))])
    assert (answer.reliable, codes(answer)[0], answer.advice) == (False, "insufficient_data", ())


def test_an_algol_is_explained_by_its_eclipses_and_by_other_algols(shipped):
    (answer,) = shipped.predict([observed(ALGOL, 2.9)], explain=True)
    assert sum(answer.importance) == pytest.approx(1, abs=0.01)
    assert sum(answer.importance[place] for place in (0, 7, 8, 15)) > 0.6
    assert [star.morphology for star in answer.similar] == ["SD"] * 3
    assert "mode 5" in answer.advice[0]


def test_stars_that_nearly_touch_are_called_near_contact(shipped):
    close = System(Star(7000, 0.96), Star(4700), 0.45, 82)
    near, far = shipped.predict([observed(close, 0.6), observed(ALGOL, 2.9)])
    assert "near_contact" in codes(near)
    assert codes(far) == []


def test_the_class_alone_never_chooses_between_modes_4_and_5():
    advice = advise(by_class([0.2, 0.79, 0.01]), None)
    assert [mode for sentence in advice for mode in "2345" if f"Devinney mode {mode}" in sentence] == ["5", "4", "3"]
    assert "Nothing here says which star" in advice[2]


def test_an_epoch_on_the_shallower_minimum_exchanges_modes_4_and_5():
    first, _, hint = advise(by_class([0, 1, 0]), replace(observed(ALGOL, 2.9), display_shift=0.5))[:3]
    assert "mode 4" in first
    assert "(mode 4)" in hint


def test_an_eccentric_orbit_and_a_spot_are_pointed_out():
    def last_advice(system):
        return advise(by_class([0, 0, 1]), observed(system))[-1]

    assert last_advice(WIDE).startswith("Detached")
    assert "eccentricity" in last_advice(replace(WIDE, eccentricity=0.2, periastron=0))
    assert "spot" in last_advice(replace(W_UMA, primary=Star(6000, spots=(Spot(90, 90, 25, 0.8),))))


@pytest.mark.parametrize(
    ("band", "unchecked"),
    [("K", True), ("2MASS Ks", True), ("W1", True), ("NUV", True), ("V", False), ("Kp", False), ("y", False)],
)
def test_bands_outside_the_optical_are_said_to_be_unchecked(band, unchecked):
    assert bool(cautions(replace(observed(WIDE, 3.0), band=band), near_contact=False)) is unchecked


def test_pictures_are_classified_and_a_blank_one_is_not_trusted(shipped):
    pictures = [render(observed(system)) for system in (W_UMA, ALGOL, WIDE)]
    *answers, blank = shipped.predict_pictures([*pictures, np.full((256, 256), 255, np.uint8)])
    assert [answer.morphology for answer in answers] == ["C", "SD", "D"]
    assert not blank.reliable


def test_the_shipped_model_names_the_stars_that_it_learnt_from():
    positions = np.array([star[:2] for star in trained_stars(SHIPPED)])
    assert np.hypot(*(positions - (60.976, 28.126)).T).min() < 0.01  # RW Tauri


def test_a_damaged_or_empty_folder_is_refused_by_name(tmp_path):
    with pytest.raises(ModelError, match="holds no model"):
        Model.load(tmp_path)
    shutil.copytree(SHIPPED, tmp_path, dirs_exist_ok=True)
    (tmp_path / "image.npz").write_bytes((SHIPPED / "image.npz").read_bytes()[:1000])
    with pytest.raises(ModelError, match="is damaged"):
        Model.load(tmp_path)
