import subprocess
import sys
from datetime import timedelta

import pytest
from django.utils import timezone

from jobs import leases
from submissions.models import Submission

pytestmark = pytest.mark.django_db


@pytest.fixture
def waiting():
    Submission.objects.bulk_create(Submission(stage="ingest") for _ in range(4))
    return Submission.objects.filter(stage="ingest").order_by("id")


def worker_dies():
    Submission.objects.exclude(lease=None).update(leased_until=timezone.now() - timedelta(seconds=1))


def test_two_claims_never_share_a_row(waiting):
    first, second = leases.claim(waiting, limit=3), leases.claim(waiting, limit=3)
    assert first + second == list(waiting)
    assert leases.claim(waiting) == []


def test_a_worker_that_lost_its_lease_writes_nothing(waiting):
    (slow,) = leases.claim(waiting)
    worker_dies()
    (quick,) = leases.claim(waiting)
    assert slow == quick
    assert not leases.release(slow, name="late")
    assert leases.release(quick, name="in time")
    assert waiting.first().name == "in time"


def test_rows_that_died_together_are_retried_alone(waiting):
    leases.claim(waiting, limit=4)
    worker_dies()
    assert [len(leases.claim(waiting, limit=4)) for _ in range(5)] == [1, 1, 1, 1, 0]


def test_a_full_disk_is_not_held_against_the_row(waiting):
    rows = leases.claim(waiting, limit=4)
    with pytest.raises(OSError, match="No space"), leases.working_on(rows, at_most=timedelta(minutes=1)):
        raise OSError(28, "No space left on device")
    assert [row.attempts for row in leases.claim(waiting, limit=4)] == [1, 1, 1, 1]


def test_work_that_hangs_ends_its_process():
    hang = """
import datetime, time, django; django.setup()
from jobs.leases import working_on
with working_on([], at_most=datetime.timedelta(seconds=0.1)): time.sleep(600)
"""
    ended = subprocess.run([sys.executable, "-c", hang], capture_output=True, text=True, timeout=120, check=False)
    assert ended.returncode == 1
    assert "Timeout" in ended.stderr
