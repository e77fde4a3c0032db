"""Matplotlib's charts, as SVG that takes its colours from the page."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from io import StringIO
from typing import Any

import matplotlib.style
from markupsafe import Markup
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

# Each is drawn in a colour of its own, which then gives way to the style sheet's variable.
COLOURS = {
    name: f"#0000{place:02x}"
    for place, name in enumerate(("text", "muted", "line", "series-0", "series-1", "series-2", "series-3"), 1)
}
STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "",
    "font.size": 9,
    "legend.frameon": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "text.color": COLOURS["text"],
    **dict.fromkeys(("axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color"), COLOURS["muted"]),
    "grid.color": COLOURS["line"],
}


@contextmanager
def _axes(width: float, height: float) -> Iterator[Any]:
    with matplotlib.style.context(["default", STYLE]):
        yield Figure((width, height), layout="constrained").subplots()


def _svg(axes: Any, label: str) -> Markup:
    axes.figure.savefig(text := StringIO(), format="svg", transparent=True)
    svg = re.sub(r"<metadata>.*?</metadata>|<style.*?</style>", "", text.getvalue().partition("<svg")[2], flags=re.S)
    svg = re.sub(r' (?:width|height)="[\d.]+pt"| xmlns(?::\w+)?="[^"]*"|(?<=<g) id="[\w.]+"', "", svg)
    for name, colour in COLOURS.items():
        svg = svg.replace(colour, f"var(--{name})")
    return Markup('<svg class="chart" role="img" aria-label="{}"').format(label) + Markup(svg)


def learning(history: Mapping[str, Sequence[float]]) -> list[Markup]:
    """A chart of the accuracy and one of the loss, as far as they were recorded."""
    charts = []
    for quantity in (name for name in ("accuracy", "loss") if history.get(name)):
        unit = next((name for name in ("step", "epoch") if name in history), None)
        along = history[unit] if unit else range(1, len(history[quantity]) + 1)
        with _axes(4.6, 2.7) as axes:
            for key, label, colour in (
                (quantity, "training", "series-0"),
                (f"val_{quantity}", "validation", "series-1"),
            ):
                if key in history:
                    axes.plot(along, history[key], ".-", color=COLOURS[colour], label=label, ms=4)
            axes.set(xlabel=(unit or "epoch").capitalize(), ylabel=quantity.capitalize())
            axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
            axes.legend()
            charts.append(_svg(axes, f"The {quantity} in the course of training"))
    return charts


def reliability(bins: Sequence[Mapping[str, Any]]) -> Markup:
    with _axes(4.6, 3.4) as axes:
        axes.plot([0.3, 1], [0.3, 1], "--", color=COLOURS["muted"], lw=1)
        for each in bins:
            at, right = each["confidence"], each["right"]
            axes.plot([at, at], [right["low"], right["high"]], color=COLOURS["series-0"], alpha=0.45, lw=3)
            axes.plot(at, right["value"], "o", color=COLOURS["series-0"], clip_on=False)
            axes.text(at, 1.04, f"{right['of']:,}", ha="center", color=COLOURS["muted"], size=8)
        axes.set(xlabel="Probability given to the answer", ylabel="Share of right answers")
        axes.set(xlim=(0.3, 1.02), ylim=(0, 1.02))
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(PercentFormatter(1))
        return _svg(axes, "Reliability diagram: the share of right answers against their probability")


def grid(runs: Sequence[Mapping[str, Any]]) -> Markup:
    """A row for each stack of filters and a colour for each learning rate. `runs` has the best first."""
    stacks = list(dict.fromkeys(run["filters"] for run in runs))
    with _axes(9, 1.2 + 0.22 * len(stacks)) as axes:
        for place, rate in enumerate(sorted({run["learning_rate"] for run in runs}, reverse=True)):
            style = {"color": COLOURS[f"series-{place % 4}"], "marker": "osD^v"[place % 5], "ls": "none"}
            axes.plot([], [], label=f"learning rate {rate:g}", **style)
            for run in (run for run in runs if run["learning_rate"] == rate):
                fill = "none" if run["dropped"] else "full"
                axes.plot(run["val_accuracy"], stacks.index(run["filters"]), fillstyle=fill, **style)
        axes.set_yticks(range(len(stacks)), stacks)
        axes.set(xlabel="Validation accuracy at the best epoch", ylabel="Filters", ylim=(len(stacks) - 0.4, -0.6))
        axes.figure.legend(loc="outside upper center", ncols=4)
        return _svg(axes, "The validation accuracy of each run")
