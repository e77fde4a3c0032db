"""Time every page and list call, and the periodic jobs, on PostgreSQL with 50,000 and 500,000 synthetic light curves.

    python -m benchmarks.scale [--keep FOLDER] [--only REGEX] [--repeats N]

With --keep, the databases stay in FOLDER (4 GB), and a later run only times. Two real web servers, one for each size,
are asked in turn, so that whatever else the machine does falls on both alike. The exit status is 1 if a goal is missed.
"""

import argparse
import contextlib
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import django
import numpy as np
import psutil
import requests
from django.conf import settings
from django.db import connection
from django.http import parse_cookie
from django.test import Client
from django.test.utils import CaptureQueriesContext

from tests.portal import EBPORTAL, free_port, wait
from tests.servers import Postgres, Redis

SIZES = (50_000, 500_000)
P95_MS, GROWTH, WEB_MB = 100, 2, 200


def connect(database):
    connection.close()
    connection.settings_dict["NAME"] = database


def fill():
    """Whatever is missing of the databases. Each gets its name only when it is complete."""
    from benchmarks import crowd

    def execute(statement):
        connect("postgres")
        with connection.cursor() as cursor:
            cursor.execute(statement)
            return cursor.description and cursor.fetchall()

    for name, size in [("sown", 0), *((f"curves_{size}", size) for size in SIZES)]:
        if (name,) not in execute("SELECT datname FROM pg_database"):
            start = time.monotonic()
            execute("DROP DATABASE IF EXISTS filling")
            execute(f"CREATE DATABASE filling TEMPLATE {'sown' if size else 'template1'}")
            connect("filling")
            crowd.multiply(size) if size else crowd.sow()
            execute(f"ALTER DATABASE filling RENAME TO {name}")
            print(f"{name}: filled in {time.monotonic() - start:.0f} s", flush=True)


class Site:
    """A web server on one of the databases, and a signed-in client for each user."""

    def __init__(self, size, postgres, stack):
        from benchmarks.calls import CALLS, calls
        from submissions.review.figures import count_if_due

        self.database, self.postgres, port = f"curves_{size}", postgres, free_port()
        connect(self.database)
        count_if_due()
        self.calls, self.url = calls(), f"http://127.0.0.1:{port}"
        self.inside = Client(headers={"Host": "localhost"})  # in this process, where queries can be counted
        self.credentials = {user: _credentials(user) for user in CALLS}
        address = os.environ["DATABASE_URL"].removesuffix("postgres") + self.database
        environment = os.environ | {"DATABASE_URL": address, "EBPORTAL_WEB_PROCESSES": "1"}
        self.server = psutil.Popen([*EBPORTAL, "web", "--port", str(port)], env=environment, stdout=subprocess.DEVNULL)
        stack.callback(self.server.wait)
        stack.callback(self.server.terminate)
        wait(lambda: requests.get(f"{self.url}/healthz").ok, 300, pause=0.3)

    def headers(self, user, path):
        return self.credentials[user][path.startswith(("/api/v1/", "/metrics"))]

    def milliseconds(self, number):
        """By the clock, and of CPU time in the web server and the database."""
        user, _, path = self.calls[number]
        before, start = self.cpu_nanoseconds(), time.perf_counter()
        headers = self.headers(user, path)  # A Cookie header alone would be dropped at a redirect.
        reply = requests.get(self.url + path, headers=headers, cookies=parse_cookie(headers.get("Cookie", "")))
        seconds = time.perf_counter() - start
        assert reply.status_code == 200, f"{path}: {reply.status_code}"
        assert "/login/" not in reply.url, f"{path} asks to sign in."
        return 1000 * seconds, sum(now - before.get(task, 0) for task, now in self.cpu_nanoseconds().items()) / 1e6

    def queries(self, number):
        user, _, path = self.calls[number]
        connect(self.database)
        with CaptureQueriesContext(connection) as made:
            self.inside.get(path, headers=self.headers(user, path), follow=True).getvalue()
        return len(made)

    def cpu_nanoseconds(self):
        spent = {}
        for parent in (self.server.pid, self.postgres):
            for child in Path(f"/proc/{parent}/task/{parent}/children").read_text().split():
                with contextlib.suppress(OSError):  # it has just ended
                    for task in Path(f"/proc/{child}/task").iterdir():
                        spent[task.name] = int((task / "schedstat").read_text().split()[0])
        return spent

    def megabytes(self):
        return max(each.memory_info().rss for each in self.server.children()) / 1e6


def _credentials(pk):
    """The headers of a browser's request, and of a program's."""
    from accounts.models import User
    from accounts.tokens import issue_token

    if pk is None:
        return {}, {}
    user, client = User.objects.get(pk=pk), Client()
    user.auth_token_set.all().delete()
    client.force_login(user)
    cookie = f"{settings.SESSION_COOKIE_NAME}={client.session.session_key}"
    return {"Cookie": cookie}, {"Authorization": f"Token {issue_token(user)}"}


