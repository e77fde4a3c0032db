from dataclasses import replace

import numpy as np
import pytest

from lightcurves import LightCurve, analyse
from tests.lightcurves.binaries import EPOCH, algol, codes, contact, detached, dip, observed, satellite, survey, w_uma


def found(*curves):
    return analyse(curves).ephemeris.period


@pytest.mark.parametrize("period", [0.1043, 0.2211, 0.3712, 0.9312])
def test_equal_minima_give_the_full_period_not_half(period):
    assert found(w_uma(period)) == pytest.approx(period, rel=1e-5)


@pytest.mark.parametrize("seed", range(12))
def test_a_survey_gives_the_orbit_of_any_detached_binary(seed):
    rng = np.random.default_rng(seed)
    period, depth = 10 ** rng.uniform(-0.2, 1.5), rng.uniform(0.25, 0.6)
    star = algol(period, seed=seed, depths=(depth, depth * rng.uniform(0.3, 0.8)), width=rng.uniform(0.04, 0.12))
    assert abs(1 / found(star) - 1 / period) * 1300 < 0.05


def test_narrow_eccentric_eclipses_are_found_in_a_survey():
    assert found(algol(11.317, points=900, width=0.02, secondary=0.31)) == pytest.approx(11.317, rel=1e-4)


def test_an_eclipse_deeper_than_half_the_light_is_not_taken_for_twins():
    assert found(algol(depths=(0.75, 0.02), width=0.14)) == pytest.approx(2.8673, rel=1e-4)


@pytest.mark.parametrize("drift", [0, 0.01])
def test_narrow_eclipses_are_found_beneath_larger_spots_and_drifts(drift):
    time = satellite(90)
    slow = 0.02 * np.sin(time * 0.83) + drift * np.sin(time * 0.19)
    star = observed(time, detached(time, 9.71, (0.03, 0.01), 0.015, 0.62) + slow, 3e-4)
    assert found(star) == pytest.approx(9.71, rel=1e-3)


def test_a_period_in_step_with_the_cadence_is_not_divided():
    time, period = satellite(120), 97 / 3 * 30 / 1440
    assert found(observed(time, contact(time, period, (0.3, 0.25)), 0.002)) == pytest.approx(period, rel=1e-4)


def test_bands_too_sparse_alone_share_one_ephemeris():
    curves = [replace(w_uma(points=35, seed=seed), band=band) for seed, band in enumerate("gri")]
    analysis = analyse(curves)
    assert analysis.ephemeris.period == pytest.approx(0.3712, rel=1e-5)
    assert [fold.band for fold in analysis.folds] == ["g", "r", "i"]


def test_the_runners_up_include_the_half():
    search = analyse([w_uma()]).search
    assert search.candidates[0] == search.period
    assert search.candidates[1] == pytest.approx(0.3712 / 2, rel=1e-4)
    assert search.periods[search.power.argmax()] == pytest.approx(0.3712 / 2, rel=0.01)


@pytest.mark.parametrize("make", [algol, w_uma])
def test_the_errors_of_the_ephemeris_match_its_misses(make):
    pulls = []
    for seed in range(20):
        ephemeris = analyse([make(1.2345678, seed=seed, depths=(0.4, 0.3))], period=1.2346).ephemeris
        late = (ephemeris.epoch - EPOCH + 0.6) % 1.2345678 - 0.6
        pulls.append([(ephemeris.period - 1.2345678) / ephemeris.period_error, late / ephemeris.epoch_error])
    spread = np.sqrt(np.mean(np.square(pulls), axis=0))
    assert ((spread > 0.4) & (spread < 1.7)).all(), spread


@pytest.mark.parametrize("orbits", [0.3, 0.6, 0.9])
@pytest.mark.parametrize("shape", [detached, contact])
def test_less_than_one_orbit_gets_no_period_and_the_reason(shape, orbits):
    time = satellite(3 * orbits, 5)
    analysis = analyse([observed(time, shape(time, 3.0), 0.002)])
    assert analysis.ephemeris is None
    assert "orbit" in analysis.warnings[0].message


@pytest.mark.parametrize("orbits", [1.3, 1.7, 2.4])
@pytest.mark.parametrize("shape", [detached, contact])
def test_one_or_two_orbits_get_a_provisional_period(shape, orbits):
    time = satellite(3 * orbits, 10)
    analysis = analyse([observed(time, shape(time, 3.0), 0.002)])
    assert analysis.ephemeris.period == pytest.approx(3.0, rel=0.01)
    assert "provisional_period" in codes(analysis)


@pytest.mark.parametrize("seed", range(4))
def test_noise_has_no_period(seed):
    time = survey(300, seed) if seed % 2 else satellite()
    assert analyse([observed(time, np.ones(len(time)), seed=seed)]).ephemeris is None


def test_one_slow_fading_is_not_given_a_period_of_a_day():
    time = survey()
    assert analyse([observed(time, 1 - 0.4 * dip((time - time[0]) / 1400, 0.35, 0.3))]).ephemeris is None


def test_a_true_period_near_a_day_comes_with_a_warning():
    analysis = analyse([w_uma(1.0029, depths=(0.4, 0.3))])
    assert analysis.ephemeris.period == pytest.approx(1.0029, rel=1e-4)
    assert "daily_alias" in codes(analysis)


@pytest.mark.parametrize("given", [None, 0.3712])
def test_two_nights_a_year_apart_leave_the_count_of_cycles_open(given):
    time = np.concatenate([satellite(0.9, 10), satellite(0.9, 10) + 400])
    assert "ambiguous_cycle_count" in codes(analyse([observed(time, contact(time, 0.3712))], period=given))


def test_times_in_seconds_are_refused_with_the_likely_cause():
    star = w_uma()
    assert "days" in analyse([replace(star, time=star.time * 86400)]).warnings[0].message


@pytest.mark.parametrize("seed", range(40))
def test_any_finite_curve_gives_finite_folds_or_a_reason(seed):
    rng = np.random.default_rng(seed)
    count = int(rng.choice([1, 5, 6, 21, 40, 200]))
    time = np.sort(rng.uniform(0, 10 ** rng.uniform(-3, 2.5), count)).round(rng.choice([0, 6]))
    value = [np.ones(count), rng.standard_cauchy(count), rng.integers(0, 2, count) * 1.0, time, 1e30 * np.sin(time)]
    curve = LightCurve(time, value[seed % 5], kind=rng.choice(["mag", "flux"]), axis=rng.choice(["time", "phase"]))
    analysis = analyse([curve], period=rng.choice([None, 1e-3, 1.0, 1e5]))
    if fold := analysis.folds[0]:
        assert np.isfinite(fold.flux).all()
        assert 0 <= fold.phase[0] <= fold.phase[-1] < 1
        assert fold.quality.usable or fold.quality.warnings
    else:
        assert analysis.warnings_of(0)
