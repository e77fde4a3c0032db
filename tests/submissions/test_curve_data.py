"""The points that are plotted, and the files that are downloaded."""

import io
from datetime import timedelta

import numpy as np
import pytest
from astropy.table import Table
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from lightcurves import read_bytes
from submissions.downloads import FORMS, write_waiting
from submissions.ingest import ingest_waiting
from submissions.intake import reprocess, store, submit
from submissions.models import Download, Stage, Status, Submission
from tests.conftest import api

pytestmark = pytest.mark.django_db
PERIOD, EPOCH = 1.7, 2459010.3


def true_flux(time, width=0.03):
    phase = ((time - EPOCH) / PERIOD + 0.25) % 1 - 0.25
    return 1 - 0.5 * np.exp(-((phase / width) ** 2)) - 0.2 * np.exp(-(((phase - 0.5) / width) ** 2))


@pytest.fixture
def read(contributor):
    """Two quarters, the second of them twice as bright, with one wild point."""

    def make(points=600, width=0.03, axis="time", **claim):
        rng = np.random.default_rng(0)
        time = np.sort(rng.uniform(2459000, 2459060, points))
        quarter = 1 + (time > 2459030)
        flux = (true_flux(time, width) + rng.normal(0, 0.002, points)) * 1000 * quarter
        flux[100] *= 3
        text, x = io.BytesIO(), time if axis == "time" else (time - EPOCH) / PERIOD % 1
        rows = np.column_stack([x, flux, 2.0 * quarter, quarter])
        header = f"{'BJD_TDB' if axis == 'time' else axis},flux,error,quarter"
        np.savetxt(text, rows, "%.6f,%.3f,%.1f,%d", header=header, comments="")
        file = ContentFile(text.getvalue(), name="star.csv")
        submission = submit(Submission(contributor=contributor, period=PERIOD, **claim), [store(file)])
        while ingest_waiting(Stage.INGEST) or ingest_waiting(Stage.INGEST_LARGE):
            pass
        return Submission.objects.get(pk=submission.pk)

    return make


def get(submission, path):
    return api(submission.contributor).get(f"/api/v1/submissions/{submission.pk}/{path}")


def test_plotted_points_have_their_true_phase_and_flux_and_outliers_are_marked(read):
    (curve,) = get(read(), "plots/").json()["curves"]
    time, phase, flux = (np.array(curve[name], float) for name in ("time", "phase", "flux"))
    kept = np.isfinite(phase)
    assert len(time) == 600
    assert not kept[100]
    assert flux[100] == pytest.approx(3 * true_flux(time[100]), rel=0.02)
    assert np.abs((phase - (time - EPOCH) / PERIOD + 0.5) % 1 - 0.5)[kept].max() < 0.003
    assert flux[kept] == pytest.approx(true_flux(time[kept]), abs=0.015)
    assert np.median(curve["flux_error"]) == pytest.approx(0.002, rel=0.02)
    assert curve["segment"] == (time > 2459030).astype(int).tolist()


def test_a_long_curve_is_thinned_by_the_worker_and_keeps_its_narrow_eclipses(read):
    submission = read(points=60_000, width=0.003)
    submission.light_curves.update(points=b"", fold=b"")
    (curve,) = get(submission, "plots/").json()["curves"]
    assert curve["points"] == 60_000
    assert 9000 < len(curve["time"]) <= 10_000
    # Half the primary's depth is passed for 2 * sqrt(ln 2) * width of the orbit: by 300 of all the points.
    assert (np.array(curve["flux"]) < 0.75).sum() > 250


@pytest.mark.parametrize("form", ["cleaned.ecsv", "cleaned.fits"])
def test_astropy_and_our_own_reader_open_a_table(read, tmp_path, form):
    data = get(read(name="β Lyr\n'x"), f"curves/0/{form}").getvalue()
    (tmp_path / form).write_bytes(data)
    table = Table.read(tmp_path / form)
    time = np.asarray(table["time"].value)
    assert 590 < len(table) < 600
    assert (np.diff(time) > 0).all()
    assert np.asarray(table["flux"]) == pytest.approx(true_flux(time), abs=0.015)
    assert (table.meta["PERIOD"], table.meta["TIMESYS"]) == (pytest.approx(PERIOD, rel=1e-4), "TDB")
    (again,) = read_bytes(data, form)
    assert (again.first_jd, again.kind, len(again)) == (pytest.approx(time[0], abs=1e-7), "flux", len(table))


@pytest.mark.parametrize("axis", ["time", "phase"])
def test_every_form_is_an_attachment_with_a_harmless_name(read, axis):
    submission = read(name='../V1 "Cyg"', axis=axis)
    for form in FORMS:
        reply = get(submission, f"curves/0/{form}")
        assert reply["Content-Disposition"] == f'attachment; filename="v1-cyg_{form}"'
        if form.endswith(".dat"):
            assert np.loadtxt(io.BytesIO(reply.getvalue()))[:, 1].min() == pytest.approx(0.5, abs=0.03)
    assert get(submission, "curves/0/other.dat").status_code == get(submission, "curves/1/wd.dat").status_code == 404


def test_a_long_download_is_written_by_a_worker_and_removed_when_stale(read):
    submission = read(points=21_000)
    assert [get(submission, "curves/0/phoebe.dat").status_code for _ in range(2)] == [202, 202]
    assert write_waiting()
    assert not write_waiting()
    assert len(np.loadtxt(io.BytesIO(get(submission, "curves/0/phoebe.dat").getvalue()))) > 20_900

    old = Download.objects.get().file.name
    reprocess(submission)
    ingest_waiting(Stage.INGEST_LARGE)
    assert get(submission, "curves/0/phoebe.dat").status_code == 202
    write_waiting()
    new = Download.objects.get().file.name
    assert (default_storage.exists(old), default_storage.exists(new)) == (False, True)

    Download.objects.update(created=timezone.now() - timedelta(hours=2))
    write_waiting()
    assert not Download.objects.exists()
    assert not default_storage.exists(new)


@pytest.mark.parametrize("path", ["plots/", "curves/0/wd.dat"])
def test_points_are_public_only_once_accepted(read, stranger, curator, path):
    url = f"/api/v1/submissions/{read().pk}/{path}"
    assert [api(user).get(url).status_code for user in (None, stranger, curator)] == [404, 404, 200]
    Submission.objects.update(status=Status.ACCEPTED)
    assert api().get(url).status_code == 200
