import re

import pytest
from django.core.exceptions import ValidationError
from knox.models import AuthToken

from accounts.enrolment import enrol, first_admin_link
from accounts.models import User
from accounts.tokens import issue_token

pytestmark = pytest.mark.django_db

PASSWORD = "eclipse at dawn 7"


def link_in(mail):
    return re.search(r"http://testserver(\S+)", mail.body)[1]


def signed_in(client):
    return client.get("/accounts/profile/").status_code == 200


def test_a_new_account_works_only_once_its_address_is_verified(client, mailoutbox):
    client.post("/accounts/signup/", {"username": "eve", "email": "eve@example.org", "password1": PASSWORD})
    client.post("/accounts/login/", {"login": "eve", "password": PASSWORD})
    assert not signed_in(client)
    client.post(link_in(mailoutbox[0]))
    client.post("/accounts/login/", {"login": "EVE@example.org", "password": PASSWORD})
    assert signed_in(client)
    assert User.objects.get().role == "contributor"


def test_an_operators_account_signs_in_without_an_address(client):
    enrol("eve", role="curator", password=PASSWORD)
    client.post("/accounts/login/", {"login": "eve", "password": PASSWORD})
    assert signed_in(client)


def test_a_forgotten_password_is_reset_by_mail(client, mailoutbox):
    enrol("eve", role="contributor", password="forgotten", email="eve@example.org")
    client.post("/accounts/password/reset/", {"email": "eve@example.org"})
    client.post(client.get(link_in(mailoutbox[0])).url, {"password1": PASSWORD, "password2": PASSWORD})
    assert User.objects.get().check_password(PASSWORD)


def test_a_name_is_taken_in_any_letter_case(contributor):
    with pytest.raises(ValidationError, match="already an account"):
        enrol("ADA", role="admin", password=PASSWORD)


def test_the_first_admin_link_works_once_and_only_with_its_key(client):
    link, form = first_admin_link(), {"username": "eve", "password": PASSWORD}
    assert client.post("/accounts/first-admin/0123/", form).status_code == 404
    assert client.post(link, form).status_code == 302
    assert User.objects.get().is_admin
    assert signed_in(client)
    assert client.post(link, form | {"username": "mallory"}).status_code == 404
    assert first_admin_link() is None


def test_a_token_is_stored_hashed_and_only_its_owner_revokes_it(client, contributor, stranger):
    token, other = issue_token(contributor), issue_token(stranger)
    stored = AuthToken.objects.values().get(user=contributor)
    assert token not in str(stored)

    def call(method, path, key):
        return client.generic(method, f"/api/v1/{path}", headers={"Authorization": f"Token {key}"}).status_code

    assert call("DELETE", f"tokens/{stored['token_key']}/", other) == 404
    assert call("GET", "submissions/", token) == 200
    assert call("DELETE", f"tokens/{stored['token_key']}/", token) == 204
    assert call("GET", "submissions/", token) == 401


def test_orcid_is_offered_only_where_it_is_configured(client, settings):
    assert b"orcid" not in client.get("/accounts/login/").content
    settings.SOCIALACCOUNT_PROVIDERS = {"orcid": {"APP": {"client_id": "APP-1", "secret": "s"}}}
    assert b"/accounts/orcid/login/" in client.get("/accounts/login/").content
    assert client.post("/accounts/orcid/login/").url.startswith("https://orcid.org/oauth/authorize?client_id=APP-1")
