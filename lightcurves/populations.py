"""Random binaries of each morphology, with roughly the masses, radii, temperatures and periods of real ones."""

import math
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from lightcurves.roche import RADIATIVE_ABOVE, Spot, Star, System, lobe_radius

MAIN_SEQUENCE = np.log(  # mass and radius in solar units, temperature in K
    [
        (0.2, 0.23, 3200),
        (0.5, 0.47, 3750),
        (0.8, 0.75, 5000),
        (1.0, 0.95, 5750),
        (1.5, 1.45, 7100),
        (2.0, 1.70, 9000),
        (4.0, 2.50, 14500),
        (10.0, 4.20, 25000),
        (30.0, 8.00, 38000),
    ]
).T
MOST_DETACHED_FILLING = 0.96  # Beyond this no light curve tells a star from one that fills its lobe.
NEAR_CONTACT_FILLING = 0.85


def near_contact(system: System) -> bool:
    """Both stars nearly fill their lobes, or they touch without having evened out their temperatures."""
    if system.fillout is None:
        return min(system.primary.filling, system.secondary.filling) > NEAR_CONTACT_FILLING
    return system.secondary.temperature / system.primary.temperature < 0.85


def _around(rng: Generator, median: float, spread: float, low: float, high: float) -> float:
    """A log-normal draw within limits."""
    while not low <= (value := median * math.exp(rng.normal(0, spread))) <= high:
        pass
    return value


def _dwarf(mass: float, age: float) -> tuple[float, float]:
    """Radius and temperature when the share `age` of the main-sequence life has passed."""
    radius, temperature = (math.exp(np.interp(math.log(mass), MAIN_SEQUENCE[0], row)) for row in MAIN_SEQUENCE[1:])
    swelling = 1 + min(max(mass - 0.6, 0.05), 1.2) * age**2
    return radius * swelling, temperature * swelling**-0.2


def _separation(mass: float, period: float) -> float:
    """Kepler's third law, in solar units and days."""
    return 4.208 * math.cbrt(mass * period**2)


def _star(rng: Generator, temperature: float, filling: float, *, activity: float) -> Star:
    """`activity` is the chance that a cool star has large spots."""
    spotted = rng.random() < (activity if temperature < RADIATIVE_ABOVE else activity / 5)
    spots = tuple(
        Spot(rng.uniform(25, 110), rng.uniform(0, 360), rng.uniform(8, 15 + 18 * activity), rng.uniform(0.75, 1.08))
        for _ in range(rng.integers(1, 3) if spotted else 0)
    )
    albedo = rng.uniform(0.7, 1.0) if temperature > RADIATIVE_ABOVE else rng.uniform(0.3, 0.8)
    return Star(temperature, filling, spots, albedo=albedo)


def _contact(rng: Generator) -> tuple[System, float]:
    if rng.random() < 0.13:  # early types
        period, q = _around(rng, 1.1, 0.55, 0.5, 6), rng.uniform(0.25, 1)
        temperature = 7000 + 9000 * min(period, 3) * rng.uniform(0.2, 1.1)
    else:  # W UMa stars, on their period-colour relation
        period, q = 0.18 + _around(rng, 0.2, 0.6, 0.015, 1.1), _around(rng, 0.33, 0.6, 0.07, 1)
        temperature = np.interp(period, (0.2, 0.3, 0.45, 0.8), (4200, 5500, 6400, 7000)) * rng.normal(1, 0.05)
    fillout, ratio = min(0.01 + rng.beta(1.1, 2.8), 0.95), rng.normal(1, 0.04)
    if rng.random() < (0.25 if period > 0.4 else 0.08):  # in poor thermal contact
        fillout, ratio = rng.uniform(0.02, 0.35), rng.uniform(0.68, 0.93)
    stars = _star(rng, temperature, 1, activity=0.5), _star(rng, temperature * ratio, 1, activity=0.2)
    return System(*stars, q, 90, fillout), period


