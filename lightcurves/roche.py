"""Light curves of binaries whose stars are Roche equipotentials (Kopal 1959; Wilson & Devinney 1971).

Lengths are in units of the semi-major axis. Each star is described in a frame of its own: itself at the origin with
unit mass, its companion of mass `q` at (1, 0, 0), and the orbit's pole along z. Stars rotate synchronously and shine
as black bodies. In an eccentric orbit they keep the shape and heating that they have at the mean separation, which
suits well-detached systems only.
"""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
from numba import njit

from lightcurves.curve import FloatArray

SECOND_RADIATION_CONSTANT = 1.438777e7  # nm K
RADIATIVE_ABOVE = 7200.0  # K


@dataclass(frozen=True, slots=True)
class Spot:
    colatitude: float  # degrees from the pole
    longitude: float  # degrees from the direction of the companion
    radius: float  # degrees
    contrast: float  # its temperature over that of the surface about it


@dataclass(frozen=True, slots=True)
class Star:
    temperature: float  # K, the mean over the surface before heating
    filling: float = 1.0  # its polar radius over that of its Roche lobe; unused in contact
    spots: tuple[Spot, ...] = ()
    limb_darkening: float | None = None  # the linear coefficient; by default that of a grey atmosphere
    albedo: float | None = None  # by default 1 for a radiative envelope and 0.5 for a convective one


@dataclass(frozen=True, slots=True)
class System:
    """A binary whose `primary` lies behind its companion at phase 0."""

    primary: Star
    secondary: Star
    mass_ratio: float  # secondary over primary
    inclination: float  # degrees
    fillout: float | None = None  # (Ω_in − Ω) / (Ω_in − Ω_out) of a common envelope; None where there is none
    eccentricity: float = 0.0
    periastron: float = 90.0  # degrees; at 90 it is passed at phase 0
    third_light: float = 0.0  # share of the total at maximum

    @property
    def morphology(self) -> str:
        if self.fillout is not None:
            return "C"
        return "SD" if max(self.primary.filling, self.secondary.filling) >= 1 else "D"

    @property
    def polar_radii(self) -> tuple[float, float]:
        """Of the two stars; in contact, of the lobes that they overfill."""
        q = self.mass_ratio
        return self.primary.filling * lobe_radius(q), self.secondary.filling * lobe_radius(1 / q)


@njit(cache=True, fastmath=True, inline="always")
def potential(x: float, y: float, z: float, q: float) -> float:
    """Kopal's Ω."""
    off_axis = y * y + z * z
    companion = 1 / math.sqrt((x - 1) ** 2 + off_axis) - x
    return 1 / math.sqrt(x * x + off_axis) + q * companion + (1 + q) * (x * x + y * y) / 2


@njit(cache=True, fastmath=True, inline="always")
def _gravity(x: float, y: float, z: float, q: float) -> tuple[float, float, float]:
    """Minus the gradient of Ω: it points out of the star."""
    near, far = x * x + y * y + z * z, (x - 1) ** 2 + y * y + z * z
    own, other = 1 / (near * math.sqrt(near)), q / (far * math.sqrt(far))
    return own * x + other * (x - 1) + q - (1 + q) * x, (own + other - 1 - q) * y, (own + other) * z


@njit(cache=True)
def lagrange_point(q: float, low: float = 0.0, high: float = 1.0) -> float:
    """Where gravity vanishes on the x axis between `low` and `high`: by default, the inner point."""
    for _ in range(45):
        middle = (low + high) / 2
        low, high = (middle, high) if _gravity(middle, 0.0, 0.0, q)[0] > 0 else (low, middle)
    return (low + high) / 2


def critical_potentials(q: float) -> tuple[float, float]:
    """Ω of the Roche lobes, and of the envelope that reaches the outer Lagrange point behind the lighter star."""
    outer = lagrange_point(q, 1.0, 3.0) if q <= 1 else lagrange_point(q, -2.0, 0.0)
    return potential(lagrange_point(q), 0.0, 0.0, q), potential(outer, 0.0, 0.0, q)


def _polar_radius(omega: float, q: float) -> float:
    radius = 1 / omega
    for _ in range(20):
        radius = 1 / (omega - q / math.hypot(1, radius))
    return radius


def lobe_radius(q: float) -> float:
    """The polar radius of the Roche lobe of a star whose companion has `q` times its mass."""
    return _polar_radius(critical_potentials(q)[0], q)


@cache
def _directions(count: int, crowding: float) -> FloatArray:
    """Rows of a unit vector and its solid angle: a Fibonacci lattice, denser at the nose if `crowding` > 1."""
    edges = 1 - 2 * np.linspace(0, 1, count + 1) ** crowding
    x, turn = (edges[1:] + edges[:-1]) / 2, np.arange(count) * np.pi * (3 - np.sqrt(5))
    across = np.sqrt(1 - x * x)
    return np.column_stack([x, across * np.cos(turn), across * np.sin(turn), -2 * np.pi * np.diff(edges)])


