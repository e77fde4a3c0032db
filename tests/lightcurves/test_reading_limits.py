"""Files past the limits, hostile files and random damage all end in a reading error."""

import gzip
import io
import zipfile

import numpy as np
import pytest
from astropy.table import Table
from hypothesis import given, settings
from hypothesis import strategies as st

from lightcurves import ReadError, limits, read
from lightcurves.readers import archives
from lightcurves.storage import pack, unpack
from tests.lightcurves.files import FLUX, MAG, PLAIN, TIME, as_fits, as_text, as_votable, as_workbook, curves, rows

COLUMNS = {"time": TIME[:12], "mag": MAG[:12], "flux": FLUX[:12], "band": ["V", "B"] * 6, "quality": np.arange(12)}
VOTABLE = as_votable(COLUMNS)
FITS = as_fits(COLUMNS, TELESCOP="TESS", BJDREFI=2457000)
SEEDS = [
    PLAIN[:300].encode(),
    rows("{t} {f} 10")[:300].encode(),
    ("date;time;star;mag\n" + rows("2020-01-02;01:{i:02d};A;{m}")[:300]).encode(),
    *(as_text(Table(COLUMNS), f"ascii.{name}").encode() for name in ("ecsv", "ipac", "mrt")),
    VOTABLE,
    as_votable(COLUMNS, tabledata_format="binary2"),
    FITS,
    gzip.compress(PLAIN.encode(), mtime=0),
]
WORDS = "time phase date mjd hjd mag flux error weight band star quarter V B oid ra dec exptime quality cadenceno uJy"
CELLS = '0 1 -1 0.5 12.1 12,3 2455000.5 55000.1 99.99 1e308 -1e308 1e-320 nan inf <3 " # x 2020-01-02 1/2/2020 03:04'


def test_the_limits_are_at_least_two_million_points_and_200_mb():
    assert limits.MAX_POINTS >= 2_000_000
    assert limits.MAX_BYTES >= 200 * 2**20


def test_a_huge_file_is_refused_without_being_read(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(2**36)
    with pytest.raises(ReadError, match="larger than the limit"):
        read(tmp_path / "huge.csv")


def test_the_limit_holds_after_decompression(monkeypatch):
    table = [["time", "mag"], *zip(TIME, MAG, strict=True)]
    for module in (limits, archives):
        monkeypatch.setattr(module, "MAX_BYTES", 10_000)
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("star.csv", PLAIN * 20)
    for bomb in (gzip.compress(PLAIN.encode() * 20), out.getvalue(), as_workbook(A=table)):
        assert len(bomb) < 10_000
        with pytest.raises(ReadError, match="larger than the limit"):
            curves(bomb)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"1 2\n" * (limits.MAX_POINTS + 10_000), "more rows than the limit"),
        (b"1 " * 2**21, "line of over a million"),
        ((b"1 " * 6000 + b"\n") * 3, "columns are past the limit"),
        ("time,mag,band\n" + "".join(f"{i}.5,12,b{i}\n" for i in range(99)), "limit of 64 bands"),
        (FITS.replace(b"NAXIS2  =                   12", b"NAXIS2  =         900000000000"), "more rows"),
        (FITS.replace(b"NAXIS   =                    0", b"NAXIS   =         900000000000"), "damaged header"),
        (FITS[:5900], "cut short"),
        (VOTABLE.replace(b"<TABLE", b'<TABLE nrows="900000000000"', 1), "more rows"),
        (VOTABLE.replace(b'name="mag"', b'name="mag" arraysize="90000000"'), "more data than the limit"),
        (VOTABLE.replace(b"<VOTABLE", b'<!DOCTYPE V [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><VOTABLE'), "entities"),
    ],
    ids=range(10),
)
def test_oversized_and_hostile_tables_are_refused(content, cause):
    with pytest.raises(ReadError, match=cause):
        curves(content)


def test_a_votable_cannot_make_us_open_another_file(tmp_path):
    other = tmp_path / "other"
    other.write_text('<!ENTITY a "broken')
    link = f'<BINARY><STREAM href="{other.as_uri()}"/></BINARY><TABLEDATA>'
    with pytest.raises(ReadError, match="only links"):
        curves(VOTABLE.replace(b"<TABLEDATA>", link.encode()))
    old_style = VOTABLE.replace(b"<VOTABLE", f'<!DOCTYPE VOTABLE SYSTEM "{other.as_uri()}"><VOTABLE'.encode())
    assert len(curves(old_style)) == 2


def test_a_workbook_with_xml_entities_is_refused():
    out = io.BytesIO()
    book = as_workbook(A=[["time", "mag"], [1.5, 12], [2.5, 13]])
    with zipfile.ZipFile(io.BytesIO(book)) as source, zipfile.ZipFile(out, "w") as copy:
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(b"<worksheet ", b'<!DOCTYPE w [<!ENTITY a "b">]><worksheet '))
    assert len(curves(book)) == 1
    with pytest.raises(ReadError, match="workbook is damaged"):
        curves(out.getvalue())


def gives_curves_or_a_reading_error(content, **options):
    try:
        found = curves(content, **options)
    except ReadError as error:
        assert str(error).startswith("star.txt")  # noqa: PT017
        return
    assert found
    for curve in found:
        assert len(curve) == len(curve.value) == len(unpack(pack(curve))) > 0
        assert np.isfinite([curve.time, curve.value, curve.flux()[0]]).all()
        assert (np.diff(curve.time) >= 0).all()
        assert curve.error is None or (curve.error > 0).all()


@st.composite
def damaged(draw):
    content = bytearray(draw(st.sampled_from(SEEDS)))
    for _ in range(draw(st.integers(1, 4))):
        patch = draw(st.binary(max_size=3) | st.sampled_from([*CELLS.split(), *",;|\t\n\r "]).map(str.encode))
        start = draw(st.integers(0, len(content)))
        content[start : start + draw(st.sampled_from([len(patch), 0, 9, 9000]))] = patch
    return bytes(content)


@st.composite
def jumbled(draw):
    separator, width = draw(st.sampled_from(",; \t")), draw(st.integers(2, 5))
    pools = [draw(st.lists(st.sampled_from([*CELLS.split(), ""]), min_size=1, max_size=4)) for _ in range(width)]
    lines = [[pool[i % len(pool)] for pool in pools] for i in range(draw(st.integers(1, 25)))]
    header = draw(st.lists(st.sampled_from(WORDS.split()), min_size=width, max_size=width) | st.just([]))
    return "\n".join(separator.join(cells) for cells in [header, *lines])


OPTIONS = st.fixed_dictionaries(
    {},
    optional={name: st.sampled_from("123") for name in ("time", "value", "error", "band_column")}
    | {"kind": st.sampled_from(["mag", "flux"]), "axis": st.sampled_from(["time", "phase"])}
    | {"time_system": st.sampled_from(["MJD", "seconds", "years", "day-first"])},
)


@settings(derandomize=True, deadline=None, max_examples=600, database=None)
@given(st.binary(max_size=200) | damaged() | jumbled(), st.just({}) | OPTIONS)
def test_any_bytes_give_light_curves_or_a_reading_error(content, options):
    gives_curves_or_a_reading_error(content, **options)
