"""Break a running portal in each way that we know of, and check that nothing is lost, doubled or left waiting.

    python -m benchmarks.faults sqlite|postgres [--curves N]

Run it as root on Linux: to fill a disk without harm, it mounts a small one in memory. The curves are synthetic.
"""

import argparse
import collections
import contextlib
import hashlib
import io
import itertools
import os
import sqlite3
import subprocess
import tempfile
import threading
import time
import zipfile
from pathlib import Path

import psutil
import redis
import requests

from tests.portal import Portal, wait
from tests.servers import servers
from tests.synthetic import archive, synthetic, table

PATIENCE = 900  # seconds that any one job may take, faults included


class Faults:
    """Each method is one fault. None repairs anything in the portal: at most it puts the machine back."""

    def __init__(self, portal, disk, postgres=None, broker=None):
        self.portal, self.disk, self.postgres, self.broker = portal, disk, postgres, broker

    def every(self):
        kills = {f"kill {name}": lambda name=name: self.kill(name) for name in self.portal.processes()}
        others = [self.kill_everything, self.deliver_twice, self.fill_disk, self.corrupt_model]
        others += [self.restart_redis_empty, self.restart_postgres] if self.postgres else []
        return kills | {fault.__name__.replace("_", " "): fault for fault in others}

    def kill(self, name):
        kill_tree(wait(lambda: self.portal.processes().get(name), 60))

    def kill_everything(self):
        kill_tree(psutil.Process(self.portal.process.pid))
        self.portal.process.wait()
        time.sleep(1)
        self.portal.start()

    def restart_redis_empty(self):
        self.broker.stop()
        time.sleep(3)
        self.broker.start()

    def restart_postgres(self):
        self.postgres.stop()
        time.sleep(3)
        self.postgres.start()

    def deliver_twice(self, seconds=5):
        if self.broker:
            client, copied, deadline = redis.Redis.from_url(self.broker.url), set(), time.monotonic() + seconds
            with client.monitor() as monitor:
                while time.monotonic() < deadline or not copied:
                    verb, _, rest = monitor.next_command()["command"].partition(" ")
                    if verb == "LPUSH" and rest not in copied:
                        copied.add(rest)
                        client.lpush(*rest.split(" ", 1))
            return
        with contextlib.closing(
            sqlite3.connect(self.portal.data / "broker.sqlite3", timeout=30, autocommit=True)
        ) as file:
            file.execute(
                "CREATE TRIGGER twice AFTER INSERT ON kombu_message BEGIN INSERT INTO kombu_message"
                " (visible, payload, version, queue_id) VALUES (1, new.payload, new.version, new.queue_id); END"
            )
            time.sleep(seconds)
            file.execute("DROP TRIGGER twice")

    def fill_disk(self):
        ballast = self.disk / "ballast"
        with ballast.open("wb", buffering=0) as file:
            os.posix_fallocate(file.fileno(), 0, max(psutil.disk_usage(str(self.disk)).free - 50_000_000, 1))
            file.seek(0, os.SEEK_END)
            deadline = time.monotonic() + 8
            while time.monotonic() < deadline:  # also takes whatever the portal frees meanwhile
                try:
                    file.write(bytes(1_000_000))
                except OSError:
                    time.sleep(0.02)
        ballast.unlink()

    def corrupt_model(self):
        for file in (self.portal.data / "files" / "models").iterdir():
            file.write_bytes(file.read_bytes()[:1000])
        self.kill("predict")  # or it would go on with the copy in its memory


def kill_tree(process):
    for victim in [process, *process.children(recursive=True)]:
        with contextlib.suppress(psutil.NoSuchProcess):
            victim.kill()