@njit(cache=True, fastmath=True)
def _tile(directions: FloatArray, omega: float, q: float, pole: float, neck: float) -> FloatArray:
    """Rows of position (3), normal (3), area and gravity. A direction that leaves through the neck has no tile."""
    tiles, count = np.empty((len(directions), 8)), 0
    for index in range(len(directions)):
        a, b, c = directions[index, 0], directions[index, 1], directions[index, 2]
        if a > 0.5 and potential(neck, neck * b / a, neck * c / a, q) > omega:
            continue
        radius = pole  # No radius is shorter, and from inside Newton's steps never overshoot.
        for _ in range(30):
            gx, gy, gz = _gravity(radius * a, radius * b, radius * c, q)
            step = (potential(radius * a, radius * b, radius * c, q) - omega) / (gx * a + gy * b + gz * c)
            radius += step
            if abs(step) < 1e-6 * pole:
                break
        g = math.sqrt(gx * gx + gy * gy + gz * gz)
        slant = max((gx * a + gy * b + gz * c) / g, 0.2)
        area = directions[index, 3] * radius**2 / slant
        for column, value in enumerate((radius * a, radius * b, radius * c, gx / g, gy / g, gz / g, area, g)):
            tiles[count, column] = value
        count += 1
    return tiles[:count]


@dataclass(frozen=True, slots=True)
class Surface:
    """One star's equipotential, in tiles."""

    tiles: FloatArray
    q: float
    omega: float
    pole: float
    neck: float  # x of the inner Lagrange point

    @classmethod
    def of(cls, q: float, *, filling: float = 1.0, fillout: float | None = None, tiles: int = 500) -> Surface:
        inner, outer = critical_potentials(q)
        if fillout is None:
            pole = min(filling, 1.0) * _polar_radius(inner, q)
            omega = max(potential(0.0, 0.0, pole, q), inner)
        else:
            omega = inner - fillout * (inner - outer)
            pole = _polar_radius(omega, q)
        neck = lagrange_point(q)
        directions = _directions(tiles, 1.0 if fillout is None else 1.7)  # A neck is seen at a slant from the centre.
        return cls(_tile(directions, omega, q, pole, neck), q, omega, pole, neck)

    @property
    def area(self) -> float:
        return float(self.tiles[:, 6].sum())

    @property
    def radius(self) -> float:
        """Of the sphere with the same volume."""
        volume = np.einsum("ij,ij,i", self.tiles[:, :3], self.tiles[:, 3:6], self.tiles[:, 6]) / 3
        return float(np.cbrt(volume * 3 / (4 * np.pi)))


def _planck(temperature: FloatArray | float, wavelength: float) -> FloatArray:
    return np.asarray(1 / np.expm1(SECOND_RADIATION_CONSTANT / (wavelength * temperature)))


def _limb_darkening(star: Star, wavelength: float) -> float:
    """In Eddington's grey atmosphere the limb shows optical depth 0 and the centre 1."""
    if star.limb_darkening is not None:
        return star.limb_darkening
    return float(1 - _planck(0.841 * star.temperature, wavelength) / _planck(1.057 * star.temperature, wavelength))


def _temperatures(star: Star, surface: Surface, companion: Star, companion_area: float) -> FloatArray:
    """Gravity darkening (von Zeipel 1924; Lucy 1967), spots, and heating by the companion."""
    position, normal = surface.tiles[:, :3], surface.tiles[:, 3:6]
    area, gravity = surface.tiles[:, 6], surface.tiles[:, 7]
    radiative = star.temperature > RADIATIVE_ABOVE
    emitted = gravity ** (1.0 if radiative else 0.32)
    emitted *= star.temperature**4 * area.sum() / (emitted @ area)
    for spot in star.spots:
        down, around = math.radians(spot.colatitude), math.radians(spot.longitude)
        centre = np.array([math.sin(down) * math.cos(around), math.sin(down) * math.sin(around), math.cos(down)])
        emitted[normal @ centre > math.cos(math.radians(spot.radius))] *= spot.contrast**4
    towards = np.array([1.0, 0.0, 0.0]) - position
    distance = np.linalg.norm(towards, axis=1)
    height = np.einsum("ij,ij->i", towards, normal) / distance
    size = np.minimum(math.sqrt(companion_area / (4 * np.pi)) / distance, 1)
    # The companion is a disc, so it sets gradually.
    lit = np.where(height > size, height, np.maximum(height + size, 0) ** 2 / (4 * size))
    albedo = star.albedo if star.albedo is not None else 1.0 if radiative else 0.5
    return np.asarray((emitted + albedo * companion.temperature**4 * size**2 * lit) ** 0.25)


