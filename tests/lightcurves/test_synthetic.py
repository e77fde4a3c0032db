import numpy as np
import pytest

from lightcurves import synthetic
from lightcurves.populations import draw


def stars(morphology, count=40, **options):
    rng = np.random.default_rng(5)
    return [synthetic.binary(rng, morphology, **options) for _ in range(count)]


@pytest.mark.parametrize("morphology", ["C", "SD", "D"])
def test_a_binary_has_the_geometry_asked_for_and_is_faintest_at_its_epoch(morphology):
    for star in stars(morphology, points=1900, noise=1e-5):
        assert star.system.morphology == morphology
        phase = ((star.curve.time - star.epoch) / star.period + 0.5) % 1 - 0.5
        magnitude = star.curve.value
        assert magnitude[np.abs(phase) < 0.01].max() > magnitude.max() - 0.15 * np.ptp(magnitude)


def test_the_populations_have_the_periods_of_real_ones():
    rng = np.random.default_rng(0)
    median = {name: np.median([draw(rng, name)[1] for _ in range(200)]) for name in ("C", "SD", "D")}
    assert 0.33 < median["C"] < 0.48
    assert 1.5 < median["SD"] < 3.5
    assert 2 < median["D"] < 7


def test_the_errors_describe_the_scatter():
    curve = synthetic.impostor(np.random.default_rng(1), "noise", points=1500, noise=0.02).curve
    assert np.std((curve.value - curve.value.mean()) / curve.error) == pytest.approx(1, abs=0.06)


def test_a_seed_fixes_the_star():
    (first,), (second,) = stars("SD", 1, flawed=True), stars("SD", 1, flawed=True)
    assert np.array_equal(first.curve.value, second.curve.value)


def test_a_transit_is_as_shallow_as_a_planet_makes_it():
    rng = np.random.default_rng(2)
    depths = [np.ptp(synthetic.impostor(rng, "transit", points=3000, noise=1e-6).curve.value) for _ in range(20)]
    assert 0.0005 < min(depths) < max(depths) < 0.03


def test_a_neighbour_and_long_exposures_make_eclipses_shallower():
    def depth(**options):
        (star,) = stars("C", 1, points=3000, noise=1e-7, **options)
        return 1 - 10 ** (-0.4 * np.ptp(star.curve.value))

    assert depth(blending=0.9) == pytest.approx(0.1 * depth(), rel=0.01)
    assert 0.5 * depth() < depth(exposure=0.04) < 0.97 * depth()
