import re
import uuid
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from submissions.examples import EXAMPLES
from submissions.models import LightCurve, Prediction, Star, Submission, Upload
from submissions.trials import remove_expired
from tests.conftest import api, synthetic, table

pytestmark = pytest.mark.django_db
TRIALS = "/api/v1/trials/"


def send(data, name="star.csv", **fields):
    reply = api().post(TRIALS, {"file": SimpleUploadedFile(name, data), **fields})
    assert reply.status_code == 201, reply.content
    return reply.json()


def now(trial):
    return api().get(trial["url"]).json()


@pytest.fixture
def answered(work):
    star = synthetic("D", 1)
    trial = send(table(star), period=star.period)
    work()
    return now(trial)


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_gets_the_period_and_class_that_it_was_made_with(work, name):
    trial = api().post(TRIALS, {"example": name}).json()
    work()
    trial, example = now(trial), EXAMPLES[name]
    assert (trial["status"], trial["synthetic"]) == ("answered", True)
    if example.morphology == "OTHER":
        assert not trial["prediction"]["reliable"]
    else:
        period = float(re.search(r"period of ([\d.]+)", example.path.read_text())[1])
        assert trial["used_period"] == pytest.approx(period, rel=1e-4)
        assert trial["prediction"]["morphology"] == example.morphology


def test_pasted_columns_are_read_as_a_file_is(work):
    star = synthetic()
    trial = api().post(TRIALS, {"pasted": table(star).decode(), "period": f"{star.period}".replace(".", ",")}).json()
    work()
    assert now(trial)["light_curves"][0]["summary"]["points"] == len(star.curve)
    assert now(trial)["period"] == star.period


def test_only_the_key_opens_a_trial_and_its_files(answered, admin):
    (curve,), (upload,) = answered["light_curves"], answered["uploads"]
    other = send(table(synthetic()))["key"]
    for url in (answered["plot_url"], curve["image_url"], upload["url"], curve["downloads"]["wd.dat"]):
        assert api().get(url).status_code == 200
        for key in ("", other, uuid.uuid4(), "nonsense"):
            assert api(admin).get(url.replace(answered["key"], str(key))).status_code == 404
    assert api(admin).get(f"/api/v1/submissions/{answered['id']}/").status_code == 404
    assert api(admin).get("/api/v1/submissions/").json()["results"] == []
    assert not Star.objects.exists()


def test_the_key_of_a_trial_opens_no_contribution(answered, submitted):
    assert api().get(f"/api/v1/submissions/{submitted().pk}/plots/?key={answered['key']}").status_code == 404


def test_a_changed_period_is_folded_on_and_an_emptied_one_is_searched_for(answered, work):
    period = answered["used_period"]
    assert api().patch(answered["url"], {"period": 2 * period}).json()["status"] == "processing"
    work()
    assert now(answered)["used_period"] == pytest.approx(2 * period, rel=1e-2)
    api().patch(answered["url"], {"period": ""})
    work()
    assert (now(answered)["period"], now(answered)["used_period"]) == (None, pytest.approx(period, rel=1e-3))


def test_a_changed_reading_keeps_the_period_and_can_be_taken_back(answered, work):
    for error, expected in (("none", None), ("", "error")):
        api().patch(answered["url"], {"error": error})
        work()
        (reading,) = now(answered)["readings"].values()
        assert (reading["columns"].get("error"), now(answered)["period"]) == (expected, answered["period"])


def test_a_question_is_answered_in_place(work):
    star = synthetic()
    rows = [f"{name},{row}" for name in ("A", "B") for row in table(star).decode().splitlines()[1:]]
    trial = send("\n".join(["star,time,mag,error", *rows]).encode(), period=star.period)
    work()
    question = now(trial)["question"]
    assert now(trial)["status"] == "needs_input"
    assert {"A", "B"} <= set(question["choices"])
    api().patch(trial["url"], {"upload": question["upload"], question["option"]: "B"})
    work()
    assert now(trial)["status"] == "answered"


@pytest.mark.parametrize(
    ("fields", "wrong"),
    [
        ({}, "file"),
        ({"pasted": " \n"}, "file"),
        ({"example": "../x"}, "example"),
        ({"pasted": "1 2", "period": "-1"}, "period"),
        ({"pasted": "1 2", "period": "nan"}, "period"),
        ({"pasted": "1 2", "epoch": "soon"}, "epoch"),
        ({"pasted": "1 2", "time_system": "a\0"}, "time_system"),
    ],
)
def test_a_bad_request_names_its_field_and_stores_nothing(fields, wrong):
    reply = api().post(TRIALS, fields)
    assert (reply.status_code, list(reply.json())) == (400, [wrong])
    assert not Submission.with_trials.exists()


def test_a_refused_change_leaves_the_answer(answered):
    for fields in ({"period": "0"}, {"upload": "9" * 30, "kind": "flux"}, {"band": "V" * 200}):
        assert api().patch(answered["url"], fields).status_code == 400
    assert now(answered) == answered


def test_an_expired_trial_closes_at_once_and_then_goes_with_its_files(answered, submitted, client):
    contribution, young = submitted(), send(table(synthetic()))
    file = Upload.objects.get(submission=answered["id"]).file.name
    Submission.with_trials.exclude(pk=young["id"]).update(created=timezone.now() - timedelta(hours=24, seconds=1))
    assert {client.get(answered[url]).status_code for url in ("url", "page_url", "plot_url")} == {404}
    assert remove_expired()
    assert not remove_expired()
    assert set(Submission.with_trials.values_list("pk", flat=True)) == {contribution.pk, young["id"]}
    assert not default_storage.exists(file)
    assert all(default_storage.exists(upload.file.name) for upload in Upload.objects.all())


def test_a_deleted_trial_leaves_nothing(answered):
    file = Upload.objects.get().file.name
    assert api().delete(answered["url"]).status_code == 204
    assert not any(rows.exists() for rows in (Submission.with_trials, LightCurve.objects, Prediction.objects))
    assert not default_storage.exists(file)


@pytest.mark.parametrize(
    ("data", "shown"),
    [
        (b"# 1.5 and 2.5\n# t <b>\n" + b"1.5 2.5\n" * 9, "# t &lt;b&gt;\n1.5 2.5\n1.5 2.5\n1.5 2.5</pre>"),
        (b"\x1f\x8b\0\n1.5 2.5\n", None),
    ],
)
def test_the_page_shows_the_first_rows_of_text_alone(work, client, data, shown):
    trial = send(data)
    work()
    page = client.get(trial["page_url"]).text
    assert shown in page if shown else "<pre" not in page


def test_the_page_keeps_what_was_typed_beside_an_error(client):
    reply = client.post("/", {"pasted": "1 <b>2", "period": "often"})
    assert reply.status_code == 422
    assert "1 &lt;b&gt;2</textarea>" in reply.text
    assert 'value="often"' in reply.text


def test_a_form_that_the_rate_limit_would_not_count_starts_no_work(client):
    assert client.post("/", "example=contact", content_type="application/x-www-form-urlencoded").status_code == 400
    assert not Submission.with_trials.exists()


def test_the_link_to_a_contribution_carries_the_key_alone(answered, client):
    assert re.findall(r"\?trial=([^\"]*)", client.get(answered["page_url"]).text) == [answered["key"]]
