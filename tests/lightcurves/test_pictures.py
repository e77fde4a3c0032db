import contextlib
import struct
import zlib
from io import BytesIO

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw
from scipy.ndimage import distance_transform_edt

from lightcurves import ReadError
from lightcurves.folding import fold_phases
from lightcurves.pictures import read_picture
from lightcurves.rendering import png, render
from tests.lightcurves.figures import STYLES, figure

PHASE = np.random.default_rng(0).random(350)
SMOOTH = np.linspace(0, 1, 1500, endpoint=False)


def algol(phase):
    dips = (depth * np.exp(-((((phase - at + 0.5) % 1 - 0.5) / 0.045) ** 2)) for at, depth in ((0, 0.5), (0.5, 0.15)))
    return 1 - sum(dips)


def w_uma(phase):
    return 1 - 0.4 * np.abs(np.cos(2 * np.pi * phase)) ** 2.6


def observed(shape):
    return fold_phases(PHASE, shape(PHASE) + np.random.default_rng(1).normal(0, 0.01, len(PHASE)))


def distance(image, fold):
    """In pixels of 256: how far nearly all the ink of each lies from the other's, at the most."""
    one = image < 128
    return min(
        max(np.quantile(distance_transform_edt(~a)[b], 0.97) for a, b in ((one, other), (other, one)))
        for other in (render(each) < 128 for each in (fold, fold.swapped())[: 1 + fold.minima_alike])
    )


def saved(image, kind="PNG", **options):
    image.save(file := BytesIO(), kind, **options)
    return file.getvalue()


@pytest.fixture(scope="module")
def plain():
    return Image.open(BytesIO(figure(observed(algol), size=(4, 3)))).convert("RGB")


@pytest.mark.parametrize("style", STYLES)
def test_a_figure_is_traced_to_the_image_of_its_data(style):
    fold, (first, last) = observed(algol), STYLES[style].get("span", (0, 1))
    picture = read_picture(figure(fold, **STYLES[style]), "figure")
    assert picture.cycles == pytest.approx(last - first, abs=0.04)
    assert distance(picture.image, fold) < 16  # A magnitude scale alone moves the secondary by 12.
    assert not picture.doubts
    assert [notice.code for notice in picture.warnings] == ["picture_inverted"] * (style == "upside down")


@pytest.mark.parametrize("cycles", [1, 1.25, 2])
@pytest.mark.parametrize("fold", [observed(w_uma), fold_phases(SMOOTH, w_uma(SMOOTH))], ids=["points", "model"])
def test_equal_minima_are_one_orbit_and_not_two(fold, cycles):
    picture = read_picture(figure(fold, span=(-0.25, cycles - 0.25)), "figure")
    assert picture.cycles == pytest.approx(cycles, abs=0.04)


def test_the_constant_light_of_a_precise_curve_is_no_grid_line():
    fold = fold_phases(SMOOTH, 1 - 0.3 * (np.abs(SMOOTH - 0.2) < 0.01) - 0.2 * (np.abs(SMOOTH - 0.7) < 0.01))
    assert distance(read_picture(figure(fold, marks={"ms": 2}, grid="-", ticks=True), "figure").image, fold) < 8


def test_an_image_of_our_own_stays_as_it_is():
    image = render(observed(algol))
    assert np.array_equal(read_picture(png(image), "own.png").image, image)


def test_a_picture_reads_alike_however_it_was_saved(plain):
    grey, turned = plain.convert("L"), Image.Exif()
    turned[0x0112] = 6
    white_on_nothing = Image.new("RGBA", plain.size, "white")
    white_on_nothing.putalpha(grey.point(lambda value: 255 - value))
    files = {
        "palette": saved(plain.quantize(64)),
        "16 bits": saved(Image.fromarray(np.asarray(grey).astype(np.uint16) * 257)),
        "CMYK": saved(plain.convert("CMYK"), "JPEG"),
        "turned": saved(plain.rotate(90, expand=True), "JPEG", exif=turned, progressive=True),
        "transparent": saved(white_on_nothing),
        "large": saved(plain.resize((2400, 1800)), "JPEG"),
    }
    distances = {name: distance(read_picture(data, name).image, observed(algol)) for name, data in files.items()}
    assert max(distances.values()) < 12, distances


@pytest.mark.parametrize(
    "shape",
    [np.ones_like, lambda x: 1 + 0.2 * np.sin(2 * np.pi * x), lambda x: 1 - 0.5 * x, lambda x: w_uma(3 * x + x**2)],
    ids=["noise", "one wave", "sawtooth", "many dips"],
)
def test_a_curve_that_is_no_binarys_is_doubted(shape):
    assert read_picture(figure(observed(shape)), "figure").doubts


def letter():
    pen = ImageDraw.Draw(page := Image.new("L", (500, 400), "white"))
    for line in range(18):
        pen.text(
            (20, 15 + 21 * line), "Dear colleague, the light curve will follow as soon as it is reduced."[line % 5 :]
        )
    return page


def test_a_picture_without_a_curve_is_refused_or_doubted():
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 256, (300, 300, 3), np.uint8))
    for image in (Image.new("L", (256, 256), "white"), Image.new("RGB", (400, 300)), noise):
        with pytest.raises(ReadError, match=r"^x\.png: .*Send a plot of brightness against phase"):
            read_picture(saved(image), "x.png")
    with contextlib.suppress(ReadError):
        assert read_picture(saved(letter()), "x.png").doubts


@pytest.mark.parametrize("side", [7000, 12_000, 100_000])
def test_a_bomb_is_refused_from_its_header(side):
    data = saved(Image.new("L", (64, 64)))
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    with pytest.raises(ReadError, match="more pixels than the limit"):
        read_picture(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:], "bomb.png")


def test_a_cut_file_is_called_damaged(plain):
    for data in (saved(plain), saved(plain, "JPEG")):
        with pytest.raises(ReadError, match="damaged or incomplete"):
            read_picture(data[: len(data) // 2], "cut")


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.tuples(st.integers(48, 200), st.integers(48, 200)),
    st.lists(
        st.tuples(
            st.lists(st.tuples(st.integers(0, 200), st.integers(0, 200)), min_size=2, max_size=12),
            st.sampled_from(["black", "red", "#ddd", "blue"]),
            st.integers(1, 30),
        ),
        max_size=5,
    ),
)
def test_any_drawing_gives_an_image_or_a_message(size, strokes):
    pen = ImageDraw.Draw(image := Image.new("RGB", size, "white"))
    for stroke in strokes:
        pen.line(*stroke)
    with contextlib.suppress(ReadError):
        assert read_picture(saved(image), "drawing").image.shape == (256, 256)


def test_a_zoom_on_one_eclipse_is_doubted():
    zoomed = observed(lambda x: 1 - 0.5 * np.clip(1 - np.abs((x + 0.5) % 1 - 0.5) / 0.22, 0, 1))
    assert "one eclipse alone" in read_picture(figure(zoomed), "figure").doubts[0].message
