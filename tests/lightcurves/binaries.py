"""Synthetic binaries with triangular or round eclipses, whose every measure is known by construction."""

import numpy as np

from lightcurves import LightCurve

EPOCH = 2459000.3


def survey(points=500, seed=0):
    """Four seasons of nights."""
    rng = np.random.default_rng(seed)
    nights = 365 * rng.integers(0, 4, points) + rng.integers(0, 220, points)
    return 2459000 + np.sort(nights + rng.uniform(-0.15, 0.15, points))


def satellite(days=27.0, minutes=30.0):
    return 2459000 + np.arange(0, days, minutes / 1440)


def dip(phase, centre, width):
    offset = np.abs((phase - centre + 0.5) % 1 - 0.5) / (width / 2)
    return np.where(offset < 1, np.cos(np.pi / 2 * offset) ** 2, 0)


def detached(time, period, depths=(0.4, 0.2), width=0.08, secondary=0.5):
    phase = (time - EPOCH) / period
    return 1 - depths[0] * dip(phase, 0, width) - depths[1] * dip(phase, secondary, width)


def contact(time, period, depths=(0.40, 0.39)):
    turn = 2 * np.pi * (time - EPOCH) / period
    return 1 - np.where(np.cos(turn) > 0, *depths) * (0.6 * np.cos(turn) ** 2 + 0.4 * np.cos(turn) ** 8)


def observed(time, flux, noise=0.01, seed=0, **facts):
    scatter = np.random.default_rng(seed + 1000).normal(0, noise, len(time))
    return LightCurve(time, flux + scatter, np.full(len(time), noise), kind="flux", **facts)


def algol(period=2.8673, points=500, seed=0, noise=0.01, **shape):
    time = survey(points, seed)
    return observed(time, detached(time, period, **shape), noise, seed)


def w_uma(period=0.3712, points=500, seed=0, **shape):
    time = survey(points, seed)
    return observed(time, contact(time, period, **shape), seed=seed)


def codes(analysis, index=0):
    return {notice.code for notice in analysis.warnings_of(index)}
