"""Time and peak memory of reading synthetic files at the limits, and of refusing those beyond.

    python benchmarks/reading_limits.py

Each file is read by a process of its own, whose start-up is counted.
"""

import gzip
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from lightcurves.limits import MAX_BYTES, MAX_POINTS

READ = """
import re, sys, time, lightcurves
try:
    outcome = f"{sum(map(len, lightcurves.read(sys.argv[1]))):,} points"
except lightcurves.ReadError:
    outcome = "refused"
peak = int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1024
print(f"{outcome} | {time.process_time():.1f} | {peak:.0f}")
"""


def table(rows: int, more: int = 0) -> bytes:
    """Time, magnitude and error, and `more` other columns."""
    header = b"hjd,mag,error" + b"".join(b",x%d" % i for i in range(more))
    row = b"\n%.6f,12.%04d,0.0120" + b",1234.5678" * more
    return header + b"".join(row % (2455000 + i / 720, i % 9973) for i in range(rows))


def files() -> Iterator[tuple[str, bytes]]:
    yield "CSV, 200,000 rows", table(200_000)
    plain = table(2_000_000)
    yield "CSV, 2,000,000 rows", plain
    yield "The same, gzipped", gzip.compress(plain, 1)
    yield "The same, in aligned columns", plain.replace(b",", b"   ")
    yield "The same, with decimal commas", plain.replace(b",", b";").replace(b".", b",")
    yield "CSV, 2,000,000 rows of 11 columns", table(2_000_000, more=8)
    yield "Too many rows", b"1 2\n" * (2 * MAX_POINTS)
    yield "Too large once unpacked", gzip.compress(b"1 2\n" * 2**22) * (MAX_BYTES // 2**22)


def main() -> None:
    print("| File | MB | Outcome | CPU (s) | Peak memory (MB) |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "star")
        for name, data in files():
            path.write_bytes(data)
            run = subprocess.run([sys.executable, "-c", READ, path], capture_output=True, text=True, check=True)
            print(f"| {name} | {len(data) / 2**20:.0f} | {run.stdout.strip()} |", flush=True)


if __name__ == "__main__":
    main()