def _semi_detached(rng: Generator) -> tuple[System, float] | None:
    kind = rng.choice(["algol", "hot", "short", "reversed"], p=[0.66, 0.14, 0.15, 0.05])
    if kind == "algol":  # A cool subgiant has given most of its mass to a dwarf.
        period = _around(rng, 2.6, 0.8, 0.6, 60)
        mass, q = _around(rng, 2.0 * period**0.15, 0.3, 1.1, 7), _around(rng, 0.32 * period**-0.25, 0.4, 0.06, 0.8)
        donor = 5000 * period**-0.07 * (mass / 2.2) ** 0.25 * rng.normal(1, 0.08)
    elif kind == "hot":
        period = _around(rng, 2.5, 0.6, 0.9, 20)
        mass, q = _around(rng, 7, 0.45, 3, 25), rng.uniform(0.2, 0.75)
        donor = _dwarf(mass, 0.5)[1] * rng.uniform(0.4, 0.88)
    else:
        period = _around(rng, 0.65, 0.3, 0.35, 1.3)
        mass, q = _around(rng, 2 * period**0.6, 0.15, 0.8, 3), rng.uniform(0.2, 0.7)
        donor = _dwarf(mass, 0.5)[1] * rng.uniform(0.55, 0.8)
    radius, temperature = _dwarf(mass, rng.uniform(0, 0.95))
    radius *= max(period / 6, 1) ** rng.uniform(0, 0.8)  # Gainers in wide orbits are swollen, or wear a disc.
    fillings = radius / _separation(mass * (1 + q), period) / lobe_radius(q), 1.0
    if kind == "reversed":  # The heavier star is the one that fills its lobe.
        fillings = 1.0, rng.uniform(0.7, 0.98)
    if min(fillings) > 0.98 or donor > 0.9 * temperature:
        return None
    stars = _star(rng, temperature, fillings[0], activity=0.3), _star(rng, donor, fillings[1], activity=0.3)
    return System(*stars, q, 90), period


def _detached(rng: Generator) -> tuple[System, float] | None:
    kind = rng.choice(["dwarfs", "subgiant", "giants"], p=[0.82, 0.09, 0.09])
    q = rng.uniform(0.8, 1) if kind != "dwarfs" or rng.random() < 0.5 else rng.uniform(0.12, 0.9)
    if kind == "dwarfs":
        mass, age = _around(rng, 1.5 if rng.random() < 0.75 else 5, 0.5, 0.3, 30), rng.uniform(0, 1.15)
        period = _around(rng, 2.0 * mass**0.2 if rng.random() < 0.88 else 18, 0.95, 0.25, 200)
        pair = _dwarf(mass, age), _dwarf(mass * q, age * q**2.5)
    elif kind == "subgiant":  # RS CVn stars
        mass, period = rng.uniform(1.1, 2), _around(rng, 6, 0.6, 1.9, 40)
        pair = (rng.uniform(2.4, 4) * (period / 4) ** 0.35, rng.normal(4900, 200)), _dwarf(mass * q, 0.8)
    else:
        mass, period = rng.uniform(1.3, 5), _around(rng, 100, 0.9, 15, 900)
        size = _separation(mass * (1 + q), period) * rng.uniform(0.06, 0.28)
        hot_dwarf = size * rng.uniform(0.12, 0.3), rng.uniform(6500, 12000)
        giant = size * rng.uniform(0.3, 1), _around(rng, 5100, 0.12, 4200, 8000)
        pair = (size, rng.normal(4600, 350)), hot_dwarf if rng.random() < 0.3 else giant
    separation = _separation(mass * (1 + q), period)
    radii = [radius * rng.normal(1, 0.04) / separation for radius, _ in pair]
    fillings = radii[0] / lobe_radius(q), radii[1] / lobe_radius(1 / q)
    if max(fillings) > MOST_DETACHED_FILLING:
        return None
    activity = 0.9 if kind == "subgiant" else 0.4 if period < 4 and mass < 1.3 else 0.1
    first, second = (
        _star(rng, temperature * rng.normal(1, 0.02), filling, activity=activity)
        for (_, temperature), filling in zip(pair, fillings, strict=True)
    )
    # Tides soon make the orbits of large stars circular.
    eccentric = rng.random() < np.interp(max(radii), (0.05, 0.15, 0.26), (0.75, 0.25, 0))
    eccentricity = rng.beta(1, 2) * min(0.7, 0.8 - 2.6 * max(radii)) if eccentric else 0.0
    return System(first, second, q, 90, eccentricity=eccentricity, periastron=rng.uniform(0, 360)), period


def draw(rng: Generator, morphology: str, *, eclipsing: bool = True) -> tuple[System, float]:
    """A system and its period in days, seen from a random one of the directions in which it eclipses, or does not."""
    population = {"C": _contact, "SD": _semi_detached, "D": _detached}[morphology]
    while (drawn := population(rng)) is None:
        pass
    system, period = drawn
    grazing = sum(system.polar_radii)  # the cosine of the inclination at which eclipses begin
    cosine = rng.uniform(0, 0.85 * grazing) if eclipsing else rng.uniform(min(1.25 * grazing, 0.95), 0.98)
    third_light = rng.uniform(0, 0.55) if rng.random() < 0.25 else 0.0
    return replace(system, inclination=math.degrees(math.acos(cosine)), third_light=third_light), period
