"""What a run freezes: which stars train, which judge, and how much each weighs."""

from collections import Counter

import pytest

from classifier.snapshots import freeze
from submissions import snapshot
from submissions.models import Star, Submission
from submissions.review.merging import merge
from submissions.withdrawal import withdraw
from tests.curated import curate, packed_fold

pytestmark = pytest.mark.django_db


def curves(learnt=()):
    return snapshot.curated_curves(list(learnt), lambda: None)


def uses(star, learnt=()):
    return [str(entry.use) for entry, _ in curves(learnt) if entry.star == str(star.uid)]


def checksum():
    with freeze(curves()) as frozen:
        return frozen.sha256


def test_of_the_held_out_stars_only_real_modelled_binaries_with_a_position_judge():
    assert uses(curate(split="test", bands=2)) == ["judge", "judge"]
    assert uses(curate(split="test", evidence="catalogue")) == ["compare"]
    assert uses(curate(split="test", synthetic=True)) == ["none"]
    assert uses(curate(split="test", ra=None, dec=None)) == ["train"]


@pytest.mark.parametrize("direction", [1, -1])
def test_a_merge_cannot_leak_a_training_star_into_the_test_set(admin, direction):
    source, target = [curate(split="train"), curate(split="test")][::direction]
    merge(source, into=target, by=admin)
    assert uses(target) == ["train", "train"]
    for star in (source, target):
        assert uses(curate(split="test", ra=star.ra, dec=star.dec)) == ["train"]


def test_withdrawing_the_training_half_of_a_merged_star_does_not_make_it_a_judge(admin):
    learnt, held_out = curate(split="train"), curate(split="test")
    submission = learnt.cover
    merge(learnt, into=held_out, by=admin)
    withdraw(submission, by=admin)
    assert uses(held_out) == ["train"]


@pytest.mark.parametrize(
    ("arcseconds", "period", "use"), [(25, 1.0, "train"), (25, 2.001, "train"), (25, 1.3, "judge"), (35, 1.0, "judge")]
)
def test_a_star_that_is_learnt_under_another_name_never_judges(arcseconds, period, use):
    curate(split="train", ra=10, dec=20)
    assert uses(curate(split="test", ra=10, dec=20 + arcseconds / 3600, period=period)) == [use]
    only_the_model_knows = curate(split="test", ra=50, dec=-20 + arcseconds / 3600, period=period)
    assert uses(only_the_model_knows, learnt=[(50, -20, 1.0)]) == [use]
    assert uses(only_the_model_knows) == [use]


def test_a_curve_that_is_on_both_sides_never_judges():
    curate(split="train", folds=[packed_fold("C", 0)])
    assert uses(curate(split="test", folds=[packed_fold("C", 0)])) == ["none"]


def test_a_withdrawn_submission_leaves_training(contributor):
    curate()
    before, star = checksum(), curate(by=contributor)
    assert checksum() != before
    withdraw(star.cover, by=contributor)
    assert checksum() == before


def test_nothing_that_is_unaccepted_or_disputed_is_frozen():
    for status in ("processing", "needs_input", "failed", "in_review", "rejected"):
        Submission.objects.filter(star=curate()).update(status=status)
    Star.objects.filter(pk=curate().pk).update(morphology="disputed")
    assert not list(curves())


def test_many_bands_weigh_as_one_star_and_one_contributor_as_all_others(contributor, stranger, curator, monkeypatch):
    monkeypatch.setattr(snapshot, "ALLOWANCE", 2)
    owners = {str(curate(by=by).uid): by for by in [contributor] * 12 + [stranger] * 2}
    owners[str(curate(by=curator, bands=4).uid)] = curator
    weights = Counter()
    for entry, _ in curves():
        weights[owners[entry.star]] += entry.weight
    assert weights == pytest.approx({contributor: 3, stranger: 2, curator: 1})
