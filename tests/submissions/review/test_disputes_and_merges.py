import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from classifier.models import SeenStar
from submissions import splits
from submissions.curation import curated
from submissions.models import Star, Submission
from submissions.review import decide
from submissions.review.disputes import settle
from submissions.review.merging import merge
from submissions.stars import identify
from submissions.withdrawal import withdraw
from tests.conftest import api

ARCSECOND = 1 / 3600


@pytest.fixture
def accepted(waiting, curator):
    def make(*claim, **fields):
        submission = waiting(*claim, **fields)
        decide(submission, by=curator, decision="accept")
        return submission

    return make


def split_of(star):
    return Star.objects.get(pk=star.pk).split


def test_a_disputed_star_stays_out_of_training_until_it_is_settled_with_a_reason(accepted, curator):
    modelled = accepted("SD", evidence="modelled")
    catalogued = accepted("D", evidence="catalogue", star=modelled.star)
    assert not curated().exists()
    assert [star["id"] for star in api(curator).get("/api/v1/disputes/").json()["results"]] == [modelled.star_id]

    address = f"/api/v1/stars/{modelled.star_id}/settle/"
    assert api(curator).post(address, {"morphology": "SD", "reason": " "}).status_code == 400
    assert api(curator).post(address, {"morphology": "SD", "reason": "The solution decides."}).status_code == 201
    assert set(curated().values_list("pk", "morphology", "label", "label_evidence")) == {
        (modelled.pk, "SD", "SD", "modelled"),
        (catalogued.pk, "D", "SD", "inspected"),
    }
    assert "not disputed" in api(curator).post(address, {"morphology": "D", "reason": "No."}).text
    accepted("C", star=modelled.star)
    assert not curated().exists()


def test_a_party_to_a_dispute_settles_it_only_if_every_curator_is_one(waiting, curator, colleague):
    mine = waiting("C", contributor=curator)
    for submission in (mine, waiting("D", star=mine.star)):
        decide(submission, by=colleague, decision="accept")
    with pytest.raises(PermissionDenied):
        settle(mine.star, by=curator, morphology="C", reason="Mine is right.")
    decide(waiting("D", star=mine.star, contributor=colleague), by=curator, decision="accept")
    assert len(settle(mine.star, by=curator, morphology="C", reason="We agree.")) == 3


def test_a_merge_keeps_names_and_history_and_finds_a_conflict(accepted, waiting, curator):
    source, target = accepted("C", name="HD 1", aliases="TIC 5"), accepted("D", name="AB And")
    pending = waiting("C", star=source.star, name="Unpublished")
    address = f"/api/v1/stars/{target.star_id}/merges/"
    assert [star["id"] for star in api(curator).get(f"{address}candidates/?search=tic+05").json()] == [source.star_id]
    assert api(curator).post(address, {"source": source.star_id, "reason": "Same in SIMBAD."}).status_code == 201

    star, gone = Star.objects.get(pk=target.star_id), Star.objects.get(pk=source.star_id)
    assert (star.name, star.morphology) == ("AB And", "disputed")
    assert {alias.name for alias in star.aliases.all()} == {"AB And", "HD 1", "TIC 5"}
    assert {each.pk: each.reviews.count() for each in star.submissions.all()} == {
        source.pk: 1,
        target.pk: 1,
        pending.pk: 0,
    }
    assert (gone.public, gone.merged_into, gone.aliases.count()) == (False, star, 0)
    assert api(curator).get(address).json()["results"][0]["reason"] == "Same in SIMBAD."
    for one, other in [(star, star), (gone, star), (star, gone)]:
        with pytest.raises(ValidationError):
            merge(one, into=other, by=curator)


@pytest.mark.parametrize("survivor", ["train", "test"])
def test_a_merge_cannot_leak_a_training_star_into_the_test_set(accepted, curator, survivor):
    trained, held_out = accepted(split="train", ra=10, dec=10), accepted(split="test", ra=200, dec=-40)
    twin = accepted(split="test", ra=200, dec=-40 + 20 * ARCSECOND, period=2.0)
    bystander = accepted(split="test", ra=200, dec=-41)
    source, target = (held_out, trained) if survivor == "train" else (trained, held_out)
    merge(source.star, into=target.star, by=curator)
    assert list(curated().filter(star__split="test")) == [bystander]
    assert split_of(twin.star) == "train"
    for ra, dec in [(10, 10), (200, -40)]:
        again = identify(Submission.objects.create(name="Another name", ra=ra, dec=dec), 1.0)
        assert again.pk in (target.star_id, twin.star_id)
        assert split_of(again) == "train"


def test_merged_held_out_stars_leave_the_test_set_together(accepted, curator):
    source, target = accepted(split="test", ra=10, dec=10).star, accepted(split="test", ra=200, dec=-40).star
    merge(source, into=target, by=curator)
    assert split_of(target) == "test"
    elsewhere = accepted(split="train", ra=10, dec=10 + 20 * ARCSECOND)
    assert splits.twins(elsewhere.star, Star.objects.filter(pk=source.pk)) == [source]
    assert split_of(target) == "train"


def test_a_held_out_star_that_turns_out_to_lie_on_a_learnt_one_never_judges(accepted):
    SeenStar.objects.create(ra=10, dec=10 + 50 * ARCSECOND, period=1.0)
    star = accepted(split="test", ra=10, dec=10).star
    assert split_of(star) == "test"
    accepted(star=star, evidence="modelled", ra=10, dec=10 + 25 * ARCSECOND)
    assert split_of(star) == "train"


def test_a_training_star_is_still_known_at_a_position_that_was_withdrawn(accepted, contributor):
    placed = accepted(ra=10, dec=10)
    accepted(star=placed.star, ra=None, dec=None)
    withdraw(placed, by=contributor)
    assert Star.objects.get(pk=placed.star_id).ra is None
    assert identify(Submission.objects.create(name="Another name", ra=10, dec=10), 1.0).pk == placed.star_id
