"""Schemathesis sends whatever the schema allows, and much that it does not."""

import os

import hypothesis
import pytest
import schemathesis
from django.core.management import call_command
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, transaction

from accounts.tokens import issue_token
from ebportal.wsgi import application

EXAMPLES = int(os.environ.get("EBPORTAL_TEST_EXAMPLES", 4))


@pytest.fixture
def open_connection():
    """As Django's test client does: closing the connection after a request would end the test's transaction."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def test_the_schema_is_valid_and_complete(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")


def test_no_request_gives_a_server_error(world, admin, open_connection, settings):
    settings.ALLOWED_HOSTS = ["localhost"]
    headers, faults = {"Authorization": f"Token {issue_token(admin)}"}, set()
    for found in schemathesis.openapi.from_wsgi("/api/v1/schema/", application).get_all_operations():
        operation = found.ok()
        cases = [operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]

        @hypothesis.settings(
            max_examples=EXAMPLES,
            derandomize=True,
            deadline=None,
            phases=[hypothesis.Phase.generate],
            suppress_health_check=list(hypothesis.HealthCheck),
        )
        @hypothesis.given(hypothesis.strategies.one_of(cases), hypothesis.strategies.booleans())
        def send(case, anywhere):
            if "id" in (case.path_parameters or {}) and not anywhere:
                case.path_parameters["id"] = world.ids[case.path.split("/")[3]]
            with transaction.atomic():
                if case.call(headers=headers).status_code >= 500:
                    faults.add(f"{case.method} {case.formatted_path} {case.query} {case.body!r:.300}")
                transaction.set_rollback(True)

        send()
    assert not faults, "\n".join(faults)
