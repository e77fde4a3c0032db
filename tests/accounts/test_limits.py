import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from submissions.models import Submission
from tests.conftest import api


def upload(user, size=10):
    return api(user).post("/api/v1/submissions/", {"file": SimpleUploadedFile("a.csv", b"1" * size)})


def test_an_account_past_its_hourly_uploads_is_told_when_to_return(contributor, stranger, settings):
    settings.UPLOADS_AN_HOUR = 2
    replies = [upload(contributor) for _ in range(3)]
    assert [reply.status_code for reply in replies] == [201, 201, 429]
    assert 0 < int(replies[-1]["Retry-After"]) <= 3600
    assert upload(stranger).status_code == 201
    assert api(contributor).get("/api/v1/submissions/").status_code == 200


def test_uploads_fill_the_quota_and_are_then_refused(contributor):
    contributor.quota_bytes = 15_000
    contributor.save()
    assert upload(contributor, 10_000).status_code == 201
    contributor.refresh_from_db()
    assert contributor.stored_bytes == 10_000
    refusal = upload(contributor, 10_000)
    assert refusal.status_code == 413
    assert "Ask an admin" in refusal.json()["detail"]
    assert Submission.objects.count() == 1


@pytest.mark.django_db
def test_visitors_are_counted_by_address(client, settings):
    settings.TRIALS_AN_HOUR = 1

    def send(address):
        return client.post("/accounts/login/", {"login": "nobody"}, REMOTE_ADDR=address).status_code

    assert [send("127.0.0.2"), send("127.0.0.2"), send("127.0.0.3")] == [200, 429, 200]


@pytest.mark.django_db
def test_a_visitors_oversized_body_is_refused_by_its_header_alone(client):
    refusal = client.post("/", {"file": "x"}, CONTENT_LENGTH=str(10**10))
    assert refusal.status_code == 413
    assert b"larger than the limit" in refusal.content


def test_guessing_a_password_locks_out_even_the_right_one(client, contributor):
    contributor.set_password("the right one")
    contributor.vouched = True
    contributor.save()
    for guess in [*"abcde", "the right one"]:
        reply = client.post("/accounts/login/", {"login": "ada", "password": guess})
    assert b"Too many failed login attempts" in reply.content
