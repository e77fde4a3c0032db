"""A release is a batch for another portal, and nothing is lost on the way."""

import numpy as np
import pytest
from django.core.files.base import ContentFile
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from catalogue.releases.curves import FACTS, ecsv
from lightcurves import LightCurve, ReadOptions, read_bytes
from lightcurves.storage import unpack
from submissions.batches import send_batch
from submissions.models import Batch, Star, Submission
from submissions.review.decisions import decide
from submissions.review.merging import merge
from submissions.unpacking import unpack_waiting
from tests.catalogue.stars import contents, published, read_all, rows_of
from tests.synthetic import synthetic

SOLUTION = {"lobe_filler": "2", "marginal": False, "mass_ratio": 0.31, "mass_ratio_source": "spectroscopic"}
SOLUTION |= {"inclination": 82.5, "fillout": -0.2, "temperature_ratio": 0.7, "third_light": 0.0, "eccentricity": 0.01}
# What the second portal numbers or measures for itself.
LOCAL = ("file", "curve", "submission", "image", "given_period", "period_error", "epoch_error")


def saved(header, *columns):
    return "\n".join([header, *(",".join(map(str, row)) for row in zip(*columns, strict=True))]).encode()


def same_curves(one, other):
    assert [getattr(one, fact) for fact in FACTS] == [getattr(other, fact) for fact in FACTS]
    for array in ("time", "value", "error", "segment"):
        assert np.array_equal(getattr(one, array), getattr(other, array))


def stored_curves():
    curves = [curve for each in Submission.objects.order_by("pk") for curve in each.light_curves.defer(None)]
    return [unpack(bytes(curve.points)) for curve in curves if curve.points]


def to_second_portal(release, by, curator):
    """The first portal's stars are gone, as if this were another database."""
    with release.archive.open("rb") as file:
        data = file.read()
    Submission.objects.all().delete()
    Star.objects.update(merged_into=None)
    Star.objects.all().delete()
    send_batch(ContentFile(data, name="release.zip"), by=by)
    while unpack_waiting():
        pass
    read_all()
    assert [row.error for row in Batch.objects.get().rows.all() if row.error] == []
    for submission in Submission.objects.order_by("pk"):
        decide(submission, by=curator, decision="accept")


def test_a_second_portal_releases_just_what_it_was_given(accepted, admin, curator, contributor):
    contributor.credit_name = "Ada Ulaş"
    contributor.save()
    star = synthetic("SD", 1)
    time, mag, error = star.curve.time, star.curve.value, star.curve.error
    flux = 10 ** (-0.4 * (mag - np.median(mag)))
    quarter = 1 + (time > np.median(time))
    files = {
        "bands.csv": saved("HJD-2450000,mag,error,band", time - 2450000, mag, error, np.resize(["V", "r"], len(time))),
        "few.csv": saved("HJD-2450000,mag,band", time[:3] - 2450000, mag[:3], "BBB"),
    }
    claim = {"evidence": "modelled", "reference": "10.1000/a", "method": "=WD, mode 5", "notes": 'Two\nlines, "so".'}
    accepted("SD", 1, files=files, ra=359.999, dec=-0.5, epoch=star.epoch, aliases="HD 1; -5 12", **claim, **SOLUTION)
    ppm = saved("BTJD,flux (ppm),sector", time - 2457000, (flux - 1) * 1e6, quarter)
    accepted("SD", 1, name="Parts per million", files={"a": ppm}, data_source="TESS", data_licence="public domain")
    phase = saved("phase,flux", (time - star.epoch) / star.period % 1, flux)
    accepted("SD", 1, name="Folded", files={"a": phase}, period=None, synthetic=True, evidence="catalogue")
    accepted("SD", 1, name="Days", files={"a": saved("time,mag", time - time[0], mag)}, label="D")
    # One star under two names, and two stars under one.
    merge(accepted("C", 2, name="Alpha").star, into=accepted("D", 3, name="Beta", morphology="C").star, by=curator)
    held_out = [accepted("C", 4, name="V1", ra=ra, dec=45).star for ra in (100, 200)]
    Star.objects.filter(pk=held_out[0].pk).update(split="test")
    Star.objects.filter(pk=held_out[1].pk).update(split="train")
    first, curves = published(admin), stored_curves()

    to_second_portal(first, admin, curator)

    before, after = rows_of(contents(first)), rows_of(contents(published(admin)))
    assert len(before) == 10
    assert (before[0]["credit"], before[0]["time_offset"], before[-2]["split"]) == ("Ada Ulaş", "2450000.0", "test")
    for one, other in zip(before, after, strict=True):
        assert {k: v for k, v in other.items() if k not in LOCAL} == {k: v for k, v in one.items() if k not in LOCAL}
    for one, other in zip(curves, stored_curves(), strict=True):
        same_curves(one, other)
    assert (Submission.objects.count(), Star.objects.filter(public=True).count()) == (8, 7)


