import pytest
from allauth.account.models import EmailAddress
from django.core.files.storage import default_storage
from django.http import QueryDict
from django.test import Client

from submissions.drafts import DRAFTS
from submissions.models import Submission, Upload
from submissions.review.decisions import decide
from submissions.templatetags.references import reference
from submissions.trials import start_trial
from tests.sending import curve, star, upload


def stored(submission):
    return [(each.name, each.kind, each.options, each.file.read()) for each in submission.uploads.all()]


def test_several_bands_and_sexagesimal_coordinates_make_one_submission(page):
    files = [upload(curve(0), "b.csv"), upload(curve(1), "v.csv")]
    reply = page.post("/contribute/", {"file": files, "band": ["B", ""], "ra": "12 30 00", "dec": "−00:30:00"})
    made = Submission.objects.get()
    assert reply.url == f"/submissions/{made.pk}/"
    assert (made.ra, made.dec) == (187.5, -0.5)
    assert stored(made) == [("b.csv", "curve", {"band": "B"}, curve(0)), ("v.csv", "curve", {}, curve(1))]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"name": ""}, "name, or its coordinates"),
        ({"ra": "25:00:00", "dec": "1"}, "0 and 24 hours"),
        ({"evidence": "modelled", "morphology": "C"}, "needs a reference"),
        ({"photometry": "other"}, "Say whose photometry"),
        ({"inclination": "200"}, "less than or equal to 180"),
    ],
)
def test_an_error_keeps_the_files_and_all_that_was_typed(page, contributor, fields, cause):
    typed = {"name": "V1 <Cas>", "notes": "Two nights."}
    refusal = page.post("/contribute/", {"file": upload(curve()), "band": "V"} | typed | fields)
    assert refusal.status_code == 422
    assert all(text in refusal.text for text in (cause, "star.csv", "Two nights.", 'value="V"'))
    assert not Submission.objects.exists()
    page.post("/contribute/", {"held": refusal.context["held"]} | typed)
    assert stored(Submission.with_trials.get()) == [("star.csv", "curve", {"band": "V"}, curve())]
    contributor.refresh_from_db()
    assert contributor.stored_bytes == len(curve())


def test_an_attached_solution_serves_for_a_reference_also_after_an_error(page):
    claim = {"morphology": "C", "evidence": "modelled"}
    refusal = page.post("/contribute/", {"file": upload(curve()), "solution": upload(b"q=0.3", "fit.wd")} | claim)
    assert list(refusal.context["form"].errors) == ["name"]
    page.post("/contribute/", {"held": refusal.context["held"], "name": "V1"} | claim)
    assert [kind for _, kind, *_ in stored(Submission.objects.get())] == ["curve", "solution"]


def test_a_file_past_the_limit_does_not_cost_the_others(page, monkeypatch):
    monkeypatch.setattr("submissions.intake.MAX_BYTES", len(curve()))
    refusal = page.post("/contribute/", {"name": "V1", "file": [upload(curve() * 2, "big.csv"), upload(curve())]})
    assert "big.csv is larger than the limit" in refusal.text
    assert [file.upload.name for file in refusal.context["curves"]] == ["star.csv"]


def test_held_files_are_their_senders_alone_and_go_only_once(page, stranger):
    again = {"held": page.post("/contribute/", {"file": upload(curve())}).context["held"], "name": "V1"}
    other = Client()
    other.force_login(stranger)
    assert "star.csv" not in other.post("/contribute/", again).text
    assert other.get(f"/trials/{again['held']}/").status_code == 404
    assert [page.post("/contribute/", again).status_code for _ in range(2)] == [302, 422]
    assert Submission.objects.count() == 1


def test_only_a_few_drafts_are_kept(page, django_capture_on_commit_callbacks):
    page.post("/contribute/", {"file": upload(curve())})
    oldest = Upload.objects.get().file.name
    with django_capture_on_commit_callbacks(execute=True):
        for _ in range(DRAFTS):
            page.post("/contribute/", {"file": upload(curve())})
    assert Upload.objects.count() == DRAFTS
    assert not default_storage.exists(oldest)


def test_a_trial_carries_its_files_and_ephemeris_but_not_its_class(page, work):
    trial = start_trial([upload(curve())], QueryDict("band=R"))
    work()
    shown = page.get(f"/contribute/?trial={trial.trial_key}")
    form = shown.context["form"]
    assert float(form["period"].value()) == pytest.approx(star().period, rel=1e-4)
    cycles = (float(form["epoch"].value()) - star().epoch) / star().period
    assert cycles == pytest.approx(round(cycles * 2) / 2, abs=0.03)
    assert not any(form[name].value() for name in ("morphology", "evidence"))
    page.post("/contribute/", {"held": shown.context["held"], "name": "V1"})
    assert stored(Submission.objects.get()) == stored(trial) == [("star.csv", "curve", {"band": "R"}, curve())]


def test_a_trials_files_count_against_the_quota(page, contributor):
    trial = start_trial([upload(curve())], QueryDict())
    contributor.quota_bytes = 2000
    contributor.save()
    assert "past its quota" in page.post("/contribute/", {"held": trial.trial_key, "name": "V1"}).text
    assert Upload.objects.count() == 1


def test_a_trial_is_carried_through_signing_up(db, client, mailoutbox):
    address = f"/contribute/?trial={start_trial([upload(curve())], QueryDict()).trial_key}"
    assert "will be waiting" in client.get(address, follow=True).text
    client.post("/accounts/signup/", {"username": "eve", "email": "eve@example.org", "password1": "a long phrase"})
    link = next(word for word in mailoutbox[0].body.split() if "confirm-email" in word)
    arrived = client.post(link, follow=True)
    assert EmailAddress.objects.get().verified
    assert (arrived.redirect_chain[-1][0], "star.csv" in arrived.text) == (address, True)


def test_only_public_stars_are_suggested_by_name_or_position(page, submitted, curator):
    decide(submitted(name="V0523 Cas", ra=10.026, dec=50.238), by=curator, decision="accept")
    submitted(seed=1, name="V524 Cas", ra=10.027, dec=50.239, period=0.9)
    for typed in ({"name": "v52"}, {"ra": "00:40:06.3", "dec": "+50 14 16"}):
        assert [each.name for each in page.get("/contribute/known-stars/", typed).context["stars"]] == ["V0523 Cas"]
    assert not page.get("/contribute/known-stars/", {"name": "%", "ra": "x"}).context["stars"]


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("See doi:10.1000/a(1)b.", "https://doi.org/10.1000/a%281%29b"),
        ("2004A&A...417..263B", "https://ui.adsabs.harvard.edu/abs/2004A%26A...417..263B"),
        ("(arXiv:2101.00001)", "https://arxiv.org/abs/2101.00001"),
    ],
)
def test_references_are_linked(text, address):
    assert f'href="{address}"' in reference(text)


def test_a_reference_stays_text():
    assert reference("<b>javascript:alert(1)") == "&lt;b&gt;javascript:alert(1)"
