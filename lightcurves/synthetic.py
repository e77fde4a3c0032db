"""Synthetic light curves whose classes are true by construction, observed as surveys and satellites observe."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.random import Generator

from lightcurves.curve import FloatArray, LightCurve

if TYPE_CHECKING:
    from lightcurves.roche import System

BANDS = {"B": 440.0, "V": 550.0, "R": 650.0, "I": 800.0}  # nm
IMPOSTORS = ("pulsator", "rotator", "ellipsoidal", "transit", "noise")
START = 2459000.5
SATELLITE_POINTS = 2000  # and more are one unbroken run

Shape = Callable[[FloatArray], FloatArray]  # flux against cycles since the epoch


@dataclass(frozen=True, slots=True)
class Synthetic:
    curve: LightCurve  # magnitudes against full Julian dates
    period: float  # days
    epoch: float  # a time of the deeper minimum
    morphology: str  # C, SD, D, or OTHER for an impostor
    system: System | None = None  # the true parameters of a binary


def _model(system: System, band: str) -> tuple[FloatArray, FloatArray]:
    """Phases, densest in the eclipses, and the flux at each."""
    from lightcurves import roche

    even = np.linspace(0, 1, 2000, endpoint=False)
    angle, separation = roche.orbit(system, even)
    radii = system.polar_radii
    eclipsed = separation * np.abs(np.sin(angle)) < 1.15 * sum(radii)
    density = np.cumsum(1 + eclipsed * 1.5 / max(eclipsed.mean(), 1e-3))
    phase = np.interp(np.linspace(density[0], density[-1], 110, endpoint=False), density, even)
    tiles = 600 if min(radii) > 0.3 * max(radii) else 1200  # A small star must still cover many tiles.
    return phase, roche.light_curve(system, phase, wavelength=BANDS[band], tiles=tiles)


def _repeating(phase: FloatArray, flux: FloatArray) -> Shape:
    return lambda cycles: np.interp(cycles, phase, flux, period=1)


def _smeared(shape: Shape, exposure: float) -> Shape:
    """As exposures that last `exposure` cycles record it."""
    moments = exposure * np.linspace(-0.4, 0.4, 5)
    return lambda cycles: shape(cycles[:, None] + moments).mean(axis=1)


def _observe(
    rng: Generator, shape: Shape, period: float, band: str, points: int, noise: float, *, flawed: bool
) -> tuple[LightCurve, float]:
    """The curve and its epoch: a satellite's unbroken run if there are many points, else nights over some seasons."""
    if points >= SATELLITE_POINTS:
        time = np.linspace(0, max(27.0, 4.3 * period), points)
    else:
        seasons = max(int(rng.integers(2, 6)), math.ceil(period / 30))
        night = 365 * rng.integers(0, seasons, points) + rng.integers(0, 240, points)
        time = np.sort(night + rng.uniform(-0.17, 0.17, points))
    epoch = period * (round(time.mean() / period) + rng.random())
    cycles = (time - epoch) / period
    flux = shape(cycles)
    # Between the sky's noise, the same at any brightness, and a constant share of the star's light.
    error = noise * flux ** -rng.uniform(0, 1) * np.exp(rng.normal(0, 0.15, points))
    scatter = error * rng.normal(size=points)
    if flawed:
        drift = rng.normal(0, 0.004) * np.linspace(-1, 1, points) ** 2 * min(1, 1 / period)  # a changing period
        flux = shape(cycles + drift)
        scatter *= np.where(rng.random(points) < rng.uniform(0, 0.04), 4, 1)
        scatter += rng.exponential(0.004) * np.sin(2 * np.pi * cycles * _log_uniform(rng, 0.05, 20))  # pulsation, spots
    magnitude = rng.uniform(9, 14) - 2.5 * np.log10(flux) + scatter
    curve = LightCurve(START + time, magnitude, error, band=band, time_offset=0.0, time_system="HJD")
    return curve, START + epoch


