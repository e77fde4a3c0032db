"""Freezing, building and downloading a release, with what may go wrong meanwhile."""

import errno
import hashlib
import tracemalloc
import uuid
import zipfile
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from catalogue.models import Release
from catalogue.releases import contents as writing
from catalogue.releases.archive import Archive
from catalogue.releases.building import build_waiting
from catalogue.releases.freezing import freeze
from ebportal.personal_data.deletion import delete_account
from jobs import leases
from submissions.review.decisions import decide
from submissions.withdrawal import withdraw
from tests.catalogue.stars import contents, published, rows_of, waiting
from tests.conftest import api


@pytest.fixture(autouse=True)
def own_store(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path


@pytest.fixture
def meanwhile(monkeypatch):
    """Has something happen once, when the worker has written the curves."""

    def arrange(event):
        documents, events = writing.documents, [event]

        def interrupted(*args):
            if events:
                events.pop()()
            return documents(*args)

        monkeypatch.setattr(writing, "documents", interrupted)

    return arrange


def stored(release):
    return default_storage.listdir(f"releases/{release.pk}")[1]


def test_an_admin_makes_a_release_that_anyone_downloads(accepted, admin):
    accepted()
    started = api(admin).post("/api/v1/releases/").json()
    address = f"/api/v1/releases/{started['id']}/"
    assert (started["status"], started["download_url"]) == ("building", None)
    assert api().get(address).status_code == api().get(f"{address}release.zip").status_code == 404
    build_waiting()
    (release,) = api().get("/api/v1/releases/").json()["results"]
    response = api().get(release["download_url"], HTTP_ACCEPT="application/zip")
    data = b"".join(response.streaming_content)
    assert (release["status"], release["number"]) == ("published", 1)
    assert (hashlib.sha256(data).hexdigest(), len(data)) == (release["sha256"], int(response["Content-Length"]))


def test_nobody_else_may_make_one(accepted, curator, client):
    accepted()
    client.force_login(curator)
    assert api().post("/api/v1/releases/").status_code == 401
    assert api(curator).post("/api/v1/releases/").status_code == client.post("/releases/new/").status_code == 403
    assert not Release.objects.exists()


def test_an_empty_set_or_a_second_release_at_once_is_refused(accepted, admin):
    assert "nothing to release" in api(admin).post("/api/v1/releases/").text
    accepted()
    assert api(admin).post("/api/v1/releases/").status_code == 201
    assert "Release 1 is still being built" in api(admin).post("/api/v1/releases/").text
    assert Release.objects.count() == 1


def test_it_holds_the_set_and_the_labels_of_the_moment_of_freezing(accepted, admin, curator):
    submission = accepted("D")
    release = freeze(by=admin)
    accepted("C", 1)
    decide(submission, by=curator, decision="accept", morphology="SD", replaces=submission.review_id)
    build_waiting()
    release.refresh_from_db()
    assert [row["morphology"] for row in rows_of(contents(release))] == ["D"]


def test_what_is_withdrawn_during_the_build_is_not_published(accepted, admin, contributor, meanwhile):
    kept, leaving = accepted("C", 0), accepted("C", 1)
    meanwhile(lambda: withdraw(leaving, by=contributor))
    release = published(admin)
    assert [row["submission"] for row in rows_of(contents(release))] == [str(kept.pk)]
    assert (release.submissions, len(stored(release))) == (1, 1)


def test_a_deleted_account_leaves_it_before_a_worker_has_erased_anything(accepted, admin, stranger, curator, meanwhile):
    kept = accepted("C", 0)
    decide(waiting(stranger, "C", 1), by=curator, decision="accept")
    meanwhile(lambda: delete_account(stranger))
    assert [row["submission"] for row in rows_of(contents(published(admin)))] == [str(kept.pk)]


def test_another_worker_finishes_what_a_killed_one_began(accepted, admin):
    accepted()
    release = freeze(by=admin)
    (dead,) = leases.claim(Release.objects.all())
    default_storage.save(f"releases/{release.pk}/{dead.lease}.zip", ContentFile(b"PK half a file"))
    build_waiting()
    assert Release.objects.get().status == "building"
    Release.objects.update(leased_until=timezone.now() - timedelta(seconds=1))
    build_waiting()
    build_waiting()
    release.refresh_from_db()
    assert contents(release).testzip() is None
    assert len(stored(release)) == 1


def test_a_worker_that_lost_its_lease_publishes_nothing(accepted, admin, meanwhile):
    accepted()
    release = freeze(by=admin)
    meanwhile(lambda: Release.objects.update(lease=uuid.uuid4()))
    build_waiting()
    assert (Release.objects.get().status, stored(release)) == ("building", [])


def test_a_full_disk_only_delays_it(accepted, admin, meanwhile):
    def fill():
        raise OSError(errno.ENOSPC, "No space left on device")

    accepted()
    freeze(by=admin)
    meanwhile(fill)
    with pytest.raises(OSError, match="No space"):
        build_waiting()
    build_waiting()
    assert Release.objects.get().status == "published"


def test_one_that_keeps_killing_its_worker_fails_and_leaves_its_number(accepted, admin):
    accepted()
    failing = freeze(by=admin)
    Release.objects.update(attempts=leases.MAX_ATTEMPTS)
    build_waiting()
    failing.refresh_from_db()
    assert (failing.status, published(admin).number) == ("failed", 1)
    assert "three times" in failing.error


def test_the_zip_takes_no_more_memory_for_ten_times_the_members(tmp_path):
    def peak(members):
        tracemalloc.start()
        with (tmp_path / "a.zip").open("wb") as file, Archive(file, timezone.now()) as archive:
            for number in range(members):
                archive.add(f"{number}.png", b"x")
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert len(zipfile.ZipFile(tmp_path / "a.zip").namelist()) == members
        return most

    assert peak(2000) < 2 * peak(200)