@njit(cache=True, fastmath=True)
def _uncovered(
    x: float, y: float, z: float, sight: FloatArray, tile: FloatArray, q: float, omega: float, pole: float, neck: float
) -> float:
    """The share of a tile at (x, y, z), in its companion's frame, that shows past the companion's limb.

    A line of sight is blocked if Ω along it rises above that of the companion's surface, on its side of the neck.
    """
    a, b, c = -sight[0], -sight[1], sight[2]
    start, step = max((neck - x) / a, 0.0), 0.3 * pole
    middle = max(-(x * a + y * b + z * c), start + step)
    before = potential(x + (middle - step) * a, y + (middle - step) * b, z + (middle - step) * c, q)
    at = potential(x + middle * a, y + middle * b, z + middle * c, q)
    after = potential(x + (middle + step) * a, y + (middle + step) * b, z + (middle + step) * c, q)
    shift = (after - before) / (2 * max(2 * at - before - after, 1e-9))
    peak = max(middle + step * min(max(shift, -2.0), 2.0), start)
    x, y, z = x + peak * a, y + peak * b, z + peak * c
    gx, gy, gz = _gravity(x, y, z, q)
    g, radius = math.sqrt(gx * gx + gy * gy + gz * gz), math.sqrt(x * x + y * y + z * z)
    if radius > 1.7 * pole:  # Far from the stars, rotation makes Ω rise again.
        return 1.0
    rise = (omega - potential(x, y, z, q)) / g
    clearance = rise / max(1 + rise / radius, 0.1)  # exact where Ω falls as 1/r
    tilt = (gz * tile[5] - gx * tile[3] - gy * tile[4]) / g
    width = math.sqrt(tile[6] * max(1 - tilt * tilt, 0.01))
    return min(max(0.5 + clearance / width, 0.0), 1.0)


@njit(cache=True, fastmath=True)
def _shine(
    tiles: FloatArray,
    power: FloatArray,
    darkening: float,
    sights: FloatArray,
    separations: FloatArray,
    companion: tuple[float, float, float, float],
    reach: float,
) -> FloatArray:
    """One star's flux along each line of sight. `reach` is the companion's longest radius."""
    q, omega, pole, neck = companion
    flux, margin = np.zeros(len(sights)), math.sqrt(tiles[:, 6].max()) / 2
    inside, outside = max(pole - margin, 0.0) ** 2, (reach + margin) ** 2
    for moment in range(len(sights)):
        a, b, c = sights[moment, 0], sights[moment, 1], sights[moment, 2]
        total = 0.0
        for index in range(len(tiles)):
            mu = tiles[index, 3] * a + tiles[index, 4] * b + tiles[index, 5] * c
            if mu <= 0:
                continue
            light = power[index] * mu * (1 - darkening + darkening * mu)
            if a > 0.01:
                x, y, z = separations[moment] - tiles[index, 0], -tiles[index, 1], tiles[index, 2]
                miss = x * x + y * y + z * z - (x * a + y * b - z * c) ** 2
                if miss < inside:
                    continue
                if miss < outside:
                    light *= _uncovered(x, y, z, sights[moment], tiles[index], q, omega, pole, neck)
            total += light
        flux[moment] = total
    return flux


def orbit(system: System, phase: FloatArray) -> tuple[FloatArray, FloatArray]:
    """The angle turned since conjunction (radians) and the separation, by Kepler's equation."""
    e, conjunction = system.eccentricity, math.radians(90 - system.periastron)
    stretch = math.sqrt((1 + e) / (1 - e))
    start = 2 * math.atan2(math.sin(conjunction / 2), stretch * math.cos(conjunction / 2))
    mean = 2 * np.pi * phase + start - e * math.sin(start)
    anomaly = mean + e * np.sin(mean)
    for _ in range(8 if e else 0):
        anomaly -= (anomaly - e * np.sin(anomaly) - mean) / (1 - e * np.cos(anomaly))
    return 2 * np.arctan2(stretch * np.sin(anomaly / 2), np.cos(anomaly / 2)) - conjunction, 1 - e * np.cos(anomaly)


def light_curve(system: System, phase: FloatArray, *, wavelength: float = 550.0, tiles: int = 500) -> FloatArray:
    """The flux at `wavelength` (nm) at each phase, over the greatest of them.

    With the default number of tiles, a contact binary's is good to about 1%: its neck is coarsely covered.
    """
    stars = system.primary, system.secondary
    surfaces = [
        Surface.of(q, filling=star.filling, fillout=system.fillout, tiles=tiles)
        for star, q in zip(stars, (system.mass_ratio, 1 / system.mass_ratio), strict=True)
    ]
    angle, separation = orbit(system, phase)
    tilt = math.radians(system.inclination)
    flux = np.zeros(len(phase))
    for own, side in enumerate((math.sin(tilt), -math.sin(tilt))):
        surface, other = surfaces[own], surfaces[1 - own]
        darkening = _limb_darkening(stars[own], wavelength)
        temperature = _temperatures(stars[own], surface, stars[1 - own], other.area)
        power = _planck(temperature, wavelength) * surface.tiles[:, 6] / (1 - darkening / 3)
        sights = np.column_stack([side * np.cos(angle), -side * np.sin(angle), np.full(len(phase), math.cos(tilt))])
        reach = float(np.linalg.norm(other.tiles[:, :3], axis=1).max())
        shape = other.q, other.omega, other.pole, other.neck
        flux += _shine(surface.tiles, power, darkening, sights, separation, shape, reach)
    return np.asarray(system.third_light + (1 - system.third_light) * flux / flux.max())
