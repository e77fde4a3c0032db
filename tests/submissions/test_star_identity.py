import numpy as np
import pytest
from astropy.coordinates import SkyCoord

from classifier.models import SeenStar
from submissions.models import Star, Submission
from submissions.sky import cone
from submissions.stars import identify, name_key

pytestmark = pytest.mark.django_db

ARCSECOND = 1 / 3600


def star_of(**claim):
    submission = Submission.objects.create(name_key=name_key(claim.get("name", "")), **claim)
    submission.star = identify(submission, submission.period)
    submission.save()
    return Star.objects.get(pk=submission.star.pk)


@pytest.mark.parametrize(
    ("other", "same"),
    [
        ({"ra": 359.999, "dec": 0, "period": 0.4001}, True),
        ({"ra": 0.001, "dec": 25 * ARCSECOND, "period": 0.2}, True),
        ({"ra": 0.001, "dec": 35 * ARCSECOND, "period": 0.4}, False),
        ({"ra": 0.001, "dec": 0, "period": 0.55}, False),
        ({"name": "v0523  CAS", "period": 0.4}, True),
        ({"name": "V523 Cas", "period": 3.1}, False),
        ({"name": "V523 Cas", "ra": 90, "dec": 0, "period": 0.4}, False),
    ],
)
def test_a_known_star_is_recognised_by_place_or_name_and_period(other, same):
    assert (star_of(name="V523 Cas", ra=0.001, dec=0, period=0.4) == star_of(**other)) is same


def test_designations_that_differ_in_sign_stay_apart():
    assert name_key("ASAS 055231-4521.7") != name_key("ASAS 055231+4521.7")


def test_some_stars_are_held_out_but_none_without_a_position():
    assert 15 < sum(star_of(ra=n, dec=n / 2, period=1).split == "test" for n in range(100)) < 45
    assert {star_of(name=f"star {n}", split="test").split for n in range(5)} == {"train"}


def test_a_star_that_the_shipped_model_learnt_never_judges():
    SeenStar.objects.create(ra=10, dec=10, period=0.5)
    assert star_of(ra=10, dec=10.002, period=1, split="test").split == "train"


def test_an_entry_between_a_training_and_a_test_star_moves_the_test_star():
    held_out = star_of(ra=10, dec=0, period=1, split="test")
    star_of(ra=10, dec=50 * ARCSECOND, period=1, split="train")
    assert Star.objects.get(pk=held_out.pk).split == "test"
    star_of(ra=10, dec=25 * ARCSECOND, period=1)
    assert Star.objects.get(pk=held_out.pk).split == "train"


def test_cones_agree_with_astropy_at_the_poles_and_across_ra_zero():
    rng = np.random.default_rng(0)
    ra, dec = rng.uniform(0, 360, 600), rng.uniform(-90, 90, 600)
    Star.objects.bulk_create(Star(name=n, ra=ra[n], dec=dec[n]) for n in range(600))
    for centre in [(0, 0, 20), (359, -40, 25), (120, 90, 8), (10, -85, 9), (200, 70, 19), (5, 5, 180)]:
        inside = SkyCoord(ra, dec, unit="deg").separation(SkyCoord(*centre[:2], unit="deg")).deg <= centre[2]
        assert inside.any()
        assert {int(star.name) for star in cone(Star.objects.all(), *centre)} == set(np.flatnonzero(inside))
