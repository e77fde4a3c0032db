import re
from datetime import timedelta

import pytest
from django.utils import timezone

from submissions.models import Figures, Star, Submission
from submissions.review import decide
from submissions.review.decisions import undo
from submissions.review.figures import count_if_due
from submissions.review.grid import accept_grid, take_grid
from tests.conftest import api


def everything_shown(curator, client, submission):
    """What the pages and the API tell a curator, without ids, tokens and times."""
    client.force_login(curator)
    count_if_due()
    Figures.objects.update(fresh_until=timezone.now() + timedelta(hours=1))
    pk = submission.pk
    pages = [
        "/review/",
        "/review/queue/",
        f"/review/desk/{pk}/",
        "/review/grid/",
        "/review/queue/?reason=against_claim",
    ]
    calls = ["queue/", "queue/?reason=against_claim", f"submissions/{pk}/", "submissions/", "dashboard/"]
    replies = [client.get(page) for page in pages] + [api(curator).get(f"/api/v1/{call}") for call in calls]
    assert {reply.status_code for reply in replies} == {200}
    return [
        re.sub(r"\w{64}|[\d-]{10}T[\d:.+]+|now|(\d+|a)\s(second|minute)s?( ago)?", "", each.text) for each in replies
    ]


def shown_for_both_answers(waiting, curator, client, split):
    shown = []
    for answer in ({"says": "C"}, {"says": "D", "sure": 0.61, "image_says": "SD", "eclipsing": 0.2}):
        star = Star.objects.create(pk=77, name="X", split=split)
        submission = waiting("C", pk=77, star=star, name="X", ra=1, dec=1, **answer)
        shown.append(everything_shown(curator, client, submission))
        for model in (Submission, Star, Figures):
            model.objects.all().delete()
    return shown


def test_nothing_that_a_curator_sees_of_a_held_out_star_depends_on_the_prediction(waiting, curator, client):
    agreeing, disagreeing = shown_for_both_answers(waiting, curator, client, split="test")
    assert agreeing == disagreeing


def test_nor_of_any_star_for_a_curator_who_reviews_blind(waiting, curator, client):
    agreeing, disagreeing = shown_for_both_answers(waiting, curator, client, split="train")
    assert all(one != other for one, other in zip(agreeing, disagreeing, strict=True))
    curator.reviews_blind = True
    curator.save()
    agreeing, disagreeing = shown_for_both_answers(waiting, curator, client, split="train")
    assert agreeing == disagreeing


def test_the_order_of_held_out_stars_ignores_the_model(waiting, curator):
    sent = [waiting("C", split="test"), waiting("C", says="D", split="test"), waiting("C", split="test")]
    assert [entry["id"] for entry in api(curator).get("/api/v1/queue/").json()["results"]] == [s.pk for s in sent]


def test_the_review_records_whether_the_pre_label_was_seen(waiting, curator, contributor):
    held_out = waiting("C", says="D", split="test")
    address = f"/api/v1/submissions/{held_out.pk}/"
    assert api(contributor).get(address).json()["prediction"]["morphology"] == "D"
    blind = decide(held_out, by=curator, decision="accept")
    assert not blind.saw_prelabel
    assert api(curator).get(address).json()["prediction"]["morphology"] == "D"
    undo(blind, by=curator)
    assert decide(held_out, by=curator, decision="accept").saw_prelabel
    assert decide(waiting(), by=curator, decision="accept").saw_prelabel


@pytest.mark.parametrize(
    ("blind", "then", "split"), [("C", "D", "train"), ("C", "SD", "test"), ("D", "D", "test"), ("SD", "C", "test")]
)
def test_a_label_changed_to_the_uncovered_pre_label_never_judges(waiting, curator, blind, then, split):
    held_out = waiting("C", says="D", split="test")
    undo(decide(held_out, by=curator, decision="accept", morphology=blind), by=curator)
    decide(held_out, by=curator, decision="accept", morphology=then)
    assert Star.objects.get(pk=held_out.star_id).split == split


def test_the_models_agreement_never_puts_a_held_out_star_in_the_grid(waiting, curator):
    held_out = [waiting("C", split="test"), waiting("C", says="D", split="test")]
    assert take_grid(curator, {}) == accept_grid([each.pk for each in held_out], by=curator) == []
    curator.reviews_blind = True
    assert take_grid(curator, {}) == held_out
    assert [review.saw_prelabel for review in accept_grid([held_out[0].pk], by=curator)] == [False]
