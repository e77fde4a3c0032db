"""Fixtures for the portal's tests. Files are synthetic; everything that handles them is real."""

import os

import pytest
from django.core.files.base import ContentFile
from rest_framework.test import APIClient

from tests.synthetic import synthetic, table


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("django_db") or {"db", "transactional_db", "portal"} & set(item.fixturenames):
            item.add_marker("portal")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI has every program, so a skip there hides a fault. It lacks only a GPU and the real light curves."""
    report = yield
    excused = any(reason in str(report.longrepr) for reason in ("GPU", "is absent"))
    if report.skipped and os.environ.get("CI") and not excused:
        report.outcome, report.longrepr = "failed", f"No test may skip in CI: {report.longrepr}"
    return report


def api(user=None):
    client = APIClient()
    client.force_authenticate(user)
    return client


@pytest.fixture
def contributor(django_user_model):
    return django_user_model.objects.create_user("ada", "ada@example.org", role="contributor")


@pytest.fixture
def stranger(django_user_model):
    return django_user_model.objects.create_user("bob", "bob@example.org", role="contributor")


@pytest.fixture
def curator(django_user_model):
    return django_user_model.objects.create_user("cecilia", "cecilia@example.org", role="curator")


@pytest.fixture
def admin(django_user_model):
    return django_user_model.objects.create_user("dora", "dora@example.org", role="admin")


@pytest.fixture(scope="session")
def shipped_row(django_db_setup, django_db_blocker):
    """Storing and checking the shipped model takes seconds, so its file is stored once, and its row kept here."""
    from classifier.models import ModelVersion, SeenStar
    from classifier.networks.folder import SHIPPED
    from classifier.versions import register

    with django_db_blocker.unblock():
        row = ModelVersion.objects.filter(pk=register(SHIPPED).pk)
        fields = row.values("archive", "sha256", "description", "metrics").get()
        row.delete()
        SeenStar.objects.all().delete()
    return fields


@pytest.fixture
def model(db, shipped_row):
    """The shipped model, active."""
    from classifier.models import ModelVersion
    from classifier.versions import activate

    version = ModelVersion.objects.create(**shipped_row)
    activate(version)
    return version


@pytest.fixture
def work(model):
    """Does in this process what the ingest and predict workers do, until nothing waits."""
    from submissions import lookalikes
    from submissions.ingest import ingest_waiting
    from submissions.models import Stage
    from submissions.prelabel import prelabel_waiting

    def drain():
        lookalikes.forget_confirmed()
        while ingest_waiting(Stage.INGEST) or ingest_waiting(Stage.INGEST_LARGE) or prelabel_waiting():
            pass

    return drain


@pytest.fixture
def submitted(contributor, work):
    """Makes a submission of a synthetic star and takes it as far as the review queue."""
    from submissions.intake import store, submit
    from submissions.models import Submission

    def make(shape="C", seed=0, **claim):
        star = synthetic(shape, seed)
        usual = {"contributor": contributor, "name": f"Synthetic {shape} {seed}", "period": star.period}
        submission = Submission(**usual | {"morphology": shape, "evidence": "inspected"} | claim)
        submit(submission, [store(ContentFile(table(star), name="star.csv"))])
        work()
        return Submission.with_trials.get(pk=submission.pk)

    return make
