from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from classifier.networks import sampling
from classifier.networks.examples import Example
from lightcurves.folding import unpack_fold
from tests.curated import packed_fold


def stars(count, morphology="C", **fields):
    example = Example("", unpack_fold(packed_fold("C", 0)), morphology, "modelled", **fields)
    return [replace(example, star=f"{morphology} {at}", ra=at / 20, dec=0.0) for at in range(count)]


def test_a_huge_set_is_sampled_evenly_and_a_rare_class_kept_whole(monkeypatch):
    monkeypatch.setattr(sampling, "KEPT_PER_CELL", 100)
    kept, places = sampling.sample(iter(stars(4000) + stars(40, "SD")), seed=0)
    assert Counter(each.morphology for each in kept) == {"C": 100, "SD": 40}
    assert np.mean([each.ra for each in kept if each.morphology == "C"]) == pytest.approx(100, abs=15)
    assert len(places) == 4000


def test_a_huge_batch_does_not_crowd_the_other_stars_out_of_the_sample(monkeypatch):
    monkeypatch.setattr(sampling, "KEPT_PER_CELL", 200)
    kept, _ = sampling.sample(stars(5000, weight=0.01, source="batch") + stars(50), seed=0)
    assert sum(each.source != "batch" for each in kept) == 50
    assert sum(each.weight for each in kept if each.source == "batch") == pytest.approx(50, rel=0.2)


def test_a_star_keeps_its_part_as_others_come_and_go():
    all_stars = stars(200)
    parts = sampling.lasting_parts(all_stars)
    assert (sampling.lasting_parts(all_stars[50:120]) == parts[50:120]).all()
    assert np.bincount(parts).min() > 30


def test_two_stars_of_a_class_are_enough_to_learn_and_to_validate():
    all_stars = stars(60)
    assert all((sampling.lasting_parts(all_stars[at : at + 2]) == 0).sum() == 1 for at in range(59))
