"""Manifests, and the way from one to analysed stars."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lightcurves import LightCurveError, ReadError
from lightcurves.manifest import parse_morphology, parse_number, parse_position, read_rows, text_cell
from lightcurves.stars import Failure, Star, analyse_manifest
from tests.lightcurves.files import PLAIN, TIME, as_workbook, rows

FUZZ = settings(derandomize=True, deadline=None, max_examples=150, database=None)


@pytest.mark.parametrize(
    "data",
    [
        'file,period,reference,notes\na.csv,1.5,"Müller, 1999",\n'.encode(),
        "My stars\r\n\r\nFile ; Period (days);Reference\r\n;[d];\r\na.csv; 1,5;Müller, 1999\r\n;;\r\n".encode("cp1252"),
        "FILE\tPERIOD\tREFERENCE\tEPOCH\na.csv\t1.5\tMüller, 1999\tNA\n".encode("utf-16"),
        'sep=,\n"file","period","reference",\n"a.csv","1,5","Müller, 1999",\n# the end\n'.encode("utf-8-sig"),
        'file,period_days,reference\na.csv,1.5,"Müller,\u00a01999"\n'.encode(),
        as_workbook(Stars=[["My stars"], ["File", "Period", "Reference"], ["a.csv", 1.5, "Müller, 1999"]]),
    ],
    ids=range(6),
)
def test_a_manifest_reads_alike_however_it_was_saved(data):
    assert [row.cells for row in read_rows(data, "m")] == [
        {"file": "a.csv", "period": "1.5", "reference": "Müller, 1999"}
    ]


@pytest.mark.parametrize("name", ["β Per", "Δm", "µ Sco", "BD−10°1", "±"])
def test_utf_8_is_never_taken_for_a_windows_code_page(name):
    found = read_rows(("file,name,band,filter\n" + f"a,{name},V,1\n" * 50).encode(), "m")
    assert found[0].cells == {"file": "a", "name": name, "band": "V", "filter": "1"}


def test_a_broken_row_costs_only_itself():
    found = read_rows(b'file,period,notes\na,1,"open\nb,0,35,\nc,2,"two\nlines"\nd,3,x,y\ne,4,"V1" Cas\n', "m")
    assert [(row.line, row.cells.get("file")) for row in found] == [(2, None), (3, None), (4, "c"), (6, None), (7, "e")]
    assert "quotation mark is left open" in found[0].fault
    assert "more cells" in found[1].fault


@pytest.mark.parametrize(
    ("data", "cause"), [(b"", "no column"), (b"name\nx", "no column"), (b"file,ra,RA", "two columns")]
)
def test_a_manifest_without_a_sound_header_is_refused(data, cause):
    with pytest.raises(ReadError, match=cause):
        read_rows(data, "m")


@FUZZ
@given(st.text("'=+-@ a1,\"é", min_size=1).map(str.strip).filter(bool))
def test_text_is_no_formula_in_a_spreadsheet_and_comes_back_whole(text):
    out = io.StringIO()
    csv.writer(out).writerows([["file", "notes", "dec"], ["a", text_cell(text), text_cell(-5.5)]])
    assert text_cell(text)[0] not in "=+-@"
    assert read_rows(out.getvalue().encode(), "m")[0].cells == {"file": "a", "notes": text, "dec": "-5.5"}


@FUZZ
@given(st.binary(max_size=60) | st.text('a1,;"\n\r\0 .', max_size=60).map(str.encode))
def test_any_bytes_under_a_header_give_rows_or_a_reading_error(body):
    try:
        found = read_rows(b"file,period\n" + body, "m")
    except ReadError:
        return
    assert all(row.line > 1 and all(row.cells.values()) for row in found)


@pytest.mark.parametrize(
    ("text", "number"),
    [("1,5", 1.5), ("2,450,000.5", 2450000.5), ("2.450.000,5", 2450000.5), ("−1e-3", -0.001), ("１．５", 1.5)],
)
def test_numbers_as_people_write_them(text, number):
    assert parse_number(text) == number


@pytest.mark.parametrize("text", ["", "nan", "1e999", "1_000", "1.2.3", "2 d"])
def test_what_is_no_finite_number_is_refused(text):
    with pytest.raises(LightCurveError, match="not a number"):
        parse_number(text)


@pytest.mark.parametrize(
    ("ra", "dec"),
    [("187.5", "-0,51"), ("12:30:00", "-00:30:36"), ("12h30m", "−0° 30′ 36″"), ("187d30m00s", "-0 30.6")],
)
def test_positions_in_degrees_or_sexagesimal(ra, dec):
    assert parse_position(ra, dec) == pytest.approx((187.5, -0.51))


@pytest.mark.parametrize(("ra", "dec"), [("361", "0"), ("25:00:00", "0"), ("1", "91"), ("1:61:00", "0"), ("nan", "0")])
def test_impossible_positions_are_refused(ra, dec):
    with pytest.raises(LightCurveError):
        parse_position(ra, dec)


def test_a_morphology_is_a_geometry_and_not_a_shape_class():
    assert [parse_morphology(text) for text in ("c", "Semi-Detached", " D ", "other")] == ["C", "SD", "D", "OTHER"]
    with pytest.raises(LightCurveError, match="not a morphology"):
        parse_morphology("EA")


def test_a_manifest_becomes_stars_and_failures(tmp_path):
    (tmp_path / "a.csv").write_text(PLAIN)
    (tmp_path / "b.csv").write_text("time,mag,error\n" + rows("{t},{m},0.01", TIME - 2450000 + 70))
    (tmp_path / "m.csv").write_text(
        "file,submission,period,band,time_system,morphology,ra,dec\n"
        "a.csv,x,0.7,V,,contact,12:00:00,-5\nb.csv,x,,V,HJD-2450000\nlost.csv,x\na.csv,x,,B\n"
        "a.csv,,0\na.csv,,soon\na.csv,,0.7,,,EW\n,,0.7\n"
    )
    lost, star, *failures = analyse_manifest(tmp_path / "m.csv")
    assert isinstance(lost, Failure)
    assert isinstance(star, Star)
    assert (lost.file, star.name, star.morphology, star.ra, star.dec) == ("lost.csv", "x", "C", 180, -5)
    assert [(curve.band, len(curve)) for curve in star.analysis.curves] == [("V", 120), ("B", 60)]
    assert star.files == (("a.csv", "b.csv"), ("a.csv",))
    assert star.analysis.ephemeris.period == pytest.approx(0.7, rel=1e-3)
    for line, (failure, cause) in enumerate(zip(failures, ["period", "soon", "EW", "no file"], strict=True), 6):
        assert str(failure.error).startswith(f"m.csv, line {line}: ")
        assert cause in str(failure.error)


def test_a_fault_of_ours_in_one_file_does_not_stop_the_others(tmp_path, monkeypatch):
    def exhausted(data, name, options):
        raise MemoryError

    monkeypatch.setattr("lightcurves.stars.read_bytes", exhausted)
    (tmp_path / "m.csv").write_text("file\nm.csv\nlost.csv\n")
    ours, lost = analyse_manifest(tmp_path / "m.csv")
    assert "a fault of ours (MemoryError())" in str(ours.error)
    assert "cannot be opened" in str(lost.error)
