from dataclasses import replace

import numpy as np
import pytest

from lightcurves import LightCurveError, analyse
from tests.lightcurves.binaries import EPOCH, algol, codes, contact, detached, observed, satellite, w_uma

PERIOD = 0.7312345
SPACE = satellite()
STARS = {
    "detached": algol(PERIOD, width=0.12),
    "eccentric": algol(PERIOD, secondary=0.4),
    "contact": w_uma(PERIOD),
    "from space": observed(SPACE, detached(SPACE, PERIOD, width=0.15), 0.001),
    "contact from space": observed(SPACE, contact(SPACE, PERIOD), 0.001),
}
WRONG = {
    "half": PERIOD / 2,
    "double": 2 * PERIOD,
    "frequency": 1 / PERIOD,
    "alias": 1 / (1 / PERIOD + 0.5),
    "no": 3.217,
}


@pytest.mark.parametrize("star", STARS)
def test_a_right_period_is_not_challenged(star):
    analysis = analyse([STARS[star]], period=PERIOD)
    assert analysis.suggested_period is None
    assert analysis.folds[0].quality.usable


@pytest.mark.parametrize("mistake", WRONG)
@pytest.mark.parametrize("star", STARS)
def test_a_wrong_period_is_kept_and_the_right_one_offered(star, mistake):
    analysis = analyse([STARS[star]], period=WRONG[mistake])
    assert analysis.suggested_period == pytest.approx(PERIOD, rel=5e-4)
    assert abs(1 / analysis.ephemeris.period - 1 / WRONG[mistake]) * np.ptp(STARS[star].time) < 1.1
    assert "better_period" in codes(analysis)


@pytest.mark.parametrize("given", [0.73, 0.731, 0.7312, 0.731401])
def test_a_period_is_polished_within_its_rounding_or_one_cycle(given):
    analysis = analyse([STARS["detached"]], period=given)
    assert (analysis.given_period, analysis.suggested_period) == (given, None)
    assert analysis.ephemeris.period == pytest.approx(PERIOD, rel=3e-6)


def test_a_period_beyond_its_rounding_is_only_suggested():
    analysis = analyse([STARS["detached"]], period=0.73301)
    assert analysis.ephemeris.period > 0.7325
    assert analysis.suggested_period == pytest.approx(PERIOD, rel=1e-5)


def test_one_night_folds_on_the_given_period_unchanged():
    time = satellite(0.4, 2)
    analysis = analyse([observed(time, contact(time, PERIOD))], period=PERIOD)
    assert (analysis.ephemeris.period, analysis.suggested_period) == (PERIOD, None)


@pytest.mark.parametrize("period", [0, -1, float("nan"), float("inf")])
def test_an_impossible_period_is_refused(period):
    with pytest.raises(LightCurveError, match="positive number of days"):
        analyse([STARS["contact"]], period=period)


@pytest.mark.parametrize("phase", [0, 0.5])
def test_an_epoch_on_either_minimum_sets_the_shown_phase_but_not_the_networks(phase):
    epoch = EPOCH + phase * PERIOD
    analysis = analyse([STARS["detached"]], period=PERIOD, epoch=epoch)
    fold = analysis.folds[0]
    assert analysis.ephemeris.epoch == epoch
    assert np.cos(2 * np.pi * fold.phase[fold.flux.argmin()]) > 0.99
    assert np.cos(2 * np.pi * (fold.display_shift - phase)) > 0.999


def test_an_epoch_off_the_minima_is_replaced_with_a_warning():
    analysis = analyse([STARS["detached"]], period=PERIOD, epoch=EPOCH + 0.27 * PERIOD)
    assert np.cos(2 * np.pi * (analysis.ephemeris.epoch - EPOCH) / PERIOD) > 0.999
    assert "epoch_not_used" in codes(analysis)


def test_a_full_julian_epoch_serves_shortened_times():
    star = STARS["detached"]
    short = replace(star, time=star.time - 2450000, time_offset=2450000.0)
    assert analyse([short], period=PERIOD, epoch=EPOCH).ephemeris.epoch == pytest.approx(EPOCH - 2450000)
    assert "epoch_not_used" in codes(analyse([replace(short, time_offset=None)], period=PERIOD, epoch=EPOCH))
