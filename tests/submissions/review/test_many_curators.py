"""Twenty curators at once, each in a thread with a database connection of its own."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from django.core.exceptions import ValidationError
from django.db import connection

from accounts.models import User
from submissions.models import Review, Star, Submission
from submissions.review import decide
from submissions.review.queue import take_next

pytestmark = pytest.mark.django_db(transaction=True)


def all_at_once(work):
    curators = [User.objects.create(username=f"curator{number}", role="curator") for number in range(20)]
    start = threading.Barrier(len(curators))

    def run(curator):
        try:
            start.wait()
            return work(curator)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(curators)) as threads:
        return list(threads.map(run, curators))


def test_no_two_curators_are_given_the_same_item(waiting):
    everything = [waiting().pk for _ in range(40)]

    def clear_the_queue(curator):
        given = []
        while pk := take_next(curator, {}):
            given.append(pk)
            decide(Submission.objects.get(pk=pk), by=curator, decision="accept")
        return given

    assert sorted(pk for given in all_at_once(clear_the_queue) for pk in given) == everything


def test_curators_who_hold_nothing_never_decide_one_item_twice(waiting):
    star = waiting("D").star
    everything = [*Submission.objects.values_list("pk", flat=True), *(waiting("C", star=star).pk for _ in range(4))]

    def decide_everything(curator):
        turn = curator.pk % len(everything)
        for submission in [Submission.objects.get(pk=pk) for pk in everything[turn:] + everything[:turn]]:
            with suppress(ValidationError):
                decide(submission, by=curator, decision="accept")

    all_at_once(decide_everything)
    assert Counter(Review.objects.values_list("submission", flat=True)) == Counter(everything)
    assert Star.objects.get(pk=star.pk).morphology == "disputed"
