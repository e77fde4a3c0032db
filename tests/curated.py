"""A curated set of synthetic curves, written straight into the database: the way through review is tested elsewhere."""

from functools import cache

import numpy as np

from classifier.networks.simulations import folded
from lightcurves.folding import pack_fold
from lightcurves.synthetic import binary
from submissions.models import LightCurve, Star, Submission


@cache
def packed_fold(shape, seed):
    rng = np.random.default_rng([seed, 7, len(shape), ord(shape[0])])
    while not (fold := folded(binary(rng, shape, points=300))).quality.usable or fold.quality.primary_depth < 0.2:
        pass
    return pack_fold(fold)


def curate(shape="C", *, label=None, split="train", evidence="modelled", bands=1, by=None, folds=None, **fields):
    """One accepted star, with a place and curves of its own unless they are given."""
    number, label = Star.objects.count(), label or shape
    place = {"ra": number * 0.37 % 360, "dec": 88 - number * 0.013, "period": 1.0}
    star = Star.objects.create(
        name=f"Star {number}", split=split, public=True, morphology=label, evidence=evidence, **place | fields
    )
    star.cover = Submission.objects.create(
        star=star,
        contributor=by,
        status="accepted",
        label=label,
        label_evidence=evidence,
        **{key: getattr(star, key) for key in ("name", "ra", "dec", "period")},
    )
    star.save()
    folds = folds or [packed_fold(shape, 100 * number + band) for band in range(bands)]
    LightCurve.objects.bulk_create(LightCurve(submission=star.cover, index=i, fold=f) for i, f in enumerate(folds))
    return star
