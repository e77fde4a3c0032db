"""A portal on PostgreSQL and Redis under load. The curves are synthetic.

python -m benchmarks.load crowd [--clients 50] [--seconds 300]   browsing and uploading at once
python -m benchmarks.load memory [--curves 50000]                the workers' memory over many curves
python -m benchmarks.load workers [--curves 1500]                throughput with one and two reading workers
"""

import argparse
import collections
import itertools
import random
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

import requests

from benchmarks.batch import cpu_seconds
from tests.portal import running_portal, wait
from tests.servers import servers
from tests.synthetic import CLASSES, archive, synthetic, table

PAGES = ["/", "/stars/", "/stars/?q=Synthetic+1", "/models/", "/releases/", "stars/", "submissions/", "models/"]
BATCH = 5000


def send_batch(client, curves, first=0):
    """Seconds from sending a batch until every row has its pre-label."""
    zipped, began = archive(curves, first), time.monotonic()
    path = f"batches/{client.call('POST', 'batches/', files={'file': ('batch.zip', zipped)})['id']}/"
    wait(lambda: client.call("GET", path)["counts"].get("in_review") == curves, 3600, pause=0.5)
    return time.monotonic() - began


def megabytes(portal):
    """The resident memory of each kind of process; of the web server, its largest."""
    return {
        name: round(max(each.memory_info().rss for each in [process, *process.children()]) / 1e6)
        for name, process in sorted(portal.processes().items())
    }


def crowd(portal, options):
    """Each client pauses for up to two seconds between requests, and every tenth request is an upload."""
    contributor, admin = portal.user("contributor", "contributor"), portal.user("admin", "admin")
    send_batch(contributor, 200)
    for row in admin.every("submissions/"):
        admin.call("POST", f"submissions/{row['id']}/reviews/", json={"decision": "accept"})
    pages = PAGES + [f"/stars/{star['id']}/" for star in admin.call("GET", "stars/")["results"][:3]]
    stars, numbers = [synthetic(shape) for shape in CLASSES], itertools.count()
    deadline = time.monotonic() + options.seconds

    def one_request(rng):
        if rng.random() > 0.1:
            return contributor.request("GET", rng.choice(pages))
        star = rng.choice(stars)
        file = "star.csv", b"# Synthetic %d\n" % next(numbers) + table(star)
        return contributor.request("POST", "submissions/", data={"period": star.period}, files={"file": file})

    def browse(seed):
        rng, seen = random.Random(seed), []
        while time.monotonic() < deadline:
            time.sleep(rng.uniform(0, 2))
            began = time.monotonic()
            try:
                outcome = one_request(rng).status_code
            except requests.RequestException as error:
                outcome = type(error).__name__
            seen.append((outcome, time.monotonic() - began))
        return seen

    with ThreadPoolExecutor(options.clients) as pool:
        outcomes, times = zip(*itertools.chain(*pool.map(browse, range(options.clients))), strict=True)
    wait(lambda: not admin.call("GET", "submissions/?status=processing")["results"], 120)
    percentiles = statistics.quantiles(times, n=100)
    print(f"Answers: {dict(collections.Counter(outcomes))}")
    print(f"Median {percentiles[49] * 1000:.0f} ms, p95 {percentiles[94] * 1000:.0f} ms")
    print("Submissions:", dict(collections.Counter(row["status"] for row in admin.every("submissions/?page_size=500"))))
    print("MB:", megabytes(portal))


def memory(portal, options):
    contributor, before = portal.user("contributor", "contributor"), None
    for first in range(0, options.curves or 50_000, BATCH):
        seconds = send_batch(contributor, BATCH, first)
        print(f"{first + BATCH:,} curves, {BATCH / seconds:.0f} a second. MB: {megabytes(portal)}", flush=True)
        before = before or portal.processes()
    assert portal.processes() == before, "a process was restarted"


def workers(portal, options):
    """`ebportal up` has two workers that read curves, `ingest` and `large`. Pausing the first leaves one."""
    contributor, curves = portal.user("contributor", "contributor"), options.curves or 1500
    send_batch(contributor, 60)
    print(f"Two reading workers: {curves / send_batch(contributor, curves, 60):.0f} curves a second")
    before, ingest = cpu_seconds(portal), portal.processes()["ingest"]
    ingest.suspend()
    try:
        print(f"One reading worker: {curves / send_batch(contributor, curves, 60 + curves):.0f} curves a second")
    finally:
        ingest.resume()
    spent = {name: round((total - before[name]) / curves * 1000, 1) for name, total in cpu_seconds(portal).items()}
    print("Milliseconds of CPU for a curve, with one:", spent)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["crowd", "memory", "workers"])
    parser.add_argument("--clients", type=int, default=50)
    parser.add_argument("--seconds", type=int, default=300)
    parser.add_argument("--curves", type=int)
    options = parser.parse_args()
    with servers(), running_portal() as portal:
        globals()[options.what](portal, options)


if __name__ == "__main__":
    main()
