"""Plain tables, as people and spreadsheets save them."""

from datetime import datetime, timedelta

import numpy as np
import pytest

from lightcurves import Question, ReadError
from lightcurves.readers import cells
from tests.lightcurves.files import FLUX, MAG, PLAIN, TIME, codes, curves, one, rows

BODY = rows("{t:.5f} {m:.3f} 0.012")
SPELLINGS = {
    "plain": PLAIN,
    "semicolons and decimal commas": "Season 2; Çanakkale\n\n" + PLAIN.replace(",", ";").replace(".", ","),
    "blanks and decimal commas": "time mag error\n" + BODY.replace(".", ","),
    "quoted decimal commas": "time,mag,error\n" + rows('"{t:.5f}","{m:.3f}","0.012"').replace(".", ","),
    "thousands": "time\tmag\terror\n" + rows("{t:,.5f}\t{m:.3f}\t0.012").replace(",", " "),
    "old Macintosh": PLAIN.replace("\n", "\r"),
    "UTF-16": PLAIN.replace(",", "\t").encode("utf-16"),
    "Windows-1252": ("Müller\n" + PLAIN.replace("error", "+/-")).encode("cp1252"),
    "UTF-16 without a mark": PLAIN.encode("utf-16-le"),
    "commas and blanks": "time mag error\n" + rows("{t:.5f},  {m:.3f}\t0.012"),
    "headings of two words": "Hel. J.D. Mag. Error\n" + BODY,
    "long headings": "Timestamp (JD),Obj1 : Magnitude (Centroid),Obj1 : Error,Ref1 : Magnitude\n"
    + rows("{t:.5f},{m:.3f},0.012,11"),
    "facts as wide as the table": "JDHEL V-C s1 HELCOR AIRMASS ALTITUDE\nAperture: 1, Filter: V, JD: heliocentric\n"
    + rows("{t:.5f} {m:.3f} 0.012 0.001 1.2 55"),
    "facts above": "Star,V523 Cas,\nPosition,10.02,50.23\n\n" + PLAIN,
    "units and a rule below": "HJD|Mag|Err\nd|mag|mag\n---|---|---\n" + BODY.replace(" ", "|"),
    "commented header": "# Magnitudes against time\n# HJD - 2450000   Mag (V)   Mag Error\n" + BODY,
    "header again, shuffled": PLAIN[: PLAIN.index(f"{TIME[30]:.5f}")]
    + "mag,time,error\n"
    + "".join(rows("{m:.3f},{t:.5f},0.012").splitlines(keepends=True)[30:]),
    "errors in millimagnitudes": "time,mag,err_mmag\n" + rows("{t:.5f},{m:.3f},12"),
    "comparison minus variable": "JD,C-V,s1\n" + rows("{t:.5f},-{m:.3f},0.012"),
    "the comparison star beside it": "JD,mag,error,C_V\n" + rows("{t:.5f},{m:.3f},0.012,11.2"),
    "other order": "error,MAG,Time\n" + rows("0.012,{m:.3f},{t:.5f}"),
    "pandas index": ",time,mag,error\n" + rows("{i},{t:.5f},{m:.3f},0.012"),
    "R index": '"time" "mag" "error"\n' + rows('"{i}" {t:.5f} {m:.3f} 0.012'),
    "remarks and a footer": "time mag error\n" + rows("{t:.5f} {m:.3f} 0.012 # clear") + "\nObserver: A. N.\nend\n",
    "open quotation marks": "time,mag,error,note\n" + rows('{t:.5f},{m:.3f},0.012,"cloud'),
    "Fortran": "time mag error\n" + rows("{t:.11E} {m:.4E} 1.2E-02").replace("E", "D"),
    "LaTeX": "HJD & mag & err \\\\\n" + rows("{t:.5f} & {m:.3f} & 0.012 \\\\"),
    "backwards": "time mag error\n" + "".join(reversed(BODY.splitlines(keepends=True))),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_points(spelling):
    curve = one(SPELLINGS[spelling])
    assert curve.time.tolist() == TIME.tolist()
    assert curve.value.tolist() == MAG.tolist()
    assert curve.error.tolist() == [0.012] * 60
    assert (curve.kind, curve.first_jd, curve.dropped, curve.warnings) == ("mag", TIME[0], {}, ())


OPEN = '2455099.5,,0.01,"V\n2455099.6,,0.01,V\n'


@pytest.mark.parametrize("tail", ["", "2455099.5,,0.01,V\n", "# end\n", "2455099.5,<14,0.01,V\n", "the end\n", OPEN])
def test_a_large_file_reads_as_a_small_one_does(monkeypatch, tail):
    content = "title\r\n\r\ntime,mag,error,band\r\n" + rows("{t:.5f},{m:.3f},0.012,V") + tail
    small = one(content)
    monkeypatch.setattr(cells, "LARGE", 0)
    monkeypatch.setattr(cells, "BATCH_CELLS", 30)
    large = one(content)
    assert (large.time.tolist(), large.value.tolist(), large.band) == (TIME.tolist(), MAG.tolist(), "V")
    assert large.dropped == small.dropped


def test_rows_that_are_left_out_are_counted_by_reason():
    extra = ["2455050.1,nan,0.01", ",12.1,0.01", "2455050.2,99.99,0.01", "2455050.3,12.2,99.99", "2455050.4,>14.2,0.1"]
    curve = one(PLAIN + "\n".join([*extra, "0,12.1,0.01", PLAIN.splitlines()[1]]))
    assert curve.value.tolist() == MAG.tolist()
    assert curve.dropped == {
        "without a value": 2,
        "placeholder": 2,
        "upper or lower limit": 1,
        "with an impossible time": 1,
        "repeated": 1,
    }


def test_a_mistyped_cell_is_named_with_its_line():
    curve = one(PLAIN + "\n2455050.1,12.3o1,0.01\n")
    assert curve.dropped == {"unreadable": 1}
    assert 'Line 63: "12.3o1" in the column "mag" is not a number' in curve.warnings[0].message


def test_a_missing_cell_among_blanks_does_not_move_the_error_into_its_place():
    curve = one("time mag error\n" + BODY + "2455050.1   0.012\n")
    assert (len(curve), curve.dropped, codes(curve)) == (60, {"malformed": 1}, ["malformed_rows"])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        (" \n\n", "empty"),
        ("Dear editor,\nplease find my data attached.\n", "no table of numbers"),
        ("time,mag\n", "no table of numbers"),
        ("time,mag,error\n" + rows("{t},nan,0.01"), "60 without a value"),
        ("time,mag,error\n" + rows("{t},{m} mag,0.01"), r'star.txt, line 2: ".* mag" in the column "mag" is not'),
        (PLAIN.replace(".", ","), "semicolons"),
        (PLAIN + rows("{t},{m},0.01", TIME - 2450000), "full and shortened"),
        ("UT,mag,error\n" + rows("21:{i:02d}:00,{m},0.01"), "no dates"),
        ("HJD,mag\n" + rows("{t:.2E},{m}"), "spreadsheet rounded them"),
        (f"{' '.join(map(str, TIME))}\n{' '.join(map(str, MAG))}\n", "on its side"),
        (bytes(257) + b"ustar" + PLAIN.encode(), "tar archive"),
        (b"\x89PNG\r\n", "picture"),
        (b"\xd0\xcf\x11\xe0", "old Excel"),
        (b"\x7fELF" + bytes(200), "no table of numbers"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_is_refused_with_its_cause(content, cause):
    with pytest.raises(ReadError, match=cause):
        curves(content)


@pytest.mark.parametrize(
    ("values", "kind"),
    [(MAG, "mag"), (MAG - 20, "mag"), (MAG - 12.1, "mag"), (FLUX, "flux"), (FLUX * 41300, "flux")],
)
def test_bare_values_are_told_apart_with_a_warning(values, kind):
    curve = one("".join(f"{t} {v}\n" for t, v in zip(TIME, values, strict=True)))
    assert (curve.kind, codes(curve)) == (kind, ["kind_guessed"])


@pytest.mark.parametrize(
    ("content", "option", "answer", "check"),
    [
        ("".join(f"{t} {m - 11}\n" for t, m in zip(TIME, MAG, strict=True)), "kind", "mag", lambda c: c.kind == "mag"),
        ("time,mag\n" + rows("{t},1{f}e4"), "kind", "flux", lambda c: c.kind == "flux"),
        (rows("{t} {m}", np.linspace(0.3, 0.6, 60)), "axis", "time", lambda c: c.axis == "time"),
        ("phase,mag\n" + rows("{t},{m}", np.linspace(-0.2, 0.2, 60)), "axis", "time", lambda c: c.axis == "time"),
        ("time,mag1,mag2\n" + rows("{t},11.5,{m}"), "value", "mag2", lambda c: c.value.tolist() == MAG.tolist()),
        (rows("{t} {m} 13.{i} 0.01 0.01"), "value", "column 2", lambda c: c.value.tolist() == MAG.tolist()),
        ("star,time,mag\n" + rows("A,{t},{m}") + rows("B,{t},9.1"), "star", "A", lambda c: c.value.min() >= 12),
    ],
    ids=range(7),
)
def test_what_the_file_leaves_open_is_asked_and_the_answer_settles_it(content, option, answer, check):
    with pytest.raises(Question) as asked:
        curves(content)
    assert asked.value.option == option
    assert answer in asked.value.choices
    assert answer in str(asked.value)
    assert check(one(content, **{option: answer}))


def test_columns_can_be_named_outright_by_name_or_number():
    content = "a,b,c,d,e\n" + rows("V,0.02,{f},{t},{m}")
    curve = one(content, time="D", value=3, error="column 2", band_column="a", kind="FLUX", time_system="HJD")
    assert curve.columns == {"time": "d", "value": "c", "error": "b", "band": "a"}
    assert (curve.value.tolist(), curve.band, curve.time_system) == (FLUX.tolist(), "V", "HJD")
    assert curve.all_columns == ("a", "b", "c", "d", "e")
    with pytest.raises(Question, match='no column "z"'):
        one(content, time="z")


@pytest.mark.parametrize("weight", ["10", "1.0", "{i}1000.5"])
def test_weights_are_not_errors(weight):
    curve = one(rows("{t} {f} " + weight) + "2455050.5 0.9 0\n-10001. 0. 0.\n")
    assert (curve.error, len(curve), curve.columns["weight"]) == (None, 60, "column 3")


def test_points_are_not_lost_for_want_of_errors():
    assert one("time,mag,error\n" + rows("{t},{m},0")).error is None
    curve = one(PLAIN + "2455050.1,12.1,\n")
    assert (curve.error.tolist(), codes(curve)) == ([0.012] * 61, ["errors_filled"])


@pytest.mark.parametrize(
    ("heading", "subtracted", "told", "offset", "system"),
    [
        ("MJD", 2400000.5, None, 2400000.5, "JD"),
        ("HJD-2450000", 2450000, None, 2450000, "HJD"),
        ("BJD_TDB (-2454833)", 2454833, None, 2454833, "BJD_TDB"),
        ("BKJD", 2454833, None, 2454833, "BJD_TDB"),
        ("MJD-50000", 2450000.5, None, 2450000.5, "JD"),
        ("HJD-2450000", 0, None, 0, "HJD"),  # already full: not added twice
        ("time", 0, "BTJD", 0, "BJD_TDB"),
        ("HJD", 2400000, None, None, "HJD"),  # could as well be an MJD
        ("MJD", 2450000, None, None, "JD"),
        ("time", 2450000, None, None, None),
        ("time", 2450000, "HJD-2450000", 2450000, "HJD"),
        ("MJD", 2400000, "HJD-2400000", 2400000, "HJD"),
        ("BKJD", 2454833, "HJD-2450000", 2454833, "BJD_TDB"),  # meant for another file
    ],
)
def test_an_offset_is_kept_but_never_invented(heading, subtracted, told, offset, system):
    curve = one(f"{heading},mag\n" + rows("{t},{m}", TIME - subtracted), time_system=told)
    assert (curve.time_offset, curve.time_system) == (offset, system)
    assert curve.time.tolist() == (TIME - subtracted).tolist()


def test_seconds_become_days():
    assert one("time (s),mag\n" + rows("{t},{m}", (TIME - TIME[0]) * 86400)).time == pytest.approx(TIME - TIME[0])
    assert one("timestamp,mag\n" + rows("{t},{m}", (TIME - 2440587.5) * 86400)).first_jd == pytest.approx(
        TIME[0], abs=1e-6
    )


def dated(form, hours=0, start=0, days=40):
    moments = [datetime(2000, 1, 1, 12) + timedelta(start + days * i / 60, hours=hours) for i in range(60)]
    return "".join(f"{moment:{form}};{mag}\n" for moment, mag in zip(moments, MAG, strict=True))


@pytest.mark.parametrize(
    ("heading", "form", "hours"),
    [
        ("date", "%Y-%m-%dT%H:%M:%SZ", 0),
        ("date", "%Y-%m-%d %H:%M:%S+05:30", 5.5),
        ("date", "%d.%m.%Y %H:%M", 0),
        ("date", "%m/%d/%Y %I:%M:%S %p", 0),
        ("date", "%d %b %Y %H:%M", 0),
        ("date", "%A, %B %d, %Y %H:%M", 0),
        ("year;month;day;hour", "%Y;%m;%d;%H", 0),
        ("year;month;day;UT", "%Y;%m;%d;%H:%M", 0),
        ("date;time", "%Y%m%d;%H:%M", 0),
        ("date;time", "%d/%m/%Y;%H:%M:%S", 0),
    ],
)
def test_calendar_dates_become_julian_dates(heading, form, hours):
    curve = one(f"{heading};mag\n" + dated(form, hours))
    assert curve.time == pytest.approx(2451545 + np.arange(60) * 40 / 60, abs=1e-6)  # J2000.0 is JD 2451545
    assert curve.time_system == "JD_UTC"


def test_one_heading_may_stand_over_a_date_and_its_time_of_day():
    curve = one("time mag\n" + dated("%Y-%m-%d %H:%M:%S").replace(";", " "))
    assert (curve.first_jd, curve.value.tolist()) == (2451545, MAG.tolist())


def test_times_that_a_spreadsheet_rounded_get_a_warning():
    assert codes(one("HJD,mag\n" + rows("{t:.2f},{m}"))) == ["coarse_times"]


def test_phases_in_degrees_become_cycles():
    curve = one("Phase (deg),mag\n" + rows("{t},{m}", np.arange(60) * 6))
    assert (curve.axis, curve.time.tolist()) == ("phase", pytest.approx(np.arange(60) / 60))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_names_keep_their_letters(encoding):
    curve = one(("time,flux (µJy),±,band\n" + rows("{t},{f},0.01,Strömgren y")).encode(encoding))
    assert (curve.band, curve.columns["error"]) == ("Strömgren y", "±")


@pytest.mark.parametrize("cell", ["{m}±0.01", "{m} +/- 0.01", "{m}(12)"])
def test_an_error_inside_a_cell_does_not_spoil_the_value(cell):
    assert one("time,mag\n" + rows("{t}," + cell)).value.tolist() == MAG.tolist()


@pytest.mark.parametrize("header", ["", "HJD mag weight " * 3 + "\n"], ids=["bare", "headed"])
def test_tables_side_by_side_are_not_cut_to_the_first(header):
    points = [f"{t} {m} 1.0 " for t, m in zip(TIME, MAG, strict=True)]
    content = header + "".join("".join(points[i::20]) + "\n" for i in range(20))
    with pytest.raises(Question, match="3 tables side by side") as asked:
        one(content)
    whole, last = one(content, value="all"), one(content, value=asked.value.choices[2])
    assert (whole.time.tolist(), whole.value.tolist()) == (TIME.tolist(), MAG.tolist())
    assert (last.time.tolist(), last.value.tolist()) == (TIME[40:].tolist(), MAG[40:].tolist())


@pytest.mark.parametrize("title", ["# Filter: {}\n", "{} band\nHJD mag\n", "\n# {}\n"])
def test_blocks_under_the_names_of_bands_are_not_mixed(title):
    blue, visual = curves(title.format("B") + rows("{t} 13.{i}") + title.format("V") + rows("{t} {m}"))
    assert (blue.band, len(blue), visual.band, visual.value.tolist()) == ("B", 60, "V", MAG.tolist())


def test_a_check_star_is_not_taken_for_the_errors():
    assert one("HJD (V-C) (K-C)\n" + rows("{t} {m} 0.5{i}")).error is None
    with pytest.raises(Question, match="no telling names"):
        one(rows("{t} {m} 0.5{i}"))


def test_dates_that_could_be_either_way_round_are_asked_about():
    content = "date;mag\n" + dated("%d/%m/%Y %H:%M", start=31, days=5)
    with pytest.raises(Question, match="day or the month first"):
        one(content)
    assert one(content, time_system="day-first").first_jd == 2451545 + 31


def test_bands_become_curves_whether_in_rows_or_in_columns():
    long = curves("time,mag,filter\n" + rows("{t},{m},r") + rows("{t},1{m},R").replace(",112", ",13"))
    wide = curves("HJD,rmag,e_rmag,Rmag,e_Rmag\n" + rows("{t},{m},0.01,1{m},0.02").replace(",112", ",13"))
    bracketed = curves("HJD,Mag (r),Mag (R)\n" + rows("{t},{m},1{m}").replace(",112", ",13"))
    for found in (long, wide, bracketed):
        assert [(c.band, round(c.value.min())) for c in found] == [("r", 12), ("R", 13)]
    assert [c.error[0] for c in wide] == [0.01, 0.02]


def test_a_flux_in_physical_units_is_no_placeholder():
    assert len(one("time,flux\n" + rows("{t},{f}e-17") + "2455050.1,0\n")) == 60


def test_quarters_are_segments_and_nights_are_not():
    assert set(one("time,flux,quarter\n" + rows("{t},{f},3") + "2455050.5,1.2,4.0\n").segment) == {
        "quarter 3",
        "quarter 4",
    }
    assert one("time,flux,night\n" + rows("{t},{f},{i}")).segment is None


def test_a_second_turn_of_the_phases_is_not_counted_twice():
    phase = np.linspace(0, 1, 60, endpoint=False)
    curve = one("phase,mag\n" + rows("{t},{m}", phase) + rows("{t},{m}", phase + 1))
    assert (curve.axis, curve.time.tolist(), curve.dropped) == ("phase", phase.tolist(), {"repeated": 60})


@pytest.mark.parametrize(
    ("heading", "parts", "warnings"), [("flux (ppt)", 1e3, []), ("flux", 1e6, ["flux_about_zero"])]
)
def test_flux_about_zero_keeps_its_values_and_regains_its_depth(heading, parts, warnings):
    values = (FLUX / np.median(FLUX) - 1) * parts
    curve = one(f"time,{heading}\n" + "".join(f"{t},{v}\n" for t, v in zip(TIME, values, strict=True)))
    assert (curve.value.tolist(), codes(curve)) == (values.tolist(), warnings)
    assert curve.flux()[0] == pytest.approx(FLUX / np.median(FLUX))


@pytest.mark.parametrize(("cell", "reason"), [("", "without a value"), ("NaN", "without a value"), ("x", "unreadable")])
def test_a_first_row_without_a_time_is_counted(cell, reason):
    assert one(PLAIN.replace("\n", f"\n{cell},12.1,0.012\n", 1)).dropped == {reason: 1}


def test_bands_under_other_names_are_never_mixed():
    body = rows("{t},{m},B") + rows("{t},{m},V")
    assert [curve.band for curve in curves("time,mag,Band Name\n" + body)] == ["B", "V"]
    with pytest.raises(Question) as raised:
        curves("time,mag,pb\n" + body)
    assert (raised.value.option, raised.value.choices) == ("band_column", ("pb", "none"))
    assert len(curves("time,mag,pb\n" + body, band_column="pb")) == 2


def test_a_band_written_once_holds_for_its_block():
    block = rows(",{t},{m}")
    assert [(c.band, len(c)) for c in curves(f"band,time,mag\nB{block}V{block}")] == [("B", 60), ("V", 60)]


@pytest.mark.parametrize(("header", "bands"), [("g,r,i,z,y", "grizy"), ("u,v,b,y,am", "uvby"), ("g,r,x,y,z", "gr")])
def test_z_and_y_are_bands_beside_others(header, bands):
    found = curves(f"time,{header}\n" + rows("{t}" + ",{m}" * 5))
    assert [(c.band, c.kind, codes(c)) for c in found] == [(band, "mag", []) for band in bands]


@pytest.mark.parametrize(
    "content",
    [
        "target_name,time,mag\n" + rows("RZ Cas,{t},{m}") + rows("U Cep,{t},{m}"),
        "# Star: RZ Cas\n" + PLAIN + "# Star: U Cep\n" + PLAIN,
    ],
    ids=["column", "titles"],
)
def test_stacked_stars_are_never_mixed(content):
    with pytest.raises(Question, match="2 stars"):
        curves(content)
    assert len(one(content, star="U Cep")) == 60


@pytest.mark.parametrize("header", ["HJD Bmag", "HJD flux", "MJD Vmag"])
def test_a_second_table_with_other_headings_is_refused(header):
    with pytest.raises(ReadError, match="line 62 begins another table"):
        curves("HJD Vmag\n" + rows("{t} {m}") + f"{header}\n" + rows("{t} {f}"))


@pytest.mark.parametrize(("heading", "yes", "no"), [("upper_limit", "True", "False"), ("is_limit", "1", "0")])
def test_a_column_that_marks_limits_drops_them(heading, yes, no):
    curve = one(f"time,mag,{heading}\n2455041.5,13,{yes}\n" + rows("{t},{m}," + no))
    assert curve.dropped == {"upper or lower limit": 1}


@pytest.mark.parametrize(("unit", "number"), [("", 1800), ("(min)", 30), ("[ms]", 1.8e6), ("[d]", 1 / 48)])
def test_an_exposure_is_read_in_its_unit(unit, number):
    assert one(f"time,mag,exptime {unit}\n" + rows("{t},{m}," + str(number))).exposure == pytest.approx(1 / 48)


@pytest.mark.parametrize(("unit", "number"), [("%", 1), ("ppm", 10000)])
def test_a_relative_error_comes_in_the_unit_of_the_flux(unit, number):
    assert one(f"time,flux,error ({unit})\n" + rows("{t},{f}," + str(number))).error == pytest.approx(FLUX / 100)
