"""A throw-away PostgreSQL and Redis on loopback. `python -m tests.servers COMMAND...` runs a command against them."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.portal import free_port, wait


class Postgres:
    def __init__(self, folder):
        self.folder, self.port = Path(folder), free_port()
        self.url = f"postgres://postgres@127.0.0.1:{self.port}/postgres"
        # PostgreSQL refuses to run as root, and Debian keeps its programs off the PATH.
        self.user = "postgres" if os.geteuid() == 0 else None
        debian = map(str, Path("/usr/lib/postgresql").glob("*/bin"))
        self.control = shutil.which("pg_ctl", path=os.pathsep.join([os.environ["PATH"], *debian]))
        if self.user:
            shutil.chown(folder, self.user)
        if not (self.folder / "data").exists():  # a benchmark may keep its database between runs
            self.call("initdb", "-o", "--auth=trust --username=postgres --encoding=UTF8 --no-sync")

    def call(self, *words):
        command = [self.control, "--silent", "--pgdata", self.folder / "data", *words]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder} -c shared_buffers=1GB"
        self.call("start", "--log", self.folder / "log", "-o", options)

    def stop(self):
        self.call("stop", "--mode", "immediate")


class Redis:
    def __init__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        wait(self.listening, 10)

    def listening(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def stop(self):
        self.process.kill()
        self.process.wait()


@contextlib.contextmanager
def servers():
    """Both servers, running, and named in this process's environment."""
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        postgres, redis = Postgres(folder), Redis()
        for name, server in (("DATABASE_URL", postgres), ("CELERY_BROKER_URL", redis)):
            server.start()
            stack.callback(server.stop)
            os.environ[name] = server.url
            stack.callback(os.environ.pop, name)
        yield postgres, redis


if __name__ == "__main__":
    with servers():
        sys.exit(subprocess.call(sys.argv[1:]))
