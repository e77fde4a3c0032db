"""The layouts of surveys and programs: synthetic files of each, and the real ones where they are at hand."""

import gzip
import io
import json
import zipfile
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import pytest
from astropy.table import Table

from lightcurves import Question, ReadError, read
from tests.lightcurves.files import (
    FLUX,
    MAG,
    PLAIN,
    TIME,
    as_fits,
    as_text,
    as_votable,
    as_workbook,
    curves,
    one,
    rows,
)

FORMATS = Path(__file__).resolve().parents[3] / "shared" / "formats"
ONES = np.ones(60)


def flags(*set_bits):
    return np.array([*set_bits, *[0] * (60 - len(set_bits))], dtype=np.int32)


@pytest.mark.skipif(not FORMATS.is_dir(), reason="the folder of real files is absent")
def test_real_files_read_as_their_manifest_says():
    for expected in json.loads((FORMATS / "manifest.json").read_text()):
        try:
            found = read(FORMATS / expected["path"])
        except Question:
            assert expected["may_ask"], expected["path"]
            continue
        fewest, most = expected["points"]
        assert 0.98 * fewest <= sum(map(len, found)) <= most, expected["path"]
        assert all(c.axis == expected["axis"] and c.kind in expected["kinds"] for c in found), expected["path"]
        assert len(found) > 1 or len(expected["bands"]) < 2, expected["path"]
        if expected["first_jd_is_stated"] or found[0].first_jd:
            earliest, latest = expected["first_jd"]
            assert earliest - 1e-5 <= min(curve.first_jd for curve in found) <= latest + 1e-5, expected["path"]


def test_tess_keeps_its_facts_and_the_points_that_the_pipeline_takes_for_outliers():
    columns = {"TIME": TIME - 2455000, "TIMECORR": ONES, "SAP_FLUX": 2 * FLUX, "SAP_FLUX_ERR": ONES / 50}
    columns |= {"PDCSAP_FLUX": FLUX, "PDCSAP_FLUX_ERR": ONES / 100, "QUALITY": flags(8, 4096, 512)}
    facts = {"TELESCOP": "TESS", "BJDREFI": 2457000, "TIMESYS": "TDB", "SECTOR": 9, "TIMEDEL": 0.002, "CROWDSAP": 0.9}
    curve = one(as_fits(columns, **facts))
    assert (curve.value.tolist(), curve.dropped) == (FLUX[2:].tolist(), {"flagged as bad": 2})
    assert (curve.time_system, curve.time_offset, curve.exposure, curve.crowding) == ("BJD_TDB", 2457000, 0.002, 0.9)
    assert (curve.band, set(curve.segment), curve.alternatives) == ("TESS", {"sector 9"}, ("SAP_FLUX",))
    assert one(as_fits(columns, **facts), value="sap_flux").error[0] == 0.02


def test_k2_drops_thruster_firings():
    columns = {"TIME": TIME - 2454833, "PDCSAP_FLUX": FLUX, "SAP_QUALITY": flags(1048576, 16, 8192)}
    curve = one(as_fits(columns, TELESCOP="Kepler", MISSION="K2", BJDREFI=2454833, CAMPAIGN=5))
    assert (curve.first_jd, len(curve), curve.segment[0]) == (pytest.approx(TIME[1], abs=1e-8), 59, "campaign 5")


@pytest.mark.parametrize("flattened", ["KSPSAP_FLUX", "DET_FLUX"])
def test_qlp_is_not_read_detrended(flattened):
    columns = {"TIME": TIME - 2455000, "SAP_FLUX": FLUX, flattened: ONES, f"{flattened}_ERR": ONES / 100}
    curve = one(as_fits(columns | {"QUALITY": flags(1 << 29, 2048)}, TELESCOP="TESS", BJDREFI=2457000))
    assert (curve.value.tolist(), curve.error[0], curve.alternatives) == (FLUX[2:].tolist(), 0.01, (flattened,))


def test_a_target_pixel_file_is_named_as_such():
    with pytest.raises(ReadError, match="target pixel file"):
        one(as_fits({"TIME": TIME, "FLUX": np.ones((60, 3, 3))}))


GAIA = {"source_id": np.full(60, 1384972475872713472)}
for prefix, time, shift in (
    ("g_transit", "g_transit_time", 0),
    ("bp", "bp_obs_time", 0.01),
    ("rp", "rp_obs_time", 0.02),
):
    GAIA |= {time: TIME - 2455000 + shift, f"{prefix}_flux": FLUX * 1e4, f"{prefix}_flux_error": ONES + shift}
    GAIA |= {f"{prefix}_flux_over_error": FLUX * 1e4, f"{prefix}_mag": MAG}
