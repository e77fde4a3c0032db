"""Synthetic binaries as other instruments than the corpus's would see them, each with its usual faults."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator
from survey import Star

from lightcurves import LightCurve, roche
from lightcurves.curve import FloatArray
from lightcurves.populations import draw


def _unbroken(days: float, minutes: float, downlink: float) -> Callable[[Generator], FloatArray]:
    time = np.arange(0, days, minutes / 1440)
    return lambda _: time[time % downlink < downlink - 1]


def _two_sectors(rng: Generator) -> FloatArray:
    sector = _unbroken(27, 30, 13.7)(rng)
    return np.concatenate([sector, sector + 27.4 * rng.integers(1, 27)])


def _nights(rng: Generator) -> FloatArray:
    nights = rng.choice(120, 40, replace=False)
    return np.sort(np.concatenate([night + np.arange(rng.uniform(0, 0.1), 0.3, 0.006) for night in nights]))


def _survey(rng: Generator) -> FloatArray:
    return np.sort(365 * rng.integers(0, 5, 600) + rng.integers(0, 220, 600) + rng.uniform(-0.12, 0.12, 600))


def _scanning(rng: Generator) -> FloatArray:
    visits = rng.uniform(0, 1200, 45)
    return np.sort(np.concatenate([visits, visits + 0.08, visits[:20] + 0.25]))


# Name: (times, noise, the drift of the zero point, the longest orbit)
INSTRUMENTS = {
    "space, 90 d": (_unbroken(90, 29.424, 31), 3e-4, 0.01, 28),
    "space, 27 d": (_unbroken(27, 10, 13.7), 1e-3, 0.004, 8),
    "space, 2 sectors": (_two_sectors, 1e-3, 0.004, 8),
    "ground, 40 nights": (_nights, 0.012, 0.006, 4),
    "ground, 600 points": (_survey, 0.015, 0.004, 30),
    "scanning, 110 points": (_scanning, 0.006, 0.0, 5),
}


def simulated(instrument: str, count: int, seed: int) -> Iterator[Star]:
    """Half of the stars also have a spot that comes and goes, and a quarter pulsate."""
    times, noise, drift, longest = INSTRUMENTS[instrument]
    rng, phase = np.random.default_rng(seed), np.linspace(0, 1, 500, endpoint=False)
    while count:
        morphology = str(rng.choice(["C", "SD", "D"], p=[0.2, 0.2, 0.6]))
        system, period = draw(rng, morphology)
        if period > longest:
            continue
        shape = roche.light_curve(system, phase, wavelength=650.0, tiles=600)
        depth = float(np.ptp(shape))
        if depth < max(10 * noise, 0.02):
            continue
        time = times(rng)
        flux = np.interp(time / period + rng.random(), phase, shape, period=1)
        knots = np.arange(0, time[-1] + 8, 8)
        slow, spot = (np.interp(time, knots, rng.normal(size=len(knots))) for _ in range(2))
        spot *= (rng.random() < 0.5) * min(0.01, depth / 10) * np.sin(2 * np.pi * time / period * rng.normal(1, 0.02))
        pulse = (rng.random() < 0.25) * min(0.01, depth / 10) * np.sin(2 * np.pi * time * rng.uniform(1, 20))
        flux *= 1 + drift * slow + spot + pulse + noise * rng.standard_t(6, len(time))
        count -= 1
        yield Star(instrument, morphology, period, LightCurve(time, flux, kind="flux"))
