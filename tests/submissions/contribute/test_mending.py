import pytest
from django.test import Client

from submissions.models import Submission
from submissions.review.decisions import decide
from tests.conftest import api
from tests.sending import curve, star, upload


def fetch(user, submission):
    return api(user).get(f"/api/v1/submissions/{submission.pk}/").json()


def patch(user, submission, **options):
    return api(user).patch(f"/api/v1/submissions/{submission.pk}/", **options)


def test_the_page_answers_a_poll_only_when_the_state_has_changed(page, work):
    address = page.post("/contribute/", {"file": upload(curve()), "name": "V1", "period": star().period}).url
    poll = {"data": {"seen": page.get(address).context["state"]}, "headers": {"HX-Request": "true"}}
    assert page.get(address, **poll).status_code == 204
    work()
    assert "Waiting for a curator" in page.get(address, **poll).text


def test_a_senseless_period_is_mended_on_the_page(page, submitted, work):
    stuck = submitted(period=0)
    assert stuck.status == "needs_input"
    assert page.post(f"/submissions/{stuck.pk}/", {"period": "soon"}).status_code == 422
    page.post(f"/submissions/{stuck.pk}/", {"period": star().period})
    work()
    assert Submission.objects.values_list("pk", "status", "morphology").get() == (stuck.pk, "in_review", "C")


def test_a_files_question_is_answered_in_place(contributor, work):
    rows = curve().decode().splitlines()[1:]
    two_stars = "\n".join(["star,time,mag,error", *(f"{name},{row}" for name in ("AA And", "BB Boo") for row in rows)])
    api(contributor).post("/api/v1/submissions/", {"file": upload(two_stars.encode()), "period": star().period})
    work()
    asked = Submission.objects.get()
    assert asked.status == "needs_input"
    assert {"AA And", "BB Boo"} <= set(asked.question["choices"])
    assert patch(contributor, asked, data={"answer": "CC Cas"}).status_code == 400
    patch(contributor, asked, data={"answer": "BB Boo"}, format="json")
    work()
    assert fetch(contributor, asked)["light_curves"][0]["summary"]["points"] == len(rows)


def test_a_returned_submission_gets_another_file_and_keeps_its_history(page, contributor, curator, submitted, work):
    returned = submitted()
    decide(returned, by=curator, decision="return", comment="This is another star.")
    address = f"/submissions/{returned.pk}/mend/"
    assert all("This is another star." in page.get(each).text for each in ("/submissions/", address))
    changes = {"name": "V2", "period": star(1).period, "remove": returned.uploads.get().pk}
    refusal = page.post(address, changes | {"file": upload(curve(1), "right.csv"), "epoch": "dawn"})
    assert [(file.upload.name, file.kept) for file in refusal.context["curves"]] == [
        *(("star.csv", False), ("right.csv", True))
    ]
    page.post(address, changes | {"held": refusal.context["held"]})
    work()
    seen = fetch(contributor, returned)
    assert (seen["status"], seen["name"], [each["name"] for each in seen["uploads"]]) == (
        *("in_review", "V2", ["right.csv"]),
    )
    assert returned.reviews.count() == 1
    contributor.refresh_from_db()
    assert contributor.stored_bytes == len(curve(1))


def test_mending_changes_only_what_is_sent_and_keeps_the_rules(contributor, submitted):
    waiting = submitted(ra=0.0, dec=-0.5, marginal=False, notes="Old.")
    only = waiting.uploads.get().pk
    for wrong in ({"evidence": "modelled"}, {"remove": [only]}, {"options": {"0": {"band": "V"}}}, ["a list"]):
        assert patch(contributor, waiting, data=wrong, format="json").status_code == 400
    seen = patch(contributor, waiting, data={"notes": "", "options": {only: {"band": "V"}}}, format="json").json()
    assert [seen[key] for key in ("ra", "dec", "marginal", "notes", "status")] == [0, -0.5, False, "", "processing"]
    assert seen["uploads"][0]["options"] == {"band": "V"}


def test_only_the_contributor_mends_and_only_before_the_decision(contributor, stranger, curator, submitted):
    waiting = submitted()
    assert [patch(user, waiting, data={"name": "X"}).status_code for user in (stranger, curator)] == [404, 403]
    decide(waiting, by=curator, decision="accept")
    assert patch(contributor, waiting, data={"morphology": "D"}).status_code == 400


def test_a_stranger_reaches_no_page_of_a_submission(submitted, stranger):
    address, other = f"/submissions/{submitted().pk}/", Client()
    other.force_login(stranger)
    replies = [
        call(address + part) for call, part in [(other.get, ""), (other.get, "mend/"), (other.post, "withdraw/")]
    ]
    assert [reply.status_code for reply in replies] == [404] * 3


def test_a_note_on_deferring_is_not_for_the_contributor(page, contributor, curator, submitted):
    waiting = submitted()
    decide(waiting, by=curator, decision="defer", comment="Looks made up.")
    shown = [page.get("/submissions/").text, page.get(f"/submissions/{waiting.pk}/").text, fetch(contributor, waiting)]
    assert "made up" not in str(shown)


def test_withdrawal_takes_a_star_out_of_the_catalogue(contributor, curator, submitted):
    accepted = submitted()
    decide(accepted, by=curator, decision="accept")
    address = f"/api/v1/submissions/{accepted.pk}/withdraw/"
    assert api(curator).post(address).status_code == 403
    assert api(contributor).post(address).json()["status"] == "withdrawn"
    assert api().get("/api/v1/stars/").json()["results"] == []


def test_a_worker_does_not_revive_what_was_withdrawn(page, work):
    address = page.post("/contribute/", {"file": upload(curve()), "name": "V1"}).url
    page.post(f"{address}withdraw/")
    work()
    assert Submission.objects.get().status == "withdrawn"


def test_the_same_file_is_pointed_out_but_not_anothers_unaccepted_one(page, contributor, stranger, curator, submitted):
    theirs = submitted(contributor=stranger)
    first = submitted()
    assert [fetch(contributor, first)[key] for key in ("duplicate_of", "remarks")] == [None, []]
    decide(theirs, by=curator, decision="accept")
    assert "The same file is in the catalogue already." in fetch(contributor, first)["remarks"]
    second = submitted()
    assert (
        f"You have sent the same file before, in submission {first.pk}" in page.get(f"/submissions/{second.pk}/").text
    )


@pytest.mark.parametrize(("factor", "known"), [(2, True), (1.3, False)])
def test_a_neighbour_is_a_known_star_if_its_period_agrees(contributor, curator, submitted, factor, known):
    decide(submitted(name="V1", ra=10, dec=20), by=curator, decision="accept")
    neighbour = submitted(seed=1, name="Mine", ra=10, dec=20.005, period=star().period * factor)
    assert any("probably V1" in remark for remark in fetch(contributor, neighbour)["remarks"]) == known


def test_my_submissions_are_paged_filtered_and_my_own(page, contributor, stranger, django_assert_max_num_queries):
    Submission.objects.bulk_create(
        Submission(contributor=user, name=f"V{n}", name_key=f"v{n}", status="failed" if n % 20 else "in_review")
        for n in range(60)
        for user in (contributor, stranger)
    )
    with django_assert_max_num_queries(14):
        first = page.get("/submissions/").context

    def names(**query):
        return [row.name for row, *_ in page.get("/submissions/", query).context["rows"]]

    assert names() + names(after=first["after"]) == [f"V{n}" for n in reversed(range(60))]
    assert (names(status="in_review"), names(q="V 059")) == (["V40", "V20", "V0"], ["V59"])
    assert page.get("/submissions/", {"after": "x"}).status_code == 400