def test_a_picture_goes_round_as_the_same_image(accepted, admin, curator):
    drawn = accepted("D", 1).light_curves.defer(None).get().image
    accepted("D", 2, files={"figure.png": bytes(drawn)})
    first = published(admin)
    to_second_portal(first, admin, curator)
    one, other = contents(first), contents(published(admin))
    assert other.read(rows_of(other)[1]["file"]) == one.read(rows_of(one)[1]["file"])


def test_a_solution_without_a_reference_stays_modelled(accepted, admin, curator):
    page = f"/stars/{accepted(evidence='modelled').star_id}/"
    to_second_portal(published(admin), admin, curator)
    assert Submission.objects.get().label_evidence == "modelled"
    assert Submission.objects.get().reference.endswith(page)


def test_only_an_admins_import_sets_ids_and_credit(accepted, admin, curator, stranger):
    uid = accepted().star.uid
    to_second_portal(published(admin), stranger, curator)
    assert (Submission.objects.get().credited_to, Star.objects.filter(uid=uid).exists()) == ("bob", False)


@pytest.mark.filterwarnings("error")
@settings(derandomize=True, max_examples=40, deadline=None, phases=[Phase.generate])
@given(
    axis=st.sampled_from(["time", "phase"]),
    kind=st.sampled_from(["mag", "flux"]),
    band=st.sampled_from([None, "V", "Sloan r'", "1", "g (differential)", "Hα"]),
    clock=st.sampled_from([(None, None), ("HJD", None), (None, 0.0), ("JD_UTC", 2400000.5), ("BJD_TDB", 2457000.0)]),
    baseline=st.sampled_from([0.0, 1.0, 1e6]),
    exposure=st.sampled_from([None, 0.0204]),
    scale=st.sampled_from([1e-3, 1.0, 15.0, 1e5]),
    errors=st.booleans(),
    segments=st.sampled_from([None, ["1", "2"], ["sector 1 (PDCSAP_FLUX)", "a, b"]]),
)
def test_any_curve_reads_back_exactly(axis, kind, band, clock, baseline, exposure, scale, errors, segments):
    rng = np.random.default_rng(0)
    system, offset = clock if axis == "time" else (None, None)
    start = 2459000 - offset if offset is not None else 0
    scale = min(scale, 15) if kind == "mag" else scale
    curve = LightCurve(
        np.sort(rng.uniform(0, 30 if axis == "time" else 0.9, 30)) + start,
        scale * rng.normal(0 if baseline else 1, 0.1, 30),
        scale * rng.uniform(0.01, 0.02, 30) if errors else None,
        *(axis, kind, band, offset, system),
        segment=segments and np.resize(segments, 30),
        exposure=exposure,
        crowding=exposure and 0.9,
        baseline=baseline if kind == "flux" else 0.0,
    )
    (read,) = read_bytes(ecsv(curve), "1-0.ecsv", ReadOptions(axis=axis, kind=kind, band=band, time_system=system))
    same_curves(read, curve)
