"""Build and download a release of 1,000 and of 10,000 synthetic curves of 400 points, on SQLite.

python -m benchmarks.release [CURVES...]
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
import tracemalloc
import uuid


def fill(count):
    """One star takes the real way, and its rows are copied."""
    from accounts.models import User
    from ebportal.preparation import prepare_database
    from submissions.models import LightCurve, Star, Submission
    from tests.catalogue.stars import accepted

    prepare_database()
    admin = User.objects.create_user("admin", role="admin")
    submission = accepted(admin, admin, ra=1, dec=1, synthetic=True)
    rows = {Star: Star.objects, Submission: Submission.objects, LightCurve: LightCurve.objects}
    rows = {model: manager.values().get() for model, manager in rows.items()}
    numbers = range(submission.pk + 1, count + 1)
    Star.objects.bulk_create(Star(**rows[Star] | {"id": n, "uid": uuid.uuid4()}) for n in numbers)
    Submission.objects.bulk_create(Submission(**rows[Submission] | {"id": n, "star_id": n}) for n in numbers)
    LightCurve.objects.bulk_create(LightCurve(**rows[LightCurve] | {"id": n, "submission_id": n}) for n in numbers)


def build(count):
    from django.test import Client

    import catalogue.releases.contents  # noqa: F401  (so that loading it is not timed)
    from accounts.models import User
    from tests.catalogue.stars import published

    client = Client(headers={"Host": "localhost"})
    client.get("/api/v1/releases/0/release.zip")
    start = time.process_time()
    release = published(User.objects.get())
    seconds, peak = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    tracemalloc.start()
    sent = sum(map(len, client.get(f"/api/v1/releases/{release.pk}/release.zip").streaming_content))
    print(
        f"{release.summary['curves']:,} curves: {count / seconds:.0f} a CPU second, {peak:.0f} MB at the worker's peak;"
        f" the zip's {sent / 1e6:.0f} MB are sent with {tracemalloc.get_traced_memory()[1] / 1e6:.1f} MB"
    )


if __name__ == "__main__":
    if sys.argv[1:2] in (["fill"], ["build"]):
        from ebportal.commands.portal import setup_django

        setup_django()
        {"fill": fill, "build": build}[sys.argv[1]](int(sys.argv[2]))
    else:
        for count in sys.argv[1:] or ["1000", "10000"]:
            with tempfile.TemporaryDirectory() as folder:
                for step in ("fill", "build"):  # each in a process of its own, for its peak of memory
                    environment = os.environ | {"EBPORTAL_DATA": folder, "CELERY_BROKER_URL": "memory://localhost"}
                    subprocess.run([sys.executable, "-m", __spec__.name, step, count], env=environment, check=True)