GAIA |= {"variability_flag_bp_reject": flags(0, 1) > 0, "rejected_by_photometry": flags(0, 0, 1) > 0}


@pytest.mark.parametrize(
    "save",
    [
        as_fits,
        as_votable,
        lambda columns: as_votable(columns, tabledata_format="binary2"),
        lambda columns: as_text(Table(columns), "ascii.csv"),
        lambda columns: as_text(Table(columns), "ascii.ecsv"),
        lambda columns: as_fits({name: values[None] for name, values in columns.items()}),
    ],
)
def test_gaia_with_three_bands_in_a_row_gives_each_its_own_times_and_flags(save):
    found = curves(save(GAIA))
    assert [(c.band, len(c), c.error[0]) for c in found] == [("G", 59, 1), ("BP", 58, 1.01), ("RP", 59, 1.02)]
    assert [c.first_jd for c in found] == pytest.approx(TIME[0] + 197.5 + np.array([0, 0.01, 0.02]), abs=1e-6)


AAVSO = "{t},{m},0.01,,V,ABC,,110,120,X1,,0,1.2,Z,,,,SS CYG,AAVSO,STD,,,,"


@pytest.mark.parametrize(
    "header",
    [
        "",
        "JD,Magnitude,Uncertainty,HQuncertainty,Band,Observer Code,Comment Code(s),Comp Star 1,Comp Star 2,Charts,"
        "Comments,Transfomed,Airmass,Validation Flag,Cmag,Kmag,HJD,Star Name,Observer Affiliation,"
        "Measurement Method,Grouping Method,ADS Reference,Digitizer,Credit\n",
    ],
    ids=["bare", "headed"],
)
def test_aavso_downloads_lose_limits_and_discrepant_points_and_keep_differential_ones_apart(header):
    odd = (
        AAVSO.format(t=2455050.1, m="<13") + "\n" + AAVSO.format(t=2455050.2, m=12.3).replace(",Z,,,", ",T,,,2455050.2")
    )
    standard, differential = curves(
        header + rows(AAVSO) + rows(AAVSO.replace("STD", "DIF").replace("{m}", "{f}")) + odd
    )
    assert (standard.band, standard.time.tolist(), standard.value.tolist()) == ("V", TIME.tolist(), MAG.tolist())
    assert standard.dropped == {"upper or lower limit": 1, "discrepant": 1}
    assert (differential.band, differential.value.tolist()) == ("V (differential)", FLUX.tolist())


def test_an_aavso_report_needs_no_line_of_names():
    body = rows("SS CYG;{t};{m};0.01;V;NO;STD;105;10.5;110;11.0;1.2;na;X1;na")
    curve = one("#TYPE=EXTENDED\n#OBSCODE=ABC\n#DELIM=;\n#DATE=HJD\n" + body)
    assert (curve.value.tolist(), curve.band, curve.time_system) == (MAG.tolist(), "V", "HJD")


def test_asas_3_follows_each_datasets_order_of_apertures():
    lines = rows("{t:.5f} {m} 9.5 0.03 0.04 A 1{i}", TIME - 2450000).splitlines(keepends=True)[:30]
    lines += ["#dataset= 2\n#  HJD MAG_0 MAG_2 MER_0 MER_2 GRADE FRAME\n5099.5 9.5 12.1 0.04 0.03 D 7\n"]
    lines += rows("{t:.5f} 9.5 {m} 0.04 0.03 B 1{i}", TIME - 2450000).splitlines(keepends=True)[30:]
    curve = one("#dataset= 1\n#  HJD MAG_2 MAG_0 MER_2 MER_0 GRADE FRAME\n" + "".join(lines))
    assert (curve.value.tolist(), set(curve.error), curve.time_offset) == (MAG.tolist(), {0.03}, 2450000)


def test_atlas_reads_flux_and_does_not_take_its_status_for_an_error():
    body = rows("{t} -{m} 0.1 {f}e4 40 o 0 1.1", TIME - 2400000.5) + "55050.1 12 0.1 9000 40 o 3 1.1\n"
    body += "55050.2 0 0 0 0 o 0 0\n"
    curve = one("###MJD m dm uJy duJy F err chi/N\n" + body)
    assert (curve.kind, curve.band, set(curve.error)) == ("flux", "o", {40})
    assert curve.dropped == {"flagged as bad": 1, "failed frame": 1}


