"""`ebportal up` with real workers, on whichever database and broker the environment names."""

import io
import re
import subprocess
import sys
import zipfile
from signal import SIGKILL, SIGTERM

import boto3
import psutil
import pytest
import requests
from moto.server import ThreadedMotoServer

from tests.portal import EBPORTAL, Client, Portal, free_port, own_database, running_portal, wait
from tests.synthetic import archive, synthetic, table

STAR = synthetic("D")


@pytest.fixture(scope="module")
def portal():
    with running_portal() as running:
        running.first_words = wait(lambda: "first admin" in (log := running.log.read_text()) and log, 30)
        running.contributor, running.admin = running.user("ada", "contributor"), running.user("dora", "admin")
        running.first = running.contributor.upload(table(STAR), period=STAR.period, name="Çanakkale 1")
        yield running


def test_the_start_names_its_address_and_lets_the_first_admin_in(portal):
    assert re.search(rf"{portal.url}/accounts/first-admin/\w+/", portal.first_words)


def test_the_loop_runs_from_upload_to_retraining_and_release(portal):
    assert portal.first["light_curves"][0]["prediction"]["morphology"] == "D"
    assert portal.contributor.upload(b"")["status"] == "failed"
    batch = portal.contributor.call("POST", "batches/", files={"file": ("batch.zip", archive(6))})["id"]
    wait(lambda: portal.contributor.call("GET", f"batches/{batch}/")["counts"].get("in_review") == 6, 120)
    for row in portal.admin.every(f"submissions/?batch={batch}"):
        decision = {"decision": "accept", "morphology": row["morphology"]}
        portal.admin.call("POST", f"submissions/{row['id']}/reviews/", json=decision)
    run = portal.admin.call("POST", "training-runs/", json={})
    run = portal.admin.until(f"training-runs/{run['id']}/", busy={"queued", "running"}, seconds=400, pause=0.5)
    assert (run["status"], run["promoted"]) == ("finished", False)
    assert {model["id"]: model["active"] for model in portal.admin.every("models/")}[run["model"]] is False
    release = portal.admin.call("POST", "releases/", json={})
    release = portal.admin.until(f"releases/{release['id']}/", busy={"building"}, pause=0.5)
    assert "manifest.csv" in zipfile.ZipFile(io.BytesIO(requests.get(release["download_url"]).content)).namelist()


def test_the_web_processes_stay_small_and_without_tensorflow(portal):
    web = portal.processes()["web"]
    for process in [web, *web.children()]:
        assert process.memory_info().rss < 200e6
        if sys.platform == "linux":
            assert not [mapped.path for mapped in process.memory_maps() if "tensorflow" in mapped.path]


def test_status_and_metrics_show_every_process(portal):
    assert wait(lambda: not portal.admin.call("GET", "status/")["missing"], 60, pause=0.5)
    metrics = portal.admin.request("GET", "/metrics").text
    assert 'ebportal_processes{kind="predict"}' in metrics
    assert "django_http_requests_latency_seconds_by_view_method" in metrics
    portal.run("alive", "predict")


def test_a_second_portal_on_the_same_folder_is_refused(portal):
    second = subprocess.run([*EBPORTAL, "up"], env=portal.environment, capture_output=True, text=True, check=False)
    assert (second.returncode, "already running" in second.stderr) == (1, True)


@pytest.mark.deployment
def test_a_killed_process_is_restarted(portal):
    killed = portal.processes()["ingest"]
    killed.kill()
    assert wait(lambda: portal.processes().get("ingest", killed) != killed, 30)


@pytest.mark.deployment
def test_a_backup_of_the_running_portal_restores_onto_s3_and_a_new_database(portal, tmp_path):
    """With DATABASE_URL set, the backup goes from PostgreSQL to SQLite, and from there to PostgreSQL again."""
    before = list(portal.admin.every("submissions/"))
    portal.run("backup", tmp_path / "first.zip")
    between = Portal(tmp_path / "between", DATABASE_URL="")
    between.run("restore", tmp_path / "first.zip")
    with pytest.raises(subprocess.CalledProcessError):
        between.run("restore", tmp_path / "first.zip")
    between.run("backup", tmp_path / "second.zip")

    store = ThreadedMotoServer("127.0.0.1", port := free_port(), verbose=False)
    store.start()
    keys = {"aws_access_key_id": "test", "aws_secret_access_key": "test"}
    s3 = boto3.client("s3", "us-east-1", endpoint_url=f"http://127.0.0.1:{port}", **keys)
    s3.create_bucket(Bucket="portal")
    names = {name.upper(): key for name, key in keys.items()}
    names |= {"EBPORTAL_S3_BUCKET": "portal", "AWS_ENDPOINT_URL": s3.meta.endpoint_url, "CELERY_BROKER_URL": ""}
    with own_database() as database:
        moved = Portal(tmp_path / "moved", **names | database)
        try:
            moved.run("restore", tmp_path / "second.zip")
            moved.start()
            admin = Client(moved.url, portal.admin.token)
            after = list(admin.every("submissions/"))
            assert str(after).replace(moved.url, portal.url).count("Çanakkale 1") == 1
            assert [(row["id"], row["created"], row["prediction"]) for row in after] == [
                (row["id"], row["created"], row["prediction"]) for row in before
            ]
            assert admin.request("GET", after[-1]["uploads"][0]["url"]).content == table(STAR)
            stored = s3.list_objects_v2(Bucket="portal")["KeyCount"]
            assert admin.upload(table(STAR), period=STAR.period)["status"] == "in_review"
            assert s3.list_objects_v2(Bucket="portal")["KeyCount"] == stored + 1
            assert not (moved.data / "files").exists()
        finally:
            moved.stop()
            store.stop()


@pytest.mark.deployment
def test_a_worker_that_was_promised_a_gpu_and_has_none_says_so(portal):
    environment = portal.environment | {"EBPORTAL_REQUIRE_GPU": "1", "CUDA_VISIBLE_DEVICES": ""}
    worker = subprocess.run([*EBPORTAL, "worker", "predict"], env=environment, capture_output=True, check=False)
    assert (worker.returncode, b"NO GPU" in worker.stderr) == (1, True)


@pytest.mark.deployment
def test_ending_the_portal_ends_every_process_and_a_new_start_finds_all_as_it_was(portal):
    def ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    def end(signal):
        everything = psutil.Process(portal.process.pid).children(recursive=True)
        portal.process.send_signal(signal)
        portal.process.wait(30)
        assert wait(lambda: all(map(ended, everything)), 20)

    before = portal.contributor.call("GET", f"submissions/{portal.first['id']}/")
    end(SIGTERM)
    portal.start()
    assert portal.contributor.call("GET", f"submissions/{portal.first['id']}/") == before
    end(SIGKILL)
