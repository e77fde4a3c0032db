from datetime import timedelta

import pytest
from django.utils import timezone

from submissions.models import Batch, Submission
from submissions.review import decide, queue
from submissions.review.decisions import undo
from submissions.review.figures import count_if_due
from tests.conftest import api


def listed(user, query=""):
    return api(user).get(f"/api/v1/queue/?{query}").json()["results"]


def ids(user, query=""):
    return [entry["id"] for entry in listed(user, query)]


def next_for(user):
    reply = api(user).post("/api/v1/queue/next/")
    return reply.json()["id"] if reply.status_code == 200 else None


def test_what_most_needs_a_person_comes_first(waiting, curator):
    for claim in ["C", "D"] * 15:
        decide(labelled := waiting(claim), by=curator, decision="accept")
    count_if_due()
    waiting("C")
    waiting("SD")
    waiting("C", sure=0.7)
    waiting("C", image_says="D")
    waiting("C", star=labelled.star)
    waiting("C", says="D")
    reasons = [entry["reasons"] for entry in listed(curator)]
    assert reasons == [["against_claim"], ["conflict"], ["networks_differ"], ["unsure"], ["rare"], []]


def test_a_plain_case_overtakes_a_doubtful_one_by_waiting(waiting, curator):
    month_old = waiting(queued=timezone.now() - timedelta(days=30))
    week_old = waiting(queued=timezone.now() - timedelta(days=7))
    doubtful = waiting("C", says="D")
    assert ids(curator) == [month_old.pk, doubtful.pk, week_old.pk]


def test_a_conflict_is_noticed_when_the_other_label_is_accepted_later(waiting, curator):
    first = waiting("C")
    waiting("D", star=first.star)
    accepted = decide(first, by=curator, decision="accept")
    assert [entry["reasons"] for entry in listed(curator)] == [["conflict"]]
    undo(accepted, by=curator)
    assert [entry["reasons"] for entry in listed(curator)] == [[], []]


def test_the_queue_is_filtered_and_grouped(waiting, curator, stranger):
    batch = Batch.objects.create(name="thesis.zip")
    in_batch, cited = [waiting(batch=batch).pk for _ in range(2)], waiting(reference="2020A&A...1U")
    other = waiting("C", says="D", contributor=stranger)
    assert ids(curator, f"batch={batch.pk}") == in_batch
    assert ids(curator, "reference=2020A%26A...1U") == [cited.pk]
    assert ids(curator, f"contributor={stranger.pk}") == ids(curator, "reason=against_claim") == [other.pk]
    count_if_due()
    groups = api(curator).get("/api/v1/dashboard/").json()["figures"]["queue"]["groups"]
    assert {field: [(group["name"], group["count"]) for group in found] for field, found in groups.items()} == {
        "batch": [("thesis.zip", 2)],
        "reference": [("2020A&A...1U", 1)],
        "contributor": [("ada", 3), ("bob", 1)],
    }


@pytest.mark.parametrize("query", ["batch=" + "9" * 30, "after=x", "reference=%00", "reason=why"])
def test_a_senseless_filter_is_refused(curator, client, query):
    client.force_login(curator)
    assert api(curator).get(f"/api/v1/queue/?{query}").status_code == 400
    assert client.get(f"/review/queue/?{query}").status_code == 400


def test_paging_skips_nothing_among_equal_ranks(waiting, curator, monkeypatch):
    monkeypatch.setattr(queue, "PAGE", 2)
    moment = timezone.now()
    plain = [waiting(queued=moment).pk for _ in range(4)]
    doubtful = waiting("C", says="D")
    seen, address = [], "/api/v1/queue/"
    while address:
        page = api(curator).get(address).json()
        seen, address = seen + [entry["id"] for entry in page["results"]], page["next"]
    assert seen == [doubtful.pk, *plain]


def test_a_held_item_is_nobody_elses_until_it_is_abandoned(waiting, curator, colleague):
    first, second = waiting(), waiting()
    assert [next_for(curator), next_for(colleague), next_for(curator)] == [first.pk, second.pk, first.pk]
    refusal = api(colleague).post(f"/api/v1/submissions/{first.pk}/reviews/", {"decision": "accept"})
    assert "cecilia is reviewing" in refusal.text
    assert api(colleague).post(f"/api/v1/queue/{first.pk}/take/").status_code == 400

    Submission.objects.filter(pk=first.pk).update(held_until=timezone.now())
    assert next_for(colleague) == first.pk
    assert next_for(curator) == second.pk


def test_a_hold_is_renewed_and_handed_back(waiting, curator, colleague):
    only = waiting()
    next_for(curator)
    Submission.objects.update(held_until=timezone.now())
    api(curator).put("/api/v1/queue/hold/")
    assert next_for(colleague) is None
    api(curator).delete("/api/v1/queue/hold/")
    assert next_for(colleague) == only.pk


def test_a_deferred_item_goes_to_the_others(waiting, curator, colleague):
    first, second = waiting(), waiting()
    decide(first, by=curator, decision="defer", comment="Is this an RR Lyrae star?")
    assert [next_for(curator), next_for(colleague)] == [second.pk, first.pk]


def test_the_second_look_has_confidently_disputed_labels_until_they_are_looked_at(waiting, curator, colleague):
    disputed, pulsator = waiting("C", says="D", sure=0.95), waiting("C", eclipsing=0.01)
    others = [waiting("C"), waiting("C", says="D", sure=0.8), waiting("C", says="D", split="test")]
    for submission in [disputed, pulsator, *others]:
        decide(submission, by=curator, decision="accept")
    assert ids(curator, "second_look=true") == [pulsator.pk, disputed.pk]

    address, kept = (
        f"/api/v1/submissions/{disputed.pk}/reviews/",
        {"decision": "accept", "replaces": disputed.review_id},
    )
    assert api(curator).post(address, kept).json()["way"] == "second_look"
    assert api(colleague).post(address, kept | {"morphology": "D"}).status_code == 400
    decide(pulsator, by=curator, decision="accept", morphology="OTHER", replaces=pulsator.review_id)
    assert ids(curator, "second_look=true") == []
    assert pulsator.star.morphology == "OTHER"