class Activities:
    """What goes on meanwhile. Each `start_` gives the path to watch."""

    def __init__(self, portal, curves):
        self.curves, self.numbers = curves, itertools.count()
        self.contributor, self.admin = portal.user("contributor", "contributor"), portal.user("admin", "admin")
        self.acknowledged, self.refused, self.batches = {}, 0, []

    def get(self, path):
        return wait(lambda: (reply := self.admin.request("GET", path)).ok and reply.json(), 180, pause=0.5)

    def post(self, client, path, **options):
        return wait(lambda: (reply := client.request("POST", path, **options)).ok and reply.json(), 180, pause=1)["id"]

    def busy(self, path):
        item = self.get(path)
        if "counts" in item:
            return not item["total"] or item["counts"].get("processing", 0) > 0
        return item["status"] in ("queued", "running", "building")

    def start_batch(self):
        zipped = archive(self.curves, first=len(self.batches) * self.curves)
        self.batches.append(self.post(self.contributor, "batches/", files={"file": ("batch.zip", zipped)}))
        return f"batches/{self.batches[-1]}/"

    def accept(self, count):
        for submission in list(itertools.islice(self.admin.every("submissions/?status=in_review"), count)):
            decision = {"decision": "accept", "morphology": submission["morphology"]}
            self.post(self.admin, f"submissions/{submission['id']}/reviews/", json=decision)

    def start_training(self):
        self.get("submissions/?page_size=1")
        self.accept(1)  # an unchanged set would be skipped
        return f"training-runs/{self.post(self.admin, 'training-runs/', json={})}/"

    def start_release(self):
        self.get("submissions/?page_size=1")
        self.accept(1)
        return f"releases/{self.post(self.admin, 'releases/', json={})}/"

    def upload_until(self, finished):
        star = synthetic("C")
        fields = {"period": star.period, "morphology": "C", "evidence": "inspected"}
        while not finished.wait(0.5):
            data = b"# upload %d\n" % next(self.numbers) + table(star)
            try:
                made = self.contributor.call("POST", "submissions/", data=fields, files={"file": ("one.csv", data)})
                self.acknowledged[made["id"]] = data
            except AssertionError, requests.RequestException:
                self.refused += 1


def check(work):
    wait(lambda: not work.get("submissions/?status=processing&page_size=1")["results"], 120, pause=1)
    # As the contributor, since held-out stars hide their predictions from curators.
    submissions = {row["id"]: row for row in work.contributor.every("submissions/?page_size=500")}
    for row in submissions.values():
        assert row["status"] in ("in_review", "accepted"), row
        assert len(row["uploads"]) == len(row["light_curves"]) == 1, row
        assert row["prediction"], row
    for number, data in work.acknowledged.items():
        assert work.admin.request("GET", submissions[number]["uploads"][0]["url"]).content == data
    assert len({row["uploads"][0]["sha256"] for row in submissions.values()}) == len(submissions), "a file is doubled"
    sizes = collections.Counter(row["batch"] for row in submissions.values())
    assert [sizes[batch] for batch in work.batches] == [work.curves] * len(work.batches), sizes
    for release in work.admin.every("releases/"):
        if release["status"] == "published":
            assert (
                zipfile.ZipFile(io.BytesIO(work.admin.request("GET", release["download_url"]).content)).testzip()
                is None
            )
    (active,) = [model for model in work.admin.every("models/") if model["active"]]
    assert hashlib.sha256(work.admin.request("GET", active["download_url"]).content).hexdigest() == active["sha256"]
    print(
        f"All {len(submissions)} submissions are whole and single, with the {len(work.acknowledged)} acknowledged"
        f" single uploads among them; {work.refused} uploads were refused during a fault."
    )


def run(faults, work):
    finished = threading.Event()
    threading.Thread(target=work.upload_until, args=[finished], daemon=True).start()
    for start in (work.start_batch, work.start_training, work.start_release):
        if start == work.start_training:
            work.accept(min(work.curves, 300))
        paths = [start()]
        for name, fault in faults.every().items():
            if not work.busy(paths[-1]):
                paths.append(start())
            time.sleep(0.5)
            print(f"{paths[-1]}: {name}", flush=True)
            fault()
        began = time.monotonic()
        wait(lambda last=paths[-1]: not work.busy(last), PATIENCE, pause=1)
        ends = [work.get(path).get("counts") or work.get(path)["status"] for path in paths]
        print(f"Ended as {ends}, {time.monotonic() - began:.0f} s after the last fault.", flush=True)
        assert "failed" not in ends
    finished.set()
    time.sleep(2)
    check(work)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("setup", choices=["sqlite", "postgres"])
    parser.add_argument("--curves", type=int, default=2000)
    arguments = parser.parse_args()
    with contextlib.ExitStack() as stack:
        started = stack.enter_context(servers()) if arguments.setup == "postgres" else ()
        disk = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=2g", "tmpfs", disk], check=True)
        stack.callback(subprocess.run, ["umount", "--lazy", disk])
        portal = Portal(disk / "data")
        portal.log = Path(tempfile.mkdtemp()) / "portal.log"
        print(f"The portal's output is in {portal.log}")
        stack.callback(portal.stop)
        portal.start()
        run(Faults(portal, disk, *started), Activities(portal, arguments.curves))


if __name__ == "__main__":
    main()
