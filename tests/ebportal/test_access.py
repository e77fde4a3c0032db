"""Every address, as every role."""

import re
import uuid

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client
from django.urls import get_resolver, reverse

from tests.ebportal.access_rules import ADMIN, RULES

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")


def addresses(patterns=None, route="", namespace=""):
    """Each address's name, route and parameters. Signing in is allauth's, and is tested with the accounts."""
    for entry in patterns or get_resolver().url_patterns:
        if not hasattr(entry, "url_patterns"):
            whole = route + str(entry.pattern)
            yield namespace + (entry.name or whole), whole, list(entry.pattern.regex.groupindex)
        elif entry.namespace != "admin" and getattr(entry.urlconf_name, "__name__", "") != "allauth.urls":
            inner = f"{entry.namespace}:" if entry.namespace else namespace
            yield from addresses(entry.url_patterns, route + str(entry.pattern), inner)


def path_of(name, route, parameters, world):
    values = {"index": 0, "form": "wd.dat", "field": "batch", "prefix": "0", "key": uuid.UUID(int=0)}
    values["upload"] = world.hidden.uploads.get().pk
    if "pk" in parameters:
        values["pk"] = world.ids[re.search(r"([\w-]+)/(<int:pk>|\(\?P<pk>)", route)[1]]
    return reverse(name, kwargs={parameter: values[parameter] for parameter in parameters})


def call(client, method, path):
    """The status and the body, with nothing left changed. A redirect to the sign-in page counts as 401."""
    with transaction.atomic():
        sent = {"file": SimpleUploadedFile("empty.csv", b"\n")}
        reply = client.post(path, sent) if method == "POST" else client.generic(method, path)
        body = reply.getvalue()
        transaction.set_rollback(True)
    assert "script-src" not in (policy := reply.headers["Content-Security-Policy"])
    assert "default-src 'self'" in policy
    return 401 if reply.get("Location", "").startswith("/accounts/login/") else reply.status_code, body


def clients(**users):
    made = {role: Client() for role in ["visitor", *users]}
    for role, user in users.items():
        made[role].force_login(user)
    return made


def test_every_address_has_a_stated_rule():
    assert {name for name, *_ in addresses()} == set(RULES)


def test_every_address_keeps_its_rule_and_shows_outsiders_nothing_unaccepted(
    world, contributor, stranger, curator, admin
):
    faults = []
    for role, client in clients(owner=contributor, stranger=stranger, curator=curator, admin=admin).items():
        for name, route, parameters in addresses():
            path = path_of(name, route, parameters, world)
            reading, changing = RULES[name] if isinstance(RULES[name], tuple) else [RULES[name]] * 2
            methods = METHODS if name.startswith("api:") else METHODS[:2]
            offered = client.options(path).get("Allow", methods) if role in reading else methods
            for method in (method for method in methods if method in offered):
                status, body = call(client, method, path)
                allowed = role in (reading if method == "GET" else changing)
                if status != 405 and (status >= 500 or allowed == (status in (401, 403, 404))):
                    faults.append(f"{role}: {method} {name} gave {status}")
                if role in ("visitor", "stranger") and b"Secret" in body:
                    faults.append(f"{role}: {method} {name} shows what is not accepted")
    assert not faults, "\n".join(faults)


def test_djangos_admin_is_for_admins(contributor, curator, admin):
    for role, client in clients(owner=contributor, curator=curator, admin=admin).items():
        assert (client.get("/admin/accounts/user/").status_code == 200) == (role in ADMIN)


def test_a_star_without_an_accepted_submission_is_hidden(world, client):
    for name in ("star", "api:star-detail"):
        assert client.get(reverse(name, args=[world.hidden.star_id])).status_code == 404
