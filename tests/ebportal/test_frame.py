import json
import re

import pytest
from django.template.loader import render_to_string

pytestmark = pytest.mark.django_db


def test_the_navigation_offers_each_role_what_it_may_open(client, contributor, curator, admin):
    offered = []
    for user in (contributor, curator, admin):
        client.force_login(user)
        header = client.get("/").text.partition("</header>")[0]
        links = dict(re.findall(r'<a href="([^"]+)"[^>]*>([^<]+)</a>', header))
        assert {client.get(address).status_code for address in links} == {200}
        offered.append(set(links.values()))
    assert offered[1] - offered[0] == {"Review"}
    assert "Administration" in offered[2] - offered[1]


def test_only_a_demonstration_says_that_its_stars_are_synthetic(client, settings):
    assert "This is a demonstration" not in client.get("/").text
    settings.DEMO = True
    assert "This is a demonstration" in client.get("/").text


def test_the_page_for_a_fault_needs_no_request():
    assert "A fault in the portal" in render_to_string("500.html")


def test_the_api_manual_has_every_call_of_the_schema_and_no_dead_anchor(client):
    schema, manual = json.loads(client.get("/api/v1/schema/?format=json").content), client.get("/api/").text
    calls = {(method.upper(), path) for path, methods in schema["paths"].items() for method in methods}
    assert set(re.findall(r">([A-Z]+)</span> <code>([^<]+)</code>", manual)) == calls
    assert set(re.findall(r'href="#([^"]+)"', manual)) <= set(re.findall(r' id="([^"]+)"', manual))
