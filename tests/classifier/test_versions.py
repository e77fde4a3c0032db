"""Activating, downloading, pruning and losing model files."""

import hashlib
import io
import zipfile
from pathlib import Path

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from classifier import serving, versions
from classifier.models import ModelVersion
from classifier.networks.folder import SHIPPED
from classifier.networks.model import Model
from classifier.versions import activate, active_version
from submissions.relabel import requeue_outdated
from tests.conftest import api

pytestmark = pytest.mark.django_db


def version_of(content, **fields):
    name = default_storage.save("models/copy.zip", ContentFile(content))
    return ModelVersion.objects.create(archive=name, sha256=hashlib.sha256(content).hexdigest(), **fields)


def child(parent):
    """A version with a file of its own, made active."""
    activate(version := version_of(versions.packed(parent).read(), parent=parent))
    return version


def test_pruning_spares_the_newest_candidates_and_every_version_that_was_ever_active():
    made = [version_of(b"weights") for _ in range(10)]
    activate(made[0])
    activate(made[2])
    versions.prune()
    pruned = [made[1], made[3], made[4]]
    assert [version for version in made if not default_storage.exists(version.archive.name)] == pruned
    assert list(ModelVersion.objects.filter(archive="").order_by("pk")) == pruned


def test_a_pruned_version_can_be_neither_downloaded_nor_activated(admin):
    version = ModelVersion.objects.create()
    assert api().get(f"/api/v1/models/{version.pk}/").json()["download_url"] is None
    assert api().get(f"/api/v1/models/{version.pk}/download/").status_code == 404
    assert "no longer kept" in api(admin).post(f"/api/v1/models/{version.pk}/activate/").text


def test_anyone_can_download_a_model_that_loads(start_from, tmp_path):
    start_from()
    reply = api().get(api().get("/api/v1/models/").json()["results"][0]["download_url"], HTTP_ACCEPT="application/zip")
    zipfile.ZipFile(io.BytesIO(reply.getvalue())).extractall(tmp_path)
    assert list(Model.load(tmp_path).networks) == ["profile"]


def test_after_a_change_of_model_or_a_rollback_the_waiting_are_labelled_again(submitted, work, start_from, admin):
    submission, first = submitted(), active_version()
    for version in (start_from(), first):
        assert api(admin).post(f"/api/v1/models/{version.pk}/activate/").json()["active"]
        requeue_outdated()
        work()
        submission.refresh_from_db()
        assert (submission.status, submission.prediction.model) == ("in_review", version)
    assert submission.predictions.count() == 3


@pytest.mark.parametrize("harm", [Path.unlink, lambda path: path.write_bytes(path.read_bytes()[:1000])])
def test_a_corrupt_model_gives_way_to_its_ancestor_and_not_to_one_that_was_rolled_back(start_from, harm):
    first = start_from()
    second = child(first)
    child(second)
    activate(second)
    harm(Path(second.archive.path))
    serving._warm.clear()
    assert serving.active_model()[0] == active_version() == first


def test_with_every_file_corrupt_the_shipped_model_takes_over():
    activate(first := version_of(b"weights"))
    for version in (first, child(first)):
        Path(version.archive.path).write_bytes(b"")
    version, _ = serving.active_model()
    assert version.card == (SHIPPED / "README.md").read_text(encoding="utf-8")


def test_a_corrupt_file_is_never_served_or_activated_until_it_is_put_back(start_from, admin):
    first = start_from()
    second = child(first)
    path, address = Path(second.archive.path), f"/api/v1/models/{second.pk}/"
    sound = path.read_bytes()
    serving.active_model()
    path.write_bytes(sound[::-1])
    assert api().get(f"{address}download/").status_code == 404
    assert serving.active_model()[0] == first
    assert api(admin).post(f"{address}activate/").status_code == 400
    path.write_bytes(sound)
    assert api(admin).post(f"{address}activate/").json()["active"]
