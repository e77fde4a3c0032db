"""Send a batch to a real portal in the default set-up, and time it and single uploads beside it.

    python -m benchmarks.batch FOLDER

FOLDER holds `manifest.csv` and its light curves.
"""

import argparse
import csv
import io
import statistics
import time
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from tests.portal import running_portal, wait

PAUSE = 1.0  # seconds between single uploads


def cpu_seconds(portal):
    """By process; the web server's children count with it."""
    return {
        name: sum(sum(each.cpu_times()[:2]) for each in [process, *process.children(recursive=True)])
        for name, process in portal.processes().items()
    }


def workers_are_warm(admin):
    alive = {process["kind"] for process in admin.call("GET", "status/")["processes"] if process["alive"]}
    return {"ingest", "large", "predict"} <= alive


def zipped(folder, rows):
    manifest, data = io.StringIO(), io.BytesIO()
    writer = csv.DictWriter(manifest, list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    with ZipFile(data, "w", ZIP_DEFLATED) as archive:
        archive.writestr("manifest.csv", manifest.getvalue())
        for row in rows:
            archive.write(folder / row["file"], row["file"])
    return data.getvalue()


def single(client, folder, row):
    """Seconds from the upload to its answer."""
    start = time.monotonic()
    client.upload((folder / row["file"]).read_bytes(), name=row["name"], period=row["period"])
    return time.monotonic() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--curves", type=int, default=1500)
    arguments = parser.parse_args()
    with (arguments.folder / "manifest.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))[: arguments.curves]
    archive = zipped(arguments.folder, rows)
    with running_portal() as portal:
        sender = portal.user("sender", "contributor")
        admin = portal.user("admin", "admin")
        wait(lambda: workers_are_warm(admin), 600, pause=1)
        single(admin, arguments.folder, rows[0])
        before, start, waits = cpu_seconds(portal), time.monotonic(), []
        batch = sender.call("POST", "batches/", files={"file": ("batch.zip", archive)})
        last_single = start
        while not batch["error"] and (not batch["total"] or batch["counts"]["processing"]):
            if time.monotonic() > last_single + PAUSE:
                waits.append(single(admin, arguments.folder, rows[len(waits) % len(rows)]))
                last_single = time.monotonic()
            else:
                time.sleep(0.25)
            batch = sender.call("GET", f"batches/{batch['id']}/")
        seconds, after = time.monotonic() - start, cpu_seconds(portal)
    total = batch["total"]
    print(batch["error"] or {status: count for status, count in batch["counts"].items() if count})
    print(f"{total:,} curves in {seconds:.1f} s: {total / seconds:.1f} a second")
    print(f"{len(waits)} single uploads beside it: median {statistics.median(waits):.2f} s, worst {max(waits):.2f} s")
    print("CPU time for each curve of the batch, the single uploads' share included:")
    used = {name: 1000 * (after[name] - before[name]) / total for name in after}
    for name, milliseconds in (used | {"all": sum(used.values())}).items():
        print(f"  {name:8} {milliseconds:5.1f} ms")


if __name__ == "__main__":
    main()
