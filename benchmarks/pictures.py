"""Classify real `dev` stars from figures, in styles that the reader was not developed on, and from their data.

Usage: python benchmarks/pictures.py CORPUS [STARS_PER_CLASS [FOLDER]]   (100 by default: about 90 CPU seconds)

With FOLDER, each figure and its tracing are kept there.
"""

import sys
import time
from io import BytesIO
from pathlib import Path

import matplotlib.style
import numpy as np
from labelled import balanced, examples, share, table
from matplotlib.figure import Figure
from PIL import Image, ImageDraw, ImageFilter

from classifier.networks.answers import doubted, ranked
from classifier.networks.folder import SHIPPED
from classifier.networks.model import Model
from lightcurves import ReadError
from lightcurves.pictures import read_picture
from lightcurves.rendering import png


def points(fold, first, last, *, mag=False):
    phase = np.concatenate([fold.phase + turn for turn in range(-1, 3)])
    values = np.tile(12 - 2.5 * np.log10(fold.flux.clip(0.01)) if mag else fold.flux, 4)
    shown = (phase >= first) & (phase <= last)
    return phase[shown], values[shown]


def series(x, y):
    """A Fourier fit, which stands in for a model's curve."""

    def terms(at):
        turns = 2 * np.pi * np.outer(at, np.arange(13))
        return np.hstack([np.cos(turns), np.sin(turns)])

    weights = np.linalg.solve(terms(x).T @ terms(x) + 0.05 * np.eye(26), terms(x).T @ (y - y.mean()))
    return lambda at: terms(at) @ weights + y.mean()


def saved(image, kind="PNG", **options):
    image.save(file := BytesIO(), kind, **options)
    return file.getvalue()


def plotted(sheet, size, dpi, kind="png"):
    def decorator(draw):
        def figure(fold):
            with matplotlib.style.context(["default", sheet]):
                draw(page := Figure(size), fold)
                page.savefig(file := BytesIO(), format=kind, dpi=dpi, bbox_inches="tight")
            return file.getvalue()

        return figure

    return decorator


@plotted("classic", (7, 5), 110)
def journal(page, fold):
    top, bottom = page.subplots(2, sharex=True, gridspec_kw={"height_ratios": (4, 1), "hspace": 0.05})
    x, y = points(fold, -0.3, 0.95, mag=True)
    model, along = series(x, y), np.linspace(-0.3, 0.95, 400)
    top.errorbar(
        x, y, fold.quality.scatter, fmt="s", ms=3, color="navy", mew=0, elinewidth=0.5, capsize=0, label="Data"
    )
    top.plot(along, model(along), color="darkorange", lw=2, label="W-D fit")
    top.set(ylabel="V", ylim=top.get_ylim()[::-1], xlim=(-0.3, 0.95))
    top.legend(loc="lower right", fontsize=10, frameon=False)
    bottom.plot(x, y - model(x), "s", ms=2, color="navy", mew=0)
    bottom.set(xlabel="Orbital phase", ylabel="Res.")


@plotted("fivethirtyeight", (8, 4.5), 90)
def blog(page, fold):
    axes = page.subplots()
    axes.scatter(*points(fold, -0.6, 0.6), s=22, alpha=0.6)
    axes.set(title="Our eclipsing binary", xlabel="phase", ylabel="relative flux")


@plotted("Solarize_Light2", (6, 4), 130, "jpeg")
def by_time(page, fold):
    axes, (x, y) = page.subplots(), points(fold, 0, 1, mag=True)
    page.colorbar(axes.scatter(x, y, c=np.random.default_rng(0).uniform(0, 3000, len(x)), s=9), label="Days")
    axes.set(xlabel="Phase", ylabel="mag", ylim=axes.get_ylim()[::-1])


@plotted(
    {"figure.facecolor": "#0b1530", "axes.facecolor": "#18264d", "xtick.color": "w", "ytick.color": "w"}, (9, 5), 170
)
def slide(page, fold):
    axes = page.subplots()
    axes.plot(*points(fold, 0, 1.5), "^", color="gold", ms=4)
    axes.grid(color="w", alpha=0.25, ls="-.")
    axes.set_title("Folded light curve", color="w", size=20)
    axes.text(0.16, 0.1, "primary eclipse", color="w", transform=axes.transAxes)


@plotted("bmh", (6, 5), 100)
def two_bands(page, fold):
    axes, (x, y) = page.subplots(), points(fold, -0.2, 1.2, mag=True)
    axes.plot(x, y, "kx", ms=3, label="V")
    axes.plot(x, y + 0.7 * np.ptp(y), "k.", ms=4, label="B")
    axes.set(xlabel="Phase", ylabel="Magnitude", ylim=axes.get_ylim()[::-1])
    axes.legend()


@plotted({"axes.spines.top": False, "axes.spines.right": False, "font.family": "serif"}, (4.5, 3), 75)
def small(page, fold):
    axes = page.subplots()
    axes.plot(*points(fold, 0, 2), ".", ms=2, color="firebrick")
    axes.axhline(1, color="0.4", ls="--", lw=0.7)
    axes.set(xlabel="Phase", ylabel="Flux")


