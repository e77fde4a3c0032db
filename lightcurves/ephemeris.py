"""When a binary's eclipses happen."""

from dataclasses import dataclass

import numpy as np

from lightcurves.curve import FloatArray


@dataclass(frozen=True, slots=True)
class Ephemeris:
    period: float  # days
    epoch: float  # time of primary minimum, on the curves' own time axis
    period_error: float | None = None  # days, one sigma
    epoch_error: float | None = None  # days, one sigma

    def phase(self, time: FloatArray) -> FloatArray:
        return wrapped((time - self.epoch) / self.period)


def wrapped(cycles: FloatArray) -> FloatArray:
    """Phases from 0 up to, and never at, 1: `% 1` rounds a tiny negative number to 1."""
    phase: FloatArray = cycles - np.floor(cycles)
    phase[phase >= 1] = 0
    return phase


def centred[Phase: (float, FloatArray)](cycles: Phase) -> Phase:
    """The signed distance to the nearest whole cycle, from -0.5 to 0.5."""
    return (cycles + 0.5) % 1 - 0.5
