import pytest

from submissions.models import Batch, Review, Submission
from submissions.review import decide, sampling
from submissions.review.queue import take_one
from tests.conftest import api


def grid(user, **body):
    return [entry["id"] for entry in api(user).post("/api/v1/queue/grid/", body).json()]


def test_the_grid_offers_clear_cases_of_one_class_to_one_curator(waiting, curator, colleague):
    clear, detached = [waiting("C").pk, waiting("C").pk], waiting("D")
    waiting("C", says="D")
    waiting("C", sure=0.7)
    waiting("C", image_says="SD")
    waiting("", says="C")
    waiting("C", duplicate_of=detached)
    assert grid(curator) == clear
    assert grid(colleague, morphology="C") == []
    assert grid(colleague) == [detached.pk]


def test_the_grid_accepts_what_was_ticked_and_leaves_the_rest_to_the_desk(waiting, curator):
    ticked, unticked, doubtful = waiting("C", evidence="modelled"), waiting("C"), waiting("C", says="D")
    body = {"submissions": [ticked.pk, doubtful.pk], "unticked": [unticked.pk]}
    made = api(curator).post("/api/v1/queue/grid/accept/", body, format="json").json()
    assert [(each["submission"], each["way"], each["evidence"]) for each in made] == [(ticked.pk, "grid", "modelled")]
    assert grid(curator) == []
    decide(doubtful, by=curator, decision="reject")
    assert api(curator).post("/api/v1/queue/next/").json()["id"] == unticked.pk


@pytest.fixture
def batch(waiting, contributor, monkeypatch):
    monkeypatch.setattr(sampling, "SIZE", 4)
    batch = Batch.objects.create(name="survey.zip", contributor=contributor, state="unpacked")
    for number in range(10):
        waiting("C", says="CD"[number % 2], split=("train", "test")[number < 5], evidence="", batch=batch)
    return batch


def draw(curator, batch):
    drawn = api(curator).post(f"/api/v1/batches/{batch.pk}/sample/").json()["tally"]["unchecked"]
    return list(Submission.objects.filter(pk__in=drawn))


def accept(curator, batch):
    reply = api(curator).post(f"/api/v1/batches/{batch.pk}/accept/")
    while sampling.accept_waiting():
        pass
    return reply


def test_a_batch_is_accepted_after_its_sample_whatever_the_model_says(batch, curator):
    members = draw(curator, batch)
    assert len(members) == 4
    offered = api(curator).get(f"/api/v1/queue/?sample={batch.pk}").json()["results"]
    assert {entry["id"] for entry in offered} == {member.pk for member in members}
    assert "4 of the sample are still to be checked" in accept(curator, batch).text
    for member, decision in zip(members, ["reject", "accept", "accept", "accept"], strict=True):
        decide(member, by=curator, decision=decision)
    assert accept(curator, batch).status_code == 202
    unseen = Review.objects.exclude(submission__in=members)
    assert [(r.way, r.morphology, r.evidence, r.saw_prelabel) for r in unseen] == [
        ("batch", "C", "catalogue", False)
    ] * 6
    state = api(curator).get(f"/api/v1/batches/{batch.pk}/sample/").json()
    assert (state["population"], state["accepted"], state["accepting"]) == (10, 6, False)


def test_a_batch_whose_sample_fails_gets_no_second_draw(batch, curator):
    first, second, *sound = draw(curator, batch)
    decide(first, by=curator, decision="accept", morphology="D")
    decide(second, by=curator, decision="return")
    for member in sound:
        decide(member, by=curator, decision="accept")
    assert draw(curator, batch) == []
    assert "one by one" in accept(curator, batch).text
    assert batch.submissions.filter(status="in_review").count() == 6


def test_accepting_a_batch_passes_over_what_needs_a_person(batch, waiting, curator, colleague):
    members = draw(curator, batch)
    for member in members:
        decide(member, by=curator, decision="accept")
    deferred, held, conflicting, *_ = batch.submissions.filter(status="in_review")
    decide(deferred, by=curator, decision="defer", comment="Odd.")
    take_one(colleague, held.pk)
    decide(waiting("D", star=conflicting.star), by=curator, decision="accept")
    latecomer = waiting("C", batch=batch)
    accept(curator, batch)
    assert set(batch.submissions.filter(status="in_review")) == {deferred, held, conflicting, latecomer}


def test_no_sample_is_drawn_from_half_a_batch_or_ones_own(batch, curator, colleague):
    address = f"/api/v1/batches/{batch.pk}/sample/"
    Submission.objects.create(batch=batch)
    assert "still being read" in api(curator).post(address).text
    Batch.objects.update(contributor=curator)
    assert api(curator).post(address).status_code == 403