def scan(fold):
    """The journal's figure on grey paper, askew and blurred."""
    page = Image.open(BytesIO(journal(fold))).convert("L").rotate(0.4, Image.Resampling.BILINEAR, fillcolor=255)
    pixels = np.asarray(page.filter(ImageFilter.GaussianBlur(0.6))) * 0.85 + 15
    pixels += np.random.default_rng(0).normal(0, 3, pixels.shape)
    return saved(Image.fromarray(pixels.clip(0, 255).astype(np.uint8)), "JPEG", quality=60)


def placed(fold, span, box):
    (x, y), (left, top, right, bottom) = points(fold, *span), box
    down = 0.06 + 0.88 * (y.max() - y) / np.ptp(y)
    return zip(left + (x - span[0]) / np.ptp(span) * (right - left), top + down * (bottom - top), strict=True)


def crosses(pen, places, reach):
    for x, y in places:
        pen.line([x - reach, y, x + reach, y], "darkviolet")
        pen.line([x, y - reach, x, y + reach], "darkviolet")


def terminal(fold):
    """Crosses without anti-aliasing, a dotted grid and a key, in gnuplot's manner."""
    pen = ImageDraw.Draw(image := Image.new("RGB", (640, 480), "white"))
    pen.rectangle((60, 20, 620, 440), outline="black")
    for step in range(1, 6):
        pen.point([(x, 20 + 70 * step) for x in range(60, 620, 4)], "black")
        pen.point([(60 + 93 * step, y) for y in range(20, 440, 4)], "black")
        pen.text((25, 14 + 70 * step), f"{1.1 - step / 10:.1f}", "black")
        pen.text((52 + 93 * step, 446), f"{step / 4 - 0.25:.2f}", "black")
    pen.text((470, 26), "'star.dat' using 1:2", "black")
    crosses(pen, [*placed(fold, (-0.25, 1.25), (60, 20, 620, 440)), (595, 32)], 3)
    return saved(image)


def bare(fold):
    """256 pixels from phase 0.25 to 1.25, as the paper's images are."""
    pen = ImageDraw.Draw(image := Image.new("RGB", (256, 256), "white"))
    crosses(pen, placed(fold, (0.25, 1.25), (4, 4, 252, 252)), 2)
    return saved(image)


def spreadsheet(fold):
    pen = ImageDraw.Draw(image := Image.new("RGB", (760, 450), "white"))
    pen.rectangle((0, 0, 759, 449), outline="#868686")
    for step in range(7):
        pen.line([55, 55 + 58 * step, 650, 55 + 58 * step], "#868686")
        pen.text((18, 48 + 58 * step), f"{1.2 - step / 10:.1f}", "black", font_size=13)
        pen.text((48 + 99 * step, 412), f"{step / 6:.2f}", "black", font_size=13)
    pen.text((310, 14), "Chart Title", "black", font_size=22)
    pen.text((690, 220), "Series1", "black", font_size=13)
    for x, y in [*placed(fold, (0, 1), (55, 55, 650, 403)), (678, 228)]:
        pen.polygon([x - 4, y, x, y - 4, x + 4, y, x, y + 4], "#4f81bd")
    return saved(image)


STYLES = {
    name: globals()[name]
    for name in ["bare", "journal", "blog", "by_time", "slide", "small", "terminal", "spreadsheet", "two_bands", "scan"]
}


def main(corpus, per_class, keep):
    stars = table(corpus, "split == 'dev' and morphology in ['C', 'SD', 'D']").groupby("morphology")
    stars, model = examples(corpus, stars.sample(per_class, random_state=0)), Model.load(SHIPPED)
    styles, answers, seconds = np.resize(list(STYLES), len(stars)), [], 0.0
    for number, (star, style) in enumerate(zip(stars, styles, strict=True)):
        data = STYLES[style](star.fold)
        seconds -= time.thread_time()
        try:
            picture = read_picture(data, style)
        except ReadError:
            picture = None
        seconds += time.thread_time()
        answers.append(picture and doubted(model.predict_pictures([picture.image])[0], picture.doubts))
        if keep:
            (keep / f"{style}-{number}.{Image.open(BytesIO(data)).format.lower()}").write_bytes(data)
            (keep / f"{style}-{number}-traced.png").write_bytes(png(picture.image) if picture else b"")

    labels, known = np.array([star.morphology for star in stars]), model.predict([star.fold for star in stars])
    given, reliable = (
        np.array([a.morphology if a else "" for a in answers]),
        np.array([bool(a and a.reliable) for a in answers]),
    )
    both, alone = np.array([a.morphology for a in known]), np.array([ranked(a.networks["image"])[0] for a in known])
    for name, each in {"data, both networks": both, "data, image network": alone, "picture": given}.items():
        print(f"{name}: against the catalogue's class {balanced(each, labels)}")
        print(f"{name}: same class as from the data by both networks {share(each == both)}")
    print(f"picture: same class as the image network gives the data {share(given == alone)}")
    print(
        f"refused {share(given == '')}; reliable {share(reliable)}; from the data {share([a.reliable for a in known])}"
    )
    print(f"reliable pictures: same as both networks {share((given == both)[reliable])}")
    for style in STYLES:
        own = styles == style
        print(f"{style}: same as the image network {share((given == alone)[own])}; reliable {reliable[own].sum()}")
    print(f"CPU time to trace a picture: {1000 * seconds / len(stars):.0f} ms")


if __name__ == "__main__":
    if not sys.argv[1:]:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 100, Path(sys.argv[3]) if sys.argv[3:] else None)
