from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from submissions.models import Figures, Review
from submissions.review import decide
from submissions.review.figures import count_if_due
from tests.conftest import api

LISTS = ["/review/", "/review/queue/", "/review/queue/by-contributor/", "/review/grid/", "/review/disputes/"]
LISTS += ["/review/queue/?second_look=1", "/api/v1/queue/", "/api/v1/disputes/", "/api/v1/dashboard/"]


def test_the_figures_are_those_counted_by_hand(waiting, curator):
    now = timezone.now()
    for submission in [waiting("C"), waiting("C", says="D", evidence="modelled"), waiting("D", split="test")]:
        decide(submission, by=curator, decision="accept")
    Review.objects.filter(submission=submission).update(created=now - timedelta(days=3))
    waiting("SD", queued=now - timedelta(days=10))
    waiting("SD", says="C")
    waiting("SD", says="C", split="test")
    count_if_due()
    figures = api(curator).get("/api/v1/dashboard/").json()["figures"]
    queue = figures["queue"]
    assert (queue["size"], queue["clear"], queue["second_look"]) == (3, 1, 1)
    assert ([age["count"] for age in queue["ages"]], queue["oldest"]) == (
        [2, 0, 1, 0],
        (now - timedelta(10)).isoformat(),
    )
    assert figures["classes"]["C"] == {"modelled": 1, "inspected": 1, "catalogue": 0, "all": 2, "held_out": 0}
    assert figures["classes"]["D"]["held_out"] == 1
    assert (figures["agreement"]["agreed"], figures["agreement"]["compared"]) == (3, 5)
    assert figures["growth"] == [[str((now - timedelta(3)).date()), 1], [str(now.date()), 3]]


def test_figures_are_counted_again_only_when_someone_looks(waiting, curator, django_assert_num_queries):
    count_if_due()
    waiting()
    Figures.objects.update(fresh_until=timezone.now())
    with django_assert_num_queries(1):
        count_if_due()
    assert api(curator).get("/api/v1/dashboard/").json()["stale"]
    count_if_due()
    assert api(curator).get("/api/v1/dashboard/").json()["figures"]["queue"]["size"] == 1


def test_more_submissions_cost_no_more_queries(waiting, curator, client):
    client.force_login(curator)

    def add_and_count(many):
        for _ in range(many):
            first = waiting("C", says="D")
            for submission in (first, waiting("D", star=first.star)):
                decide(submission, by=curator, decision="accept")
            decide(waiting(), by=curator, decision="defer", comment="Later.")
            waiting()
        Figures.objects.all().delete()
        count_if_due()
        client.get("/review/grid/")
        with CaptureQueriesContext(connection) as queries:
            assert {client.get(address).status_code for address in LISTS} == {200}
        return len(queries)

    assert add_and_count(1) == add_and_count(5)


def test_a_long_history_and_queue_cost_the_desk_no_more_queries(waiting, curator, colleague, client):
    client.force_login(curator)

    def add_and_count(many):
        first = waiting()
        for _ in range(many):
            decide(waiting(star=first.star), by=curator, decision="accept")
            decide(first, by=colleague, decision="defer", comment="Later.")
            waiting()
        with CaptureQueriesContext(connection) as queries:
            assert client.get(f"/review/desk/{first.pk}/").status_code == 200
            assert client.post(f"/review/desk/{first.pk}/", {"verdict": "accept"}).status_code == 302
        return len(queries)

    assert add_and_count(1) == add_and_count(5)


@pytest.mark.parametrize("address", [*LISTS, "/review/desk/"])
def test_an_empty_portal_shows_each_page_to_curators_only(curator, contributor, client, address):
    client.force_login(contributor)
    assert client.get(address).status_code == 403
    client.force_login(curator)
    assert client.get(address).status_code == 200
    count_if_due()
    assert client.get(address).status_code == 200
