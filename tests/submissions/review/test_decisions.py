import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from submissions.curation import curated
from submissions.models import Review, Star
from submissions.review import decide
from submissions.review.decisions import last_review, undo
from submissions.withdrawal import withdraw
from tests.conftest import api


def review(user, submission, **body):
    reply = api(user).post(f"/api/v1/submissions/{submission.pk}/reviews/", body, format="json")
    submission.refresh_from_db()
    return reply


@pytest.mark.parametrize(
    ("decision", "status"), [("accept", "accepted"), ("reject", "rejected"), ("return", "needs_input")]
)
def test_a_decision_needs_no_hold_and_is_made_only_once(waiting, curator, decision, status):
    submission = waiting()
    assert review(curator, submission, decision=decision).status_code == 201
    assert submission.status == status
    assert submission.star.public == curated().exists() == (decision == "accept")
    assert review(curator, submission, decision="accept").status_code == 400
    assert Review.objects.count() == 1


def test_no_contributor_reviews(waiting, contributor, stranger):
    submission = waiting()
    assert [review(user, submission, decision="accept").status_code for user in (contributor, stranger)] == [403, 403]
    with pytest.raises(PermissionDenied):
        decide(submission, by=stranger, decision="accept")


def test_a_curator_reviews_their_own_only_while_alone(waiting, curator, django_user_model):
    first, second = waiting(contributor=curator), waiting(contributor=curator)
    django_user_model.objects.create_user("gone", role="curator", is_active=False)
    assert review(curator, first, decision="accept").status_code == 201
    django_user_model.objects.create_user("other", role="curator")
    assert review(curator, second, decision="accept").status_code == 403
    assert api(curator).post("/api/v1/queue/next/").status_code == 204


def test_a_prediction_never_fills_in_a_missing_claim(waiting, curator):
    submission = waiting("", says="D", evidence="")
    assert "morphology" in review(curator, submission, decision="accept").json()
    review(curator, submission, decision="accept", morphology="sd")
    assert (submission.label, submission.label_evidence) == ("SD", "inspected")


def test_relabelling_a_modelled_claim_needs_a_reason_and_makes_it_inspected(waiting, curator):
    submission = waiting("D", evidence="modelled")
    assert "comment" in review(curator, submission, decision="accept", morphology="SD", comment=" ").json()
    review(curator, submission, decision="accept", morphology="SD", comment="The paper says mode 5.")
    assert (submission.morphology, submission.evidence) == ("D", "modelled")
    assert (submission.star.morphology, submission.star.evidence) == ("SD", "inspected")


def test_a_curator_may_weaken_the_evidence_but_not_strengthen_it(waiting, curator):
    assert review(curator, waiting(evidence="catalogue"), decision="accept", evidence="modelled").status_code == 400
    assert review(curator, waiting(evidence="modelled"), decision="accept").json()["evidence"] == "modelled"
    weakened = review(curator, waiting(evidence="modelled"), decision="accept", evidence="catalogue")
    assert weakened.json()["evidence"] == "catalogue"


def test_a_return_tells_the_contributor_what_to_mend(waiting, curator, contributor):
    submission = waiting()
    review(curator, submission, decision="return", comment="Which band is this?")
    assert api(contributor).get(f"/api/v1/submissions/{submission.pk}/").json()["error"] == "Which band is this?"


@pytest.mark.parametrize(
    "body",
    [
        {},
        {"decision": "undo"},
        {"decision": "defer"},
        {"decision": "accept", "morphology": "banana"},
        {"decision": "accept", "morphology": ["C"] * 2},
        {"decision": "accept", "comment": "\0"},
        {"decision": "accept", "replaces": 10**30},
    ],
)
def test_a_senseless_review_changes_nothing(waiting, curator, body):
    submission = waiting()
    assert review(curator, submission, **body).status_code == 400
    assert (submission.status, Review.objects.count()) == ("in_review", 0)


def test_undo_adds_a_row_and_takes_the_star_out_of_the_catalogue(waiting, curator):
    submission = waiting()
    accepted = decide(submission, by=curator, decision="accept")
    assert api(curator).post(f"/api/v1/reviews/{accepted.pk}/undo/").json()["undoes"] == accepted.pk
    submission.refresh_from_db()
    assert (submission.status, submission.label, submission.review) == ("in_review", "", None)
    assert (submission.star.public, submission.star.morphology, submission.star.aliases.count()) == (False, "", 0)
    history = api(curator).get(f"/api/v1/submissions/{submission.pk}/reviews/").json()["results"]
    assert [(each["decision"], each["morphology"]) for each in history] == [("undo", ""), ("accept", "C")]
    assert api(curator).post(f"/api/v1/reviews/{accepted.pk}/undo/").status_code == 400


def test_undo_goes_back_step_by_step(waiting, curator):
    first, second = waiting(), waiting()
    decide(first, by=curator, decision="defer", comment="Later.")
    decide(second, by=curator, decision="return")
    decide(first, by=curator, decision="reject")
    undone = [undo(last_review(curator), by=curator).undoes.decision for _ in range(3)]
    assert undone == ["reject", "return", "defer"]
    second.refresh_from_db()
    assert (second.status, second.error, last_review(curator)) == ("in_review", "", None)


def test_undo_is_for_its_curator_and_never_revives_what_was_withdrawn(waiting, curator, colleague, contributor):
    submission = waiting()
    accepted = decide(submission, by=curator, decision="accept")
    with pytest.raises(PermissionDenied):
        undo(accepted, by=colleague)
    withdraw(submission, by=contributor)
    with pytest.raises(ValidationError, match="has changed"):
        undo(accepted, by=curator)


def test_a_public_star_shows_only_what_accepted_submissions_say(waiting, curator, contributor):
    secret = waiting("D", name="Secret find", aliases="Secret alias", ra=10.0, dec=10.0, period=2.0)
    known = waiting("C", star=secret.star, name="W UMa", aliases="HD 83950", ra=10.001, dec=10.0, period=1.0)
    decide(known, by=curator, decision="accept")
    star = Star.objects.get(pk=secret.star_id)
    assert (star.name, star.ra, star.period, star.morphology, star.cover) == ("W UMa", 10.001, 1.0, "C", known)
    assert {alias.name for alias in star.aliases.all()} == {"W UMa", "HD 83950"}

    better = waiting("C", star=star, name="BD+56 1400", evidence="modelled", ra=10.002, dec=10.0, period=1.001)
    decide(better, by=curator, decision="accept")
    star.refresh_from_db()
    assert (star.name, star.ra, star.evidence, star.cover) == ("W UMa", 10.002, "modelled", better)
    withdraw(known, by=contributor)
    star.refresh_from_db()
    assert [star.name] == [alias.name for alias in star.aliases.all()] == ["BD+56 1400"]
