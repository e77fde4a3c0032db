"""A plot of a light curve as it was read."""

import numpy as np
from matplotlib import pyplot
from matplotlib.axes import Axes

from lightcurves.curve import LightCurve

MOST_ERROR_BARS = 2000  # more would only hide the points
MOST_LEGEND_ENTRIES = 12


def plot(curve: LightCurve, ax: Axes | None = None) -> Axes:
    """Each segment in a colour of its own, and bright upwards."""
    if ax is None:
        _, ax = pyplot.subplots(figsize=(9, 3.5), layout="constrained")
    few = len(curve) <= MOST_ERROR_BARS
    names = [curve.band or ""] if curve.segment is None else np.unique(curve.segment).tolist()
    for name in names:
        rows = slice(None) if curve.segment is None else curve.segment == name
        errors = curve.error[rows] if few and curve.error is not None else None
        label = name.replace("$", r"\$") or None
        ax.errorbar(curve.time[rows], curve.value[rows], errors, fmt=".", ms=4 if few else 1, lw=0.5, label=label)
    zero = f" − {curve.time_offset:.10g}" if curve.time_offset else ""
    ax.set_xlabel("Phase" if curve.axis == "phase" else f"{curve.time_system or 'Time'}{zero} (days)")
    ax.set_ylabel("Magnitude" if curve.kind == "mag" else "Flux")
    ax.yaxis.set_inverted(curve.kind == "mag")
    if any(names) and len(names) <= MOST_LEGEND_ENTRIES:
        ax.legend()
    return ax
