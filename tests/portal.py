"""A real portal in processes of its own, for the tests and benchmarks that use it from outside."""

import contextlib
import os
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import psutil
import requests

EBPORTAL = [sys.executable, "-P", "-m", "ebportal"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait(look, seconds, pause=0.05):
    """The first true value of `look()`, through any restart of the server."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with contextlib.suppress(requests.ConnectionError):
            if seen := look():
                return seen
        time.sleep(pause)
    raise TimeoutError(f"Still waiting after {seconds} s.")


class Client:
    def __init__(self, url, token):
        self.api, self.token = f"{url}/api/v1/", token
        self.headers = {"Authorization": f"Token {token}"}

    def request(self, method, path, **options):
        return requests.request(method, urljoin(self.api, path), headers=self.headers, timeout=120, **options)

    def call(self, method, path, **options):
        reply = self.request(method, path, **options)
        assert reply.ok, f"{method} {path}: {reply.status_code} {reply.text[:500]}"
        return reply.json()

    def every(self, path):
        while path:
            page = self.call("GET", path)
            yield from page["results"]
            path = page["next"]

    def until(self, path, *, busy, seconds=120, pause=0.05):
        """The item at `path`, once its status is none of `busy`."""
        return wait(lambda: (item := self.call("GET", path))["status"] not in busy and item, seconds, pause)

    def upload(self, data, filename="star.csv", **fields):
        """Send one file, and wait for its pre-label or its error."""
        made = self.call("POST", "submissions/", data=fields, files={"file": (filename, data)})
        return self.until(f"submissions/{made['id']}/", busy={"processing"})


class Portal:
    """`ebportal up` on the folder `data`. Its output is in `log`."""

    def __init__(self, data, **environment):
        self.data, self.port = Path(data), free_port()
        self.url, self.log = f"http://127.0.0.1:{self.port}", self.data.with_suffix(".log")
        self.environment = os.environ | {"EBPORTAL_DATA": str(data)} | environment
        self.process = None

    def start(self, *options, command=EBPORTAL):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                [*command, "up", "--port", str(self.port), *map(str, options)],
                env=self.environment,
                cwd=self.data.parent,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        wait(self.healthy, 400, pause=0.3)

    def healthy(self):
        assert self.process.poll() is None, self.log.read_text()
        return requests.get(f"{self.url}/healthz", timeout=30).ok

    def stop(self):
        if self.process:
            self.process.terminate()
            self.process.wait(60)

    def processes(self):
        """The supervised processes, by name: web, beat, and each kind of worker."""
        found = {}
        for child in psutil.Process(self.process.pid).children():
            with contextlib.suppress(psutil.Error, ValueError):
                words = child.cmdline()
                name, *rest = words[words.index("ebportal") + 1 :]
                found[rest[0] if name == "worker" else name] = child
        return found

    def run(self, *arguments):
        return subprocess.check_output([*EBPORTAL, *map(str, arguments)], env=self.environment, text=True)

    def user(self, name, role):
        return Client(self.url, self.run("adduser", name, "--role", role).split()[-1])


@contextlib.contextmanager
def own_database():
    """Where DATABASE_URL names a PostgreSQL server, the environment for a new, empty database on it."""
    if not (url := os.environ.get("DATABASE_URL")):
        yield {}
        return
    import psycopg2

    def execute(statement):
        with contextlib.closing(psycopg2.connect(url)) as connection:
            connection.autocommit = True
            connection.cursor().execute(statement)

    name = f"ebportal_{os.urandom(6).hex()}"
    execute(f"CREATE DATABASE {name}")
    try:
        yield {"DATABASE_URL": urlsplit(url)._replace(path=f"/{name}").geturl()}
    finally:
        execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextlib.contextmanager
def running_portal(*options, **environment):
    """A new portal, with a data folder and a database of its own, that is stopped afterwards."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, own_database() as database:
        portal = Portal(Path(folder) / "data", **database | environment)
        try:
            portal.start(*options)
            yield portal
        finally:
            portal.stop()
