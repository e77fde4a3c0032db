"""A light curve as a value: its flux, storing it, joining it with others, and notebooks."""

import dataclasses
import io
import subprocess
import sys

import numpy as np
import pytest
from astropy import units
from astropy.time import Time
from astropy.timeseries import TimeSeries
from matplotlib.figure import Figure

import lightcurves
from lightcurves import LightCurve, LightCurveError, Notice, ReadError, join
from lightcurves.storage import pack, unpack
from tests.lightcurves.files import FLUX, MAG, TIME, as_fits, as_text, codes, one

FULL = LightCurve(
    time=TIME - 2450000,
    value=MAG,
    error=np.full(60, 0.01),
    band="Strömgren y",
    time_offset=2450000.0,
    time_system="HJD",
    segment=np.repeat(["camera b", "camera a"], 30),
    exposure=0.001,
    crowding=0.9,
    columns={"time": "HJD"},
    alternatives=("flux",),
    dropped={"repeated": 2},
    warnings=(Notice("code", "A message."),),
    all_columns=("HJD", "flux"),
    format="text table",
)
BARE = LightCurve(np.linspace(0, 0.99, 60), FLUX, axis="phase", kind="flux")


def fields(curve):
    found = {field.name: getattr(curve, field.name) for field in dataclasses.fields(curve)}
    return {name: value.tolist() if isinstance(value, np.ndarray) else value for name, value in found.items()}


def test_two_and_a_half_magnitudes_are_a_factor_of_ten():
    flux, error = LightCurve(np.arange(3.0), np.array([10, 10, 12.5]), np.full(3, 0.01)).flux()
    assert flux == pytest.approx([1, 1, 0.1])
    assert error == pytest.approx([0.00921, 0.00921, 0.000921], rel=1e-3)


@pytest.mark.parametrize("curve", [FULL, BARE])
def test_storage_and_tables_lose_nothing(curve):
    assert fields(unpack(pack(curve))) == fields(curve)
    assert fields(LightCurve.from_table(curve.to_table())) == fields(curve)


def test_a_stored_curve_opens_with_numpy_alone():
    assert np.load(io.BytesIO(pack(FULL)))["value"].tolist() == MAG.tolist()


def test_a_table_saved_as_ecsv_keeps_its_dates_and_band():
    curve = one(as_text(FULL.to_table(), "ascii.ecsv"))
    assert (curve.first_jd, curve.time_system, curve.band) == (FULL.first_jd, "HJD", "Strömgren y")


def test_an_astropy_time_series_becomes_a_curve():
    series = TimeSeries(time=Time(TIME - 2400000.5, format="mjd"), data={"flux": FLUX * units.mJy})
    curve = LightCurve.from_table(series)
    assert (curve.kind, curve.value.tolist(), curve.first_jd) == (
        "flux",
        FLUX.tolist(),
        pytest.approx(TIME[0], abs=1e-7),
    )


def test_a_plot_has_bright_upwards_and_a_colour_for_each_segment():
    ax = FULL.plot(Figure().subplots())
    assert ax.yaxis_inverted()
    assert ax.get_xlabel() == "HJD − 2450000 (days)"
    assert [len(series.lines[0].get_xdata()) for series in ax.containers] == [30, 30]


def test_a_curve_folds_itself_or_says_why_not():
    time = np.sort(np.random.default_rng(0).uniform(0, 30, 400))
    curve = LightCurve(time, 12 + 0.5 * np.cos(np.pi * time / 1.7) ** 40 + 0.2 * np.sin(np.pi * time / 1.7) ** 40)
    assert curve.fold(1.7).period == pytest.approx(1.7, rel=1e-3)
    with pytest.raises(LightCurveError, match="points"):
        LightCurve(time[:2], MAG[:2]).fold()


def test_importing_and_reading_text_loads_no_heavy_library():
    script = "import sys, lightcurves; lightcurves.read_bytes(b'time,mag\\n1,9\\n3,8', 'a'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"astropy", "pyarrow", "scipy", "numba", "matplotlib", "openpyxl"} & set(loaded)
    assert all(getattr(lightcurves, name) for name in lightcurves.__all__)


def test_files_join_band_by_band_on_one_axis():
    first = LightCurve(TIME[:40] - 2450000, MAG[:40], band="V", time_offset=2450000.0)
    second = LightCurve(TIME[40:] - 2400000.5, MAG[40:], band="V", time_offset=2400000.5)
    visual, blue = join([first, LightCurve(TIME, MAG + 1, band="B", time_offset=0.0), second, first])
    assert visual.time == pytest.approx(TIME - 2450000, abs=1e-8)
    assert (visual.value.tolist(), visual.segment, visual.dropped) == (MAG.tolist(), None, {"repeated": 40})
    assert (blue.time_offset, blue.first_jd) == (2450000, pytest.approx(TIME[0], abs=1e-8))


def test_a_night_spent_in_eclipse_is_not_rescaled():
    (curve,) = join([LightCurve(TIME[:30], np.full(30, 12.0)), LightCurve(TIME[30:], np.full(30, 13.0))])
    assert (curve.segment, np.ptp(curve.value), codes(curve)) == (None, 1, ["levels_differ"])


def test_two_products_of_one_sector_are_two_segments():
    def product(column, level):
        segment = np.full(60, "sector 1")
        return LightCurve(TIME, FLUX * level, kind="flux", segment=segment, columns={"value": column})

    (curve,) = join([product("PDCSAP_FLUX", 5e4), product("SAP_FLUX", 1)])
    assert set(curve.segment[curve.value > 2]).isdisjoint(curve.segment[curve.value < 2])


def test_magnitudes_and_flux_join_as_flux_in_two_segments():
    (curve,) = join([LightCurve(TIME, MAG), LightCurve(TIME + 100, FLUX, kind="flux")])
    assert (curve.kind, len(set(curve.segment))) == ("flux", 2)
    assert curve.value[:60] * 10**4.8 == pytest.approx(FLUX, abs=1e-4)


@pytest.mark.parametrize(("other", "cause"), [(BARE, "phases"), (LightCurve(TIME - 2450000, MAG), "shortened")])
def test_files_with_no_common_axis_are_not_joined(other, cause):
    with pytest.raises(ReadError, match=cause):
        join([FULL, other])


def test_files_of_different_targets_of_one_mission_are_not_joined():
    first, same, other, tess = (
        one(as_fits({"TIME": TIME + place, "FLUX": FLUX}, OBJECT=name))
        for place, name in enumerate(["KIC 757076", "KIC 000757076", "KIC 5023948", "TIC 5023948"])
    )
    assert len(join([first, same, tess])) == 1
    with pytest.raises(ReadError, match="KIC 757076 and KIC 5023948"):
        join([first, other])


@pytest.mark.parametrize(("step", "warned"), [(0.45, True), (0.0, False)])
def test_long_runs_whose_ranges_overlap_are_still_told_apart_by_level(step, warned):
    days = np.linspace(0, 60, 400)
    mag = 12 + 0.7 * np.cos(days * 7) ** 20
    (joined,) = join([LightCurve(days, mag), LightCurve(days + 0.01, mag + step)])
    assert ("levels_differ" in codes(joined)) == warned


def test_weights_under_the_heading_of_errors_are_not_passed_on():
    curve = one(as_fits({"TIME": TIME, "FLUX": FLUX, "ERROR": np.full(len(TIME), 1e3 * np.ptp(FLUX))}))
    assert curve.error is None
    assert "errors_ignored" in codes(curve)