def time_calls(sites, only, repeats):
    """Prints a line for each call and one for each group of them. Gives the number of calls that miss a goal."""
    from benchmarks.calls import GROUPS

    columns = "p95 ms, 50k | p95 ms, 500k | Growth | CPU ms, 50k | CPU ms, 500k | CPU growth | Queries"
    print(f"| Call | User | {columns} | Misses |")
    groups, missing = {group: [] for group in GROUPS}, 0
    for number, (user, name, _) in enumerate(sites[0].calls):
        if not re.search(only, name):
            continue
        queries = [site.queries(number) for site in sites]
        connection.close()
        # The first round only loads templates and warms the database's cache.
        times = np.array([[site.milliseconds(number) for site in sites] for _ in range(repeats + 1)])[1:]
        p95, (clock, cpu) = np.percentile(times[..., 0], 95, axis=0), np.median(times, axis=0).T
        figures = [*p95, clock[1] / clock[0], *cpu, cpu[1] / cpu[0], queries[1]]
        goals = {"time": p95.max() > P95_MS, "growth": figures[2] > GROWTH, "queries": queries[1] > queries[0]}
        missed = [goal for goal, misses in goals.items() if misses]
        missing += bool(missed)
        groups[next(group for group, pattern in GROUPS.items() if re.search(pattern, name))].append(figures)
        print(f"| {name} | {user or ''} | {_cells(figures)} | {', '.join(missed)} |", flush=True)
    print(f"\n| The worst of | Calls | {columns} |\n|{'---|' * 9}")
    for group, rows in groups.items():
        if rows:
            print(f"| {group} | {len(rows)} | {_cells(np.max(rows, axis=0))} |")
    return missing


def _cells(figures):
    return "{:.0f} | {:.0f} | {:.1f} | {:.0f} | {:.0f} | {:.1f} | {:.0f}".format(*figures)


def time_jobs(only):
    """The sweep and each job that it nudges, with no work waiting; and the two that have work now and then."""
    from catalogue.models import LookalikeRound
    from ebportal.celery import app
    from submissions.models import Figures

    app.loader.import_default_modules()
    jobs = {name: lambda: None for name in ("ebportal.sweep", *settings.JOBS)}
    jobs["submissions.count, when due"] = lambda: Figures.objects.all().delete()
    jobs["catalogue.lookalikes, in a round"] = lambda: LookalikeRound.objects.all().delete()
    print("\n| Job | ms, 50k | ms, 500k |\n|---|---|---|")
    for name, prepare in jobs.items():
        if not re.search(only, name):
            continue
        spent = []
        for size in SIZES:
            connect(f"curves_{size}")
            LookalikeRound.objects.update_or_create(pk=1, defaults={"due": "2999-01-01T00:00Z"})
            for _ in range(2):  # the first loads the job's code
                prepare()
                start = time.perf_counter()
                app.tasks[name.partition(",")[0]].run()
            spent.append(f"{1000 * (time.perf_counter() - start):.0f}")
        print("|", " | ".join([name, *spent]), "|", flush=True)


@contextlib.contextmanager
def filled(folder):
    """Starts the servers, sets Django up for them, and gives the id of PostgreSQL's first process."""
    folder.mkdir(exist_ok=True)
    postgres, redis = Postgres(folder), Redis()
    with contextlib.ExitStack() as stack:
        postgres.start()
        stack.callback(postgres.call, "stop", "--mode", "fast")
        redis.start()
        stack.callback(redis.stop)
        os.environ.update(DATABASE_URL=postgres.url, CELERY_BROKER_URL=redis.url, EBPORTAL_DATA=str(folder / "portal"))
        os.environ["DJANGO_SETTINGS_MODULE"] = "ebportal.settings"
        django.setup()
        fill()
        yield int((folder / "data/postmaster.pid").read_text().split()[0])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--keep", type=Path, metavar="FOLDER")
    parser.add_argument("--only", default="", metavar="REGEX", help="Only the calls and jobs that match.")
    parser.add_argument("--repeats", type=int, default=20)
    options = parser.parse_args()
    with contextlib.ExitStack() as stack:
        folder = options.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        postgres = stack.enter_context(filled(folder.resolve()))
        sites = [Site(size, postgres, stack) for size in SIZES]
        missing = time_calls(sites, options.only, options.repeats)
        memory = max(site.megabytes() for site in sites)
        time_jobs(options.only)
    print(f"\n{missing} calls miss a goal. The largest web process has {memory:.0f} MB.")
    return bool(missing or memory > WEB_MB)


if __name__ == "__main__":
    sys.exit(main())
