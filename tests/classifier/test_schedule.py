from datetime import timedelta

import pytest
from django.utils import timezone

from classifier.models import Schedule, TrainingRun
from classifier.runs import request_due_run, reschedule, schedule
from tests.conftest import api

pytestmark = pytest.mark.django_db


def test_a_new_portal_starts_no_run_in_its_first_hour():
    request_due_run()
    assert not TrainingRun.objects.exists()
    assert schedule().next_run > timezone.now() + timedelta(hours=1)


def test_missed_runs_are_made_up_by_one_and_the_time_of_day_is_kept():
    due = timezone.now() - timedelta(days=3, hours=5)
    reschedule(next_run=due)
    request_due_run()
    TrainingRun.objects.update(status="finished")
    request_due_run()
    assert TrainingRun.objects.get().scheduled
    assert schedule().next_run == due + timedelta(days=4)


def test_a_schedule_that_is_switched_off_starts_nothing():
    reschedule(enabled=False, next_run=timezone.now())
    request_due_run()
    assert not TrainingRun.objects.exists()


def test_a_shorter_interval_brings_the_next_run_forward(admin):
    assert api(admin).patch("/api/v1/training-schedule/", {"every_hours": 0}, format="json").status_code == 400
    assert api(admin).patch("/api/v1/training-schedule/", {"every_hours": 2}, format="json").status_code == 200
    assert timedelta(hours=1.9) < schedule().next_run - timezone.now() <= timedelta(hours=2)


def test_a_form_that_was_opened_before_the_last_run_does_not_make_it_due_again(client, admin):
    client.force_login(admin)
    shown, planned = {"next_run": "2020-01-01T03:00", "initial-next_run": "2020-01-01 03:00:00"}, schedule().next_run
    assert client.post("/training-runs/schedule/", {"enabled": "on", "every_hours": 48} | shown).status_code == 302
    assert Schedule.objects.values_list("every_hours", "next_run").get() == (48, planned)
    assert client.post("/training-runs/schedule/", {"every_hours": "often"} | shown).status_code == 422
