import json
from dataclasses import replace
from io import BytesIO, StringIO

import numpy as np
import pytest
from PIL import Image

from lightcurves import LightCurve, analyse, read_bytes, render
from lightcurves.export import write
from lightcurves.folding import fold_phases, pack_fold, unpack_fold
from lightcurves.rendering import png
from lightcurves.summary import summarise
from tests.lightcurves.binaries import EPOCH, algol, codes, contact, detached, observed, satellite, survey, w_uma

PERIOD = 2.8673


def judged(curve, period=PERIOD):
    analysis = analyse([curve], period=period)
    return analysis.folds[0].quality, codes(analysis)


def rows(curve, keep):
    return replace(curve, time=curve.time[keep], value=curve.value[keep], error=curve.error[keep])


@pytest.mark.parametrize("seed", range(10))
def test_depths_widths_and_the_secondary_phase_are_measured(seed):
    rng = np.random.default_rng(seed)
    depth, width, secondary = rng.uniform(0.2, 0.7), rng.uniform(0.04, 0.14), rng.uniform(0.3, 0.7)
    star = algol(points=1400, seed=seed, noise=0.004, depths=(depth, depth / 2), width=width, secondary=secondary)
    quality, warnings = judged(star)
    assert (quality.primary_depth, quality.secondary_depth) == pytest.approx((depth, depth / 2), abs=0.012)
    assert (quality.primary_width, quality.secondary_width) == pytest.approx((width, width), rel=0.15)
    assert quality.secondary_phase == pytest.approx(secondary, abs=0.002)
    assert quality.scatter == pytest.approx(0.004, rel=0.2)
    assert (quality.usable, quality.secondary_seen, warnings) == (True, True, set())


@pytest.mark.parametrize("spot", [-0.02, 0.02])
def test_the_brighter_maximum_after_the_primary_counts_as_positive(spot):
    time = survey(1000)
    flux = contact(time, 0.3712, (0.4, 0.3)) + spot * np.sin(2 * np.pi * (time - EPOCH) / 0.3712)
    assert judged(observed(time, flux, 0.004), 0.3712)[0].maxima_difference == pytest.approx(2 * spot, abs=0.008)


@pytest.mark.parametrize("seed", range(10))
def test_no_point_of_a_narrow_deep_eclipse_is_clipped(seed):
    star = algol(points=400, seed=seed, noise=0.003, depths=(0.8, 0.3), width=0.025)
    assert set(np.flatnonzero(star.value < 0.95)) <= set(star.fold(PERIOD).kept)


def test_an_eclipse_that_is_seen_only_once_is_kept():
    time = satellite()
    flux = contact(time, 0.3712)
    flux[600:606] -= 0.3
    assert set(range(600, 606)) <= set(observed(time, flux, 0.002).fold(0.3712).kept)


def test_stray_points_are_dropped_and_counted():
    star = algol()
    strays = np.flatnonzero(detached(star.time, PERIOD, width=0.2) == 1)[::90][:3]
    star.value[strays] = 3.0, 1.2, 0.7
    fold = star.fold(PERIOD)
    assert set(range(500)) - set(fold.kept) == set(strays)
    assert fold.quality.outliers == 3


def test_units_and_the_zero_of_phase_do_not_change_the_fold():
    star = algol()
    fold = star.fold(PERIOD)
    in_magnitudes = LightCurve(star.time, 12 - 2.5 * np.log10(star.value)).fold(PERIOD)
    in_phase = fold_phases(star.time / fold.period + 0.37, 4e4 * star.value)
    for other in (in_magnitudes, in_phase):
        assert other.flux[np.argsort(other.kept)] == pytest.approx(fold.flux[np.argsort(fold.kept)], abs=1e-3)
        assert other.quality.primary_depth == pytest.approx(fold.quality.primary_depth, abs=2e-3)


def test_minima_are_alike_only_within_three_sigma():
    assert w_uma(depths=(0.4, 0.4)).fold(0.3712).minima_alike
    fold = w_uma(depths=(0.4, 0.3)).fold(0.3712)
    assert not fold.minima_alike
    assert fold.swapped().flux[0] == pytest.approx(0.7, abs=0.04)


@pytest.mark.parametrize(
    ("missing", "code"), [((0.55, 0.95), "phase_gap"), ((0.43, 0.57), "eclipse_not_covered"), ((0.04, 1), "few_points")]
)
def test_a_curve_with_too_little_of_the_orbit_is_unusable(missing, code):
    star = algol()
    phase = (star.time - EPOCH) / PERIOD % 1
    quality, warnings = judged(rows(star, (phase < missing[0]) | (phase > missing[1])))
    assert not quality.usable
    assert code in warnings
    assert quality.largest_gap == pytest.approx(missing[1] - missing[0], abs=0.03)
    assert quality.coverage == pytest.approx(1 - quality.largest_gap, abs=0.04)


