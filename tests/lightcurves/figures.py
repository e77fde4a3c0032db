"""Folded curves drawn as papers draw them. The reader of pictures was developed on these styles."""

from io import BytesIO

import matplotlib.style
import numpy as np
from matplotlib.figure import Figure

STYLES = {
    "plain": {},
    "bare": {"size": (2.56, 2.56), "span": (0.25, 1.25), "bare": True, "marks": {"color": "k", "ms": 3}},
    "two cycles": {"span": (0, 2), "mag": True, "marks": {"color": "k", "ms": 4}, "label": True},
    "error bars": {"span": (-0.25, 1.25), "mag": True, "bars": {"capsize": 2}, "marks": {"marker": "o", "ms": 4}},
    "grey bars": {"span": (-0.5, 0.5), "bars": {"ecolor": "0.7"}, "marks": {"color": "k"}, "grid": "--", "label": True},
    "model": {"span": (-0.1, 1.1), "model": "r", "residuals": 0, "marks": {"color": "k"}, "ticks": True, "label": True},
    "dark": {"sheet": "dark_background", "grid": "-", "label": True, "span": (-0.5, 1)},
    "ggplot": {"sheet": "ggplot", "model": "k", "residuals": 0.2, "label": True, "mag": True},
    "circles": {"marks": {"marker": "o", "mfc": "none", "color": "k"}, "ticks": True, "span": (-0.2, 1.2), "dpi": 200},
    "jpeg": {"format": "jpeg", "dpi": 80, "grid": ":", "marks": {"color": "g", "marker": "+"}, "label": True},
    "faint": {"marks": {"color": "k", "alpha": 0.3}, "grid": "-", "size": (10, 3.5), "span": (-1, 1)},
    "bands": {"bands": ("b", "g", "r"), "mag": True, "label": True, "span": (-0.25, 1)},
    "upside down": {"mag": True, "upwards": True, "sheet": "seaborn-v0_8-whitegrid"},
}


def figure(fold, *, sheet="default", size=(6.4, 4.4), dpi=100, format="png", **style):
    """The bytes of a picture."""
    with matplotlib.style.context(sheet):
        page = Figure(size, dpi=dpi)
        if style.get("residuals") is None:
            axes, below = page.subplots(), None
        else:
            spacing = {"hspace": style["residuals"], "height_ratios": (3, 1)}
            axes, below = page.subplots(2, sharex=True, gridspec_kw=spacing)
        _plot(axes, below, fold, style)
        _dress(axes, style)
        page.savefig(file := BytesIO(), format=format, dpi=dpi)
    return file.getvalue()


def _plot(axes, below, fold, style):
    first, last = style.get("span", (0, 1))
    values = 11 - 2.5 * np.log10(fold.flux.clip(0.01)) if style.get("mag") else fold.flux
    phase, values = np.concatenate([fold.phase + turn for turn in range(-1, 3)]), np.tile(values, 4)
    smooth = np.convolve(values, np.ones(7) / 7, "same")
    shown = (phase >= first) & (phase <= last)
    phase, values, smooth = phase[shown], values[shown], smooth[shown]
    marks = {"marker": ".", "ls": "none", "label": "V observations"} | style.get("marks", {})
    for place, colour in enumerate(style.get("bands", ())):
        axes.plot(phase, values + 0.35 * place * np.ptp(values), **marks | {"color": colour, "label": "BVR"[place]})
    if "bars" in style:
        sizes = np.random.default_rng(0).uniform(0.8, 1.6, len(phase)) * max(fold.quality.scatter, 0.01)
        axes.errorbar(phase, values, sizes, **marks | style["bars"])
    elif "bands" not in style:
        axes.plot(phase, values, **marks)
    if "model" in style:
        axes.plot(phase, smooth, color=style["model"], label="Model")
    if below:
        below.plot(phase, values - smooth, **marks)
        below.axhline(0, color="k", lw=0.8)
        below.set(xlabel="Phase", ylabel="O-C")


def _dress(axes, style):
    if style.get("bare"):
        axes.set_axis_off()
        axes.set_position((0, 0, 1, 1))
        return
    axes.set(xlabel="Phase", ylabel="V (mag)" if style.get("mag") else "Normalised flux", title="A binary, P = 1.234 d")
    if style.get("mag") and not style.get("upwards"):
        axes.invert_yaxis()
    if "grid" in style:
        axes.grid(ls=style["grid"])
    if style.get("ticks"):
        axes.minorticks_on()
        axes.tick_params(which="both", direction="in", top=True, right=True)
        axes.set_xlim(style.get("span", (0, 1)))
    if style.get("label"):
        axes.legend()
        axes.text(0.2, 0.06, "V1234 Cyg", transform=axes.transAxes)