def _log_uniform(rng: Generator, low: float, high: float) -> float:
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def binary(
    rng: Generator,
    morphology: str,
    *,
    points: int = 400,
    noise: float | None = None,
    band: str = "V",
    flawed: bool = False,
    exposure: float = 0.0,
    blending: float = 0.0,
) -> Synthetic:
    """An eclipsing binary of Roche geometry.

    `noise` is in magnitudes, and by default small beside the eclipses. A `flawed` curve also has outliers, a period
    that drifts and a second, unrelated variation. `exposure` is in days. With `blending`, that share of the light
    comes from a neighbour in the same aperture.
    """
    from lightcurves.populations import draw

    while True:
        system, period = draw(rng, morphology)
        phase, flux = _model(system, band)
        found = rng.random() < 0.15 + (1 - flux.min()) / 0.4  # Deep ones get found.
        flux = blending + (1 - blending) * flux
        depth = 1 - flux.min()
        if found and depth > (0.05 * (1 - blending) if noise is None else 3 * noise):
            break
    system = replace(system, third_light=blending + (1 - blending) * system.third_light)
    if noise is None:
        noise = min(_log_uniform(rng, 0.005, 0.025), depth / 15)
    shape = _smeared(_repeating(phase, flux), exposure / period) if exposure else _repeating(phase, flux)
    curve, epoch = _observe(rng, shape, period, band, points, noise, flawed=flawed)
    lowest = phase[flux.argmin()]
    if 0.1 < lowest < 0.9:  # The secondary star's eclipse is the deeper.
        epoch += period * (lowest if system.eccentricity else 0.5)
    return Synthetic(curve, period, epoch, morphology, system)


def _impostor_model(rng: Generator, kind: str, band: str) -> tuple[FloatArray, FloatArray, float]:
    phase = np.linspace(0, 1, 1000, endpoint=False)
    turn = 2 * np.pi * phase
    if kind == "pulsator":  # a quick rise and a slow decline
        skewed, skew = turn, rng.uniform(0.1, 0.95)
        for _ in range(12):
            skewed = turn + skew * np.sin(skewed)
        amplitude = _log_uniform(rng, 0.02, 0.5)
        return phase, 10 ** (0.4 * amplitude * (np.sin(skewed) - 1)), _log_uniform(rng, 0.05, 30)
    if kind == "rotator":
        spots = (
            rng.uniform(0.2, 1) * np.maximum(np.cos(turn - at) + rng.uniform(0.3, 1), 0) for at in (0, rng.normal())
        )
        dimming = sum(spots, np.zeros(len(phase)))
        return phase, 1 - _log_uniform(rng, 0.02, 0.25) * dimming / dimming.max(), _log_uniform(rng, 0.3, 40)
    if kind == "transit":  # a small dark body across a limb-darkened disc
        period, size = _log_uniform(rng, 0.8, 20), rng.uniform(0.03, 0.14)
        across = np.hypot(np.sin(turn) * 4.2 * period ** (2 / 3) * rng.uniform(0.6, 1.1), rng.uniform(0, 0.8))
        covered = np.clip((1 + size - across) / (2 * size), 0, 1) * (np.cos(turn) > 0)
        return phase, 1 - size**2 * covered * (0.5 + 0.75 * np.sqrt(np.maximum(1 - across**2, 0))), period
    if kind == "ellipsoidal":
        from lightcurves.populations import draw

        while True:
            system, period = draw(rng, str(rng.choice(["C", "SD", "D"])), eclipsing=False)
            phase, flux = _model(system, band)
            if np.ptp(flux) > 0.002:
                return phase, flux, period
    return phase, np.ones(len(phase)), _log_uniform(rng, 0.2, 30)


def impostor(
    rng: Generator, kind: str, *, points: int = 400, noise: float | None = None, band: str = "V", flawed: bool = False
) -> Synthetic:
    """A star of one of the kinds in `IMPOSTORS`, none of which is an eclipsing binary."""
    phase, flux, period = _impostor_model(rng, kind, band)
    if noise is None:
        noise = float(np.ptp(flux)) * _log_uniform(rng, 0.02, 0.3) or _log_uniform(rng, 0.002, 0.15)
    shape = _repeating(phase - phase[flux.argmin()], flux)
    curve, epoch = _observe(rng, shape, period, band, points, noise, flawed=flawed)
    return Synthetic(curve, period, epoch, "OTHER")
