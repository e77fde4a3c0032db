import io
import json
import zipfile

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from accounts.models import User
from accounts.tokens import issue_token
from ebportal.personal_data.deletion import erase_leaving
from submissions.curation import curated
from submissions.models import Batch, Review, Star, Submission
from submissions.unpacking import unpack_waiting
from tests.conftest import api
from tests.synthetic import archive, synthetic, table


def accept(submission, curator):
    reply = api(curator).post(f"/api/v1/submissions/{submission.pk}/reviews/", {"decision": "accept"}, format="json")
    assert reply.status_code == 201, reply.data
    submission.refresh_from_db()
    return submission


def delete(user):
    reply = api(user).delete(f"/api/v1/account/?confirm={user.username}")
    while erase_leaving():
        pass
    return reply


def test_the_export_holds_ones_own_files_and_decisions_and_nobody_elses(submitted, contributor, stranger, curator):
    mine = accept(submitted("C", notes="Çanakkale"), curator)
    mine.uploads.update(name="..\\..\\star:1.csv")
    submitted("D", contributor=stranger)
    files = zipfile.ZipFile(io.BytesIO(b"".join(api(contributor).get("/api/v1/account/export/").streaming_content)))

    assert json.loads(files.read("account.json"))["email"] == "ada@example.org"
    (row,) = map(json.loads, files.read("submissions.jsonl").splitlines())
    assert (row["id"], row["notes"], row["label"]) == (mine.pk, "Çanakkale", "C")
    assert json.loads(files.read("reviews-received.jsonl"))["decision"] == "accept"
    (name,) = [name for name in files.namelist() if name.startswith("uploads/")]
    assert (name.rpartition("/")[2], files.read(name)) == (".._.._star_1.csv", table(synthetic("C")))


def test_a_deleted_account_leaves_no_row_or_file_and_takes_nothing_of_others(submitted, contributor, stranger, curator):
    mine = accept(submitted("C", ra=10, dec=10), curator)
    theirs = accept(submitted("D", contributor=stranger), curator)
    api(contributor).post("/api/v1/batches/", {"file": SimpleUploadedFile("batch.zip", archive(3))})
    while unpack_waiting():
        pass
    names = [Batch.objects.get().file.name, *contributor.submissions.values_list("uploads__file", flat=True)]
    assert sum(map(default_storage.exists, names)) == 5

    assert delete(contributor).status_code == 204
    assert not User.objects.filter(pk=contributor.pk).exists()
    assert list(Submission.objects.all()) == list(curated()) == [theirs]
    assert not any(map(default_storage.exists, names))
    assert not Star.objects.get(pk=mine.star_id).public


def test_the_account_closes_before_the_worker_has_run(contributor, client):
    token = {"Authorization": f"Token {issue_token(contributor)}"}
    client.force_login(contributor)
    assert api().delete("/api/v1/account/?confirm=ada", headers=token).status_code == 204
    assert api().get("/api/v1/account/", headers=token).status_code == 401
    assert client.get("/accounts/profile/").status_code == 302
    assert not User.objects.filter(email__contains="ada").exists()


def test_a_curators_decisions_outlive_the_account(submitted, curator):
    accepted = accept(submitted("C"), curator)
    delete(curator)
    assert (list(curated()), Review.objects.get().curator) == ([accepted], None)


@pytest.mark.parametrize("query", ["", "?confirm=bob"])
def test_deleting_needs_the_username(contributor, query):
    assert api(contributor).delete(f"/api/v1/account/{query}").status_code == 400
    assert User.objects.get().is_active


def test_the_only_admin_cannot_leave(admin):
    assert "only admin" in str(delete(admin).data)
    assert User.objects.get().is_active


def test_nobody_raises_their_own_role_or_quota(contributor):
    changes = {"credit_name": "A. Lovelace", "role": "admin", "quota_bytes": 10**15}
    shown = api(contributor).patch("/api/v1/account/", changes, format="json").data
    assert (shown["credit_name"], shown["role"], shown["quota_bytes"]) == ("A. Lovelace", "contributor", 5 * 2**30)
