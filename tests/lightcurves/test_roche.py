import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lightcurves.roche import Spot, Star, Surface, System, critical_potentials, light_curve, lobe_radius, orbit

PHASES = np.linspace(0, 1, 80, endpoint=False)
quick = settings(derandomize=True, max_examples=25, deadline=None)


def spheres(radii, temperatures=(6000, 6000), inclination=90, darkening=0.0, albedo=0.0, **others):
    """Stars so small beside their lobes that they are round."""
    pair = zip(radii, temperatures, strict=True)
    stars = [Star(heat, radius / lobe_radius(1), limb_darkening=darkening, albedo=albedo) for radius, heat in pair]
    return System(*stars, 1.0, inclination, **others)


def overlap(first, second, apart):
    """The area that two discs share."""
    if apart <= abs(first - second):
        return math.pi * min(first, second) ** 2
    if apart >= first + second:
        return 0.0
    angles = [math.acos((apart**2 + a**2 - b**2) / (2 * apart * a)) for a, b in ((first, second), (second, first))]
    return sum(
        radius**2 * (angle - math.sin(2 * angle) / 2) for radius, angle in zip((first, second), angles, strict=True)
    )


def test_equal_masses_have_the_known_critical_potentials():
    assert critical_potentials(1.0) == pytest.approx((3.75, 3.206796), abs=1e-5)


@quick
@given(st.floats(-1.2, 1.2))
def test_the_lobes_volume_follows_eggletons_formula(log_q):
    ratio = 10**-log_q  # the star's mass over its companion's
    eggleton = 0.49 * ratio ** (2 / 3) / (0.6 * ratio ** (2 / 3) + math.log(1 + ratio ** (1 / 3)))
    assert Surface.of(10**log_q, tiles=2000).radius == pytest.approx(eggleton, rel=0.011)


@quick
@given(st.floats(0.03, 0.06), st.floats(0.03, 0.06), st.floats(86, 90))
def test_uniform_spheres_lose_the_light_of_the_area_that_they_share(first, second, inclination):
    phase = np.append(np.linspace(-0.025, 0.025, 21), 0.25)
    apart = np.sqrt(1 - (math.sin(math.radians(inclination)) * np.cos(2 * np.pi * phase)) ** 2)
    expected = [1 - overlap(first, second, each) / (math.pi * (first**2 + second**2)) for each in apart]
    found = light_curve(spheres((first, second), inclination=inclination), phase, tiles=2000)
    assert found == pytest.approx(expected, abs=0.003)


def test_a_central_transit_is_deepened_by_limb_darkening():
    size, u = 0.3, 0.6
    hidden = ((1 - u) * size**2 + 2 * u / 3 * (1 - (1 - size**2) ** 1.5)) / (1 - u / 3)
    system = spheres((0.05, 0.05 * size), (6000, 1000), darkening=u)
    assert light_curve(system, np.array([0.0, 0.25]), tiles=4000)[0] == pytest.approx(1 - hidden, abs=0.001)


def test_the_depths_of_the_eclipses_are_as_the_surface_brightnesses():
    flux = light_curve(spheres((0.05, 0.04), (9000, 6000)), np.array([0, 0.25, 0.5]), wavelength=500, tiles=2000)
    planck = [1 / math.expm1(1.438777e7 / (500 * heat)) for heat in (9000, 6000)]
    assert (1 - flux[0]) / (1 - flux[2]) == pytest.approx(planck[0] / planck[1], rel=0.02)


def test_tides_give_the_ellipsoidal_amplitude_of_morris_and_naftilan():
    radius, u, heat, inclination = 0.12, 0.5, 9000, 60
    star = Star(heat, radius / lobe_radius(1), limb_darkening=u, albedo=0)
    flux = light_curve(System(star, Star(500, 0.01), 1.0, inclination), PHASES, tiles=8000)
    x = 1.438777e7 / (550 * heat)
    gravity_darkening = 0.25 * x / -math.expm1(-x)
    expected = (
        0.15 * (15 + u) * (1 + gravity_darkening) / (3 - u) * radius**3 * math.sin(math.radians(inclination)) ** 2
    )
    assert -2 * np.mean(flux * np.cos(4 * np.pi * PHASES)) == pytest.approx(expected, rel=0.03)


def test_a_heated_companion_returns_light_as_a_lambert_sphere():
    # At so long a wavelength a black body's light goes as its temperature, so as a quarter of the heat gained.
    system = spheres((0.05, 0.05), inclination=60, albedo=1.0, temperatures=(6000, 6000))
    system = replace(system, primary=replace(system.primary, albedo=0.0))
    phase = np.array([0.0, 0.5])
    change = light_curve(system, phase, wavelength=1e6, tiles=8000)
    unheated = light_curve(replace(system, secondary=system.primary), phase, wavelength=1e6, tiles=8000)
    lambert = [2 / 3 * (math.sin(a) + (math.pi - a) * math.cos(a)) / math.pi for a in map(math.radians, (150, 30))]
    expected = 0.05**2 * (lambert[1] - lambert[0]) / 4 / 2
    assert np.diff(change - unheated)[0] == pytest.approx(expected, rel=0.1)


def test_twins_in_contact_repeat_every_half_orbit_and_show_no_change_from_above():
    twins = System(Star(6000), Star(6000), 1.0, 85, fillout=0.3)
    flux = light_curve(twins, PHASES)
    assert flux[:40] == pytest.approx(flux[40:], abs=1e-6)
    assert 0.35 < flux.min() < 0.5  # Tides add to an eclipse of nearly half the light.
    assert np.ptp(light_curve(replace(twins, inclination=0), PHASES)) < 1e-9


@pytest.mark.parametrize(("q", "fillout"), [(0.1, 0.5), (0.3, 0.05), (0.8, 0.5), (0.8, 0.9)])
def test_a_contact_curve_hardly_changes_with_finer_tiles(q, fillout):
    system = System(Star(6000), Star(6000), q, 85, fillout)
    assert light_curve(system, PHASES, tiles=600) == pytest.approx(light_curve(system, PHASES, tiles=6000), abs=0.01)


def test_an_eccentric_orbit_moves_the_secondary_eclipse():
    e, phase = 0.3, np.linspace(0.4, 0.9, 500)
    turn = math.pi + 2 * math.atan(e / math.sqrt(1 - e * e))
    system = spheres((0.05, 0.05), eccentricity=e, periastron=0)
    assert phase[light_curve(system, phase).argmin()] == pytest.approx(
        (turn - math.sin(turn)) / (2 * math.pi), abs=0.002
    )
    assert orbit(system, np.zeros(1)) == pytest.approx(np.array([[0], [1 - e * e]]), abs=1e-9)


def test_third_light_dilutes_and_a_spot_lowers_one_maximum():
    system = System(Star(5500), Star(5500), 0.4, 80, fillout=0.2)
    flux = light_curve(system, PHASES)
    assert light_curve(replace(system, third_light=0.3), PHASES) == pytest.approx(0.3 + 0.7 * flux)
    spotted = light_curve(replace(system, primary=Star(5500, spots=(Spot(90, 90, 25, 0.8),))), PHASES)
    assert flux[20] == pytest.approx(flux[60], abs=0.005)
    assert spotted[20] - spotted[60] > 0.03