@pytest.mark.parametrize("header", ["oid,mjd,mag,ra,dec\n", "ID,MJD,Mag,RA,Decl\n"], ids=["ZTF", "Catalina"])
def test_identifiers_at_one_position_are_one_star_and_elsewhere_another(header):
    here = header + rows("7001,{t},{m},10.0,50.0") + rows("7002,{t},{m}1,10.0001,50.0")
    assert len(one(here)) == 120
    with pytest.raises(Question, match="2 stars"):
        one(here.replace("10.0001", "10.01"))


def test_a_cds_table_is_cut_by_bytes_and_takes_its_offset_from_the_explanation():
    rule = "-" * 60 + "\n"
    content = (
        f"Title: Photometry\nByte-by-byte Description of file: t.dat\n{rule}  Bytes Format Units Label Explanations\n"
        f"{rule}   1-  6 A6 --- Name Star\n   8- 17 F10.5 d Time Heliocentric Julian date,\n      HJD-2450000\n"
        f"      18 A1 --- l_Vmag Limit\n  19- 24 F6.3 mag Vmag Magnitude (1)\n{rule}Note (1): 2 of 3 nights.\n{rule}"
        + rows("SS Cyg {t:10.5f} {m:6.3f}", TIME - 2450000)
        + f"SS Cyg 5099.00000>14.000\n{rule}"
    )
    curve = one(content)
    assert (curve.value.tolist(), curve.band, curve.time_system, curve.time_offset) == (
        MAG.tolist(),
        "V",
        "HJD",
        2450000,
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("format", ["ascii.ipac", "ascii.ecsv", "ascii.mrt", "ascii.fixed_width", "ascii.rdb"])
def test_what_astropy_writes_reads_back(format, encoding):
    table = Table({"site": ["La Silla"] * 60, "hjd": TIME, "mag": np.ma.array(MAG, mask=flags(1))})
    curve = one(as_text(table, format).encode(encoding))
    assert (curve.value.tolist(), curve.columns) == (MAG[1:].tolist(), {"time": "hjd", "value": "mag"})


def test_a_votable_survives_an_editor():
    edited = "\n" + as_votable({"HJD": TIME, "Vmag": MAG}).decode().replace("utf-8", "utf-16")
    assert one(edited.encode("utf-16")).value.tolist() == MAG.tolist()


def test_ztf_alerts_are_read_with_the_reference_light_added_back():
    curve = one("mjd,fid,magpsf,sigmapsf,magpsf_corr,sigmapsf_corr\n" + rows("{t},2,18,0.1,{m},0.01", TIME - 2400000.5))
    assert (curve.band, curve.value.tolist(), curve.error[0]) == ("zr", MAG.tolist(), 0.01)


def test_tglc_obeys_both_its_flags():
    columns = {"time": TIME, "psf_flux": ONES, "aperture_flux": FLUX, "TESS_flags": flags(8), "TGLC_flags": flags(0, 1)}
    assert one(as_fits(columns, TELESCOP="TESS")).value.tolist() == FLUX[2:].tolist()


def test_a_unit_tells_what_a_name_does_not():
    curve = one(as_text(Table({"time": TIME, "lum": FLUX}, units={"lum": "mag"}), "ascii.ecsv"))
    assert (curve.kind, curve.warnings) == ("mag", ())


def test_gzip_and_a_zip_of_one_file_are_opened():
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("folder/star.csv", PLAIN)
    for content in (gzip.compress(PLAIN.encode()), gzip.compress(as_fits({"time": TIME, "mag": MAG})), out.getvalue()):
        assert one(content).value.tolist() == MAG.tolist()


def test_a_workbook_is_read_from_the_sheet_with_the_table():
    start = datetime(2000, 1, 1, 12)
    table = [["My star"], [], ["Date", "Mag"], *([start + timedelta(hours=i), m] for i, m in enumerate(MAG))]
    curve = one(as_workbook(Notes=[["Reduced in May"]], Data=table))
    assert curve.value.tolist() == MAG.tolist()
    assert curve.time == pytest.approx(2451545 + np.arange(60) / 24, abs=1e-6)
    with pytest.raises(Question) as asked:
        one(as_workbook(A=table, B=table[:13]))
    assert len(one(as_workbook(A=table, B=table[:13]), **{asked.value.option: "B"})) == 10
    assert [(c.band, len(c)) for c in curves(as_workbook(B=table, V=table[:13]))] == [("B", 60), ("V", 10)]