@pytest.mark.parametrize(
    ("depths", "code", "usable"),
    [((0, 0), "no_signal", False), ((0.03, 0.02), "noisy", True), ((0.7, 0), "no_secondary", True)],
)
def test_eclipses_are_judged_against_the_scatter(depths, code, usable):
    quality, warnings = judged(algol(points=1000, depths=depths, width=0.15))
    assert code in warnings
    assert quality.usable == usable


@pytest.mark.parametrize(("minutes", "smeared"), [(2, False), (60, True)])
def test_a_long_exposure_is_set_against_the_eclipse(minutes, smeared):
    quality, warnings = judged(replace(algol(), exposure=minutes / 1440))
    assert quality.smearing == pytest.approx(minutes / 1440 / (0.08 * PERIOD), rel=0.15)
    assert ("smeared" in warnings) == smeared


@pytest.mark.parametrize("third_light", [0, 0.25])
def test_sectors_are_levelled_and_their_depths_compared(third_light):
    time = satellite(54)
    late, flux = time > time[1400], detached(time, PERIOD)
    flux = np.where(late, 2 * (flux + third_light) / (1 + third_light), flux)
    analysis = analyse([observed(time, flux, 0.002, segment=np.where(late, "2", "1"))], period=PERIOD)
    fold = analysis.folds[0]
    assert fold.segment_factors == pytest.approx({"1": 1, "2": 0.5}, rel=0.003)
    assert fold.quality.depth_change == pytest.approx(0.22 if third_light else 0, abs=0.03)
    assert ("depth_changes" in codes(analysis)) == bool(third_light)


def test_a_fold_survives_storage_and_its_summary_is_strict_json():
    analysis = analyse([algol(depths=(0.7, 0))], period=PERIOD)
    fold = analysis.folds[0]
    stored = unpack_fold(pack_fold(fold))
    assert (stored.quality, stored.kept.tolist()) == (fold.quality, fold.kept.tolist())
    assert stored.flux == pytest.approx(fold.flux, rel=1e-6)
    assert json.loads(json.dumps(summarise(analysis, 0), allow_nan=False))["quality"]["points"] == len(fold.flux)


def test_the_image_runs_from_a_quarter_past_the_primary():
    image = render(algol(points=1400, noise=0.002).fold(PERIOD))
    assert np.array_equal(np.asarray(Image.open(BytesIO(png(image)))), image)
    assert image.shape == (256, 256)
    assert np.flatnonzero(image[240] == 0).mean() == pytest.approx((0.75 + 0.05) / 1.1 * 256, abs=2)
    assert np.flatnonzero(image[120, :128] == 0).mean() == pytest.approx((0.25 + 0.05) / 1.1 * 256, abs=2)


def exported(curve, **options):
    analysis = analyse([curve], period=PERIOD)
    text = write(curve, analysis.folds[0], analysis.ephemeris, **options)
    return text, np.loadtxt(StringIO(text)).T


def test_the_cleaned_export_has_full_dates_and_the_ephemeris_with_its_errors():
    star = algol()
    star = replace(star, time=star.time - 2450000, time_offset=2450000.0, band="V\n1 2 3")
    text, (time, flux, error) = exported(star, code="phoebe", binned=False)
    assert time == pytest.approx(star.time + 2450000, abs=1e-6)
    assert flux == pytest.approx(star.value, rel=0.01)
    assert error == pytest.approx(0.01, rel=0.01)
    header = dict(line[2:].split(": ", 1) for line in text.splitlines() if ": " in line)
    epoch, epoch_error = map(float, header["Epoch of phase 0"].split(" +- "))
    assert abs((epoch - EPOCH + 1) % PERIOD - 1) < 4 * epoch_error < 0.01
    assert header["Period"].startswith("2.867")
    assert "+-" in header["Period"]
    assert len(read_bytes(text.encode(), "star.dat")[0]) == 500


def test_wilson_devinney_gets_weights():
    star = replace(algol(), error=np.resize([0.01, 0.01, 0.02], 500))
    assert exported(star, code="wd", binned=False)[1][2, :3] == pytest.approx([1, 1, 0.25])


def test_the_binned_export_keeps_a_narrow_eclipse_resolved():
    time = satellite(27, 2)
    star = observed(time, detached(time, PERIOD, width=0.01), 0.003)
    phase, flux, error = exported(star, code="phoebe", binned=True)[1]
    assert len(phase) < 250
    assert np.count_nonzero(flux < 0.79) >= 15
    assert flux == pytest.approx(detached(EPOCH + phase * PERIOD, PERIOD, width=0.01), abs=0.01)
    assert np.median(error) < 0.001
