import gzip
import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from submissions.ingest import ingest_waiting
from submissions.models import Lane, Stage, Submission
from tests.conftest import api
from tests.synthetic import synthetic, table

STAR = synthetic("C")


def send(user, data=None, filename="star.csv", **fields):
    file = SimpleUploadedFile(filename, table(STAR) if data is None else data)
    return api(user).post("/api/v1/submissions/", {"file": file} | fields)


def fetch(user, made):
    return api(user).get(f"/api/v1/submissions/{made.json()['id']}/").json()


def test_an_upload_is_kept_folded_rendered_and_prelabelled(contributor, work, model):
    made = send(contributor, period=STAR.period, band="V")
    assert (made.status_code, made.json()["status"]) == (201, "processing")
    work()
    seen = fetch(contributor, made)
    (curve,) = seen["light_curves"]
    assert (seen["status"], seen["morphology"], seen["label"], curve["band"]) == ("in_review", "", "", "V")
    assert (curve["prediction"]["morphology"], curve["prediction"]["model"]) == ("C", model.pk)
    assert curve["prediction"]["device"]
    image = api(contributor).get(curve["image_url"], HTTP_ACCEPT="image/png")
    assert Image.open(io.BytesIO(image.content)).size == (256, 256)
    original = api(contributor).get(seen["uploads"][0]["url"])
    assert original.getvalue() == table(STAR)
    assert original["Content-Disposition"].startswith("attachment")


def test_a_file_alone_is_enough(contributor, work):
    made = send(contributor)
    work()
    assert fetch(contributor, made)["used_period"] == pytest.approx(STAR.period, rel=1e-4)


@pytest.mark.parametrize(
    ("data", "fields", "status", "cause"),
    [
        (b"", {}, "failed", "empty"),
        (b"nothing here\nbut words\n", {}, "failed", "number"),
        (None, {"period": 0}, "needs_input", "period"),
        (b"time,mag\n1,12.0\n2,12.3\n3,12.1\n", {"period": 0.4}, "needs_input", "points"),
    ],
)
def test_bad_input_names_its_cause_and_keeps_the_file(contributor, work, data, fields, status, cause):
    made = send(contributor, data, **fields)
    work()
    seen = fetch(contributor, made)
    assert seen["status"] == status
    assert cause in seen["error"]
    assert api(contributor).get(seen["uploads"][0]["url"]).getvalue() == (table(STAR) if data is None else data)


def test_fields_are_read_as_people_type_them(contributor):
    typed = {"ra": "00:40:06.3", "dec": "-00 30 00", "period": "0,2337", "morphology": "Contact", "marginal": "Yes"}
    made = send(contributor, evidence="Inspected", **typed).json()
    assert made["ra"] == pytest.approx(10.02625)
    assert [made[key] for key in ("dec", "period", "morphology", "evidence", "marginal")] == [
        *(-0.5, 0.2337, "C", "inspected", True)
    ]


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"morphology": "EW"}, "morphology"),
        ({"period": "nan"}, "period"),
        ({"ra": "10"}, "dec"),
        ({"dec": "10"}, "ra"),
        ({"ra": "10", "dec": "95"}, "dec"),
        ({"ra": "400", "dec": "5"}, "ra"),
        ({"name": "a\0b"}, "name"),
        ({"evidence": "modelled", "morphology": "C"}, "reference"),
    ],
)
def test_a_wrong_field_is_named(contributor, fields, named):
    refusal = send(contributor, **fields)
    assert (refusal.status_code, list(refusal.json())) == (400, [named])


def test_a_file_that_keeps_killing_its_worker_fails(contributor, work):
    made = send(contributor, period=STAR.period)
    Submission.objects.update(attempts=3)
    work()
    assert fetch(contributor, made)["status"] == "failed"


def test_a_single_upload_overtakes_a_batch(contributor):
    for _ in range(20):
        send(contributor, period=STAR.period)
    Submission.objects.update(lane=Lane.BATCH)
    single = send(contributor, period=STAR.period).json()["id"]
    ingest_waiting(Stage.INGEST)
    assert Submission.objects.get(pk=single).stage == Stage.PREDICT
    assert Submission.objects.filter(stage=Stage.INGEST).exists()


def test_a_large_curve_leaves_the_quick_queue_even_when_compressed(contributor):
    rows = "".join(f"{n / 500},12.{n % 7}\n" for n in range(30_000))
    send(contributor, gzip.compress(f"time,mag\n{rows}".encode()), "star.csv.gz")
    ingest_waiting(Stage.INGEST)
    assert Submission.objects.get().stage == Stage.INGEST_LARGE


def sent(user, work, data, **fields):
    made = api(user).post("/api/v1/submissions/", {"file": SimpleUploadedFile("star.csv", data), **fields}).json()
    work()
    return api(user).get(f"/api/v1/submissions/{made['id']}/").json()


def test_a_file_is_known_again_under_another_band_and_time_system(contributor, work):
    star = synthetic("D")
    first = sent(contributor, work, table(star), period=star.period, band="I", time_system="HJD")
    assert sent(contributor, work, table(star), period=star.period)["duplicate_of"] == first["id"]


def test_a_surveys_file_does_not_pass_as_the_contributors_own(contributor, work):
    star = synthetic("C")
    header, *rows = table(star).splitlines()
    ztf = b"\n".join([header + b",catflags", *(row + b",0" for row in rows)])
    assert sent(contributor, work, ztf, period=star.period)["data_source"] == "ZTF"
    assert sent(contributor, work, ztf, period=star.period, data_source="ZTF DR23")["data_source"] == "ZTF DR23"
    assert sent(contributor, work, table(star), period=star.period)["data_source"] == ""
