"""Who sees what on the pages. The admin's way through them is in tests/browser."""

import pytest

from classifier import reporting
from classifier.models import ModelVersion
from classifier.runs import request_run
from submissions.models import Star
from tests.conftest import api
from tests.curated import curate

pytestmark = pytest.mark.django_db


def test_models_are_public_runs_are_for_curators_and_only_admins_act(client, contributor, curator, admin):
    version, run = ModelVersion.objects.create(archive="models/a.zip"), request_run(by=admin)
    actions = ["new/", "schedule/", f"{run.pk}/cancel/"]
    actions = [f"/models/{version.pk}/activate/", *(f"/training-runs/{action}" for action in actions)]
    for user, follows, acts in ((None, 302, 302), (contributor, 403, 403), (curator, 200, 403)):
        if user:
            client.force_login(user)
        public = [client.get(path) for path in ("/models/", version.get_absolute_url(), "/wanted/")]
        private = [client.get(path) for path in ("/training-runs/", run.get_absolute_url())]
        assert [reply.status_code for reply in public + private] == [200, 200, 200, follows, follows]
        assert not any(action in reply.text for action in actions for reply in public + private)
        assert {client.post(action).status_code for action in actions} == {acts}
    run.refresh_from_db()
    assert run.status == "queued"


def test_a_card_is_shown_as_markdown_and_never_as_html(client):
    version = ModelVersion.objects.create(card="# Model card\n\n`image` <script>a()</script> [b](javascript:a())")
    page = client.get(version.get_absolute_url()).text
    assert "<code>image</code> &lt;script&gt;" in page
    assert 'href="javascript' not in page


def test_a_model_from_outside_gets_its_report_when_somebody_asks(client, start_from):
    address = f"/models/{start_from().pk}/report/"
    reporting.write_wanted()
    assert client.get(address).status_code == 202
    reporting.write_wanted()
    report = client.get(address)
    assert b"on the synthetic reference set" in report.getvalue()
    assert report["Content-Security-Policy"].startswith("default-src 'none'")
    assert client.get(address, headers={"HX-Request": "true"})["HX-Refresh"] == "true"


def test_the_scarcest_kinds_are_wanted_most_and_only_accepted_modelled_stars_count():
    fold = {"folds": [b""]}
    for _ in range(4):
        curate("C", period=0.3, split="test", **fold)
    curate("SD", period=3, depth=0.7, split="test", **fold)
    curate("SD", period=0.5, evidence="catalogue", **fold)
    curate("SD", period=0.5, synthetic=True, **fold)
    Star.objects.filter(pk=curate("D", period=5, **fold).pk).update(public=False)
    wanted = api().get("/api/v1/wanted/").json()
    assert [(kind["title"], kind["stars"]) for kind in wanted["kinds"][-2:]] == [
        ("Classical Algols", 1),
        ("W UMa stars", 4),
    ]
    assert not any(kind["stars"] for kind in wanted["kinds"][:-2])
    assert {each["morphology"]: each["needed"] for each in wanted["held_out"]} == {"C": 0, "SD": 2, "D": 3}
