"""Time our reading against Astropy's and pandas's, in CPU time, on synthetic files of the common formats.

    python benchmarks/reading.py

The peers are told each file's format and only parse it. We also work out the format, choose the columns, apply the
flags, sort the points and split the bands.
"""

import io
import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd
from astropy.io import fits
from astropy.table import Table

from lightcurves import read_bytes

SECONDS = 2.0  # spent on each file
SEPARATORS = {"ascii.csv": ",", "ascii.basic": " "}  # of the formats that pandas reads
SUFFIXES = (("", "mag"), ("_ERR", "error"))


def survey(points: int) -> Table:
    rng = np.random.default_rng(0)
    days = 2455000 + np.arange(points) * 0.002 + rng.uniform(0, 0.001, points)
    mag = 12 + 0.5 * np.cos(np.pi * days / 0.7) ** 8 + rng.normal(0, 0.01, points)
    return Table({"hjd": days.round(6), "mag": mag.round(4), "error": rng.uniform(0.01, 0.02, points).round(4)})


def text(table: Table, format: str) -> bytes:
    out = io.StringIO()
    table.write(out, format=format)
    return out.getvalue().encode()


def tess(points: int) -> bytes:
    """A file with the columns of a SPOC light curve."""
    table = survey(points)
    names = ["SAP_FLUX", "SAP_BKG", "PDCSAP_FLUX", "PSF_CENTR1", "PSF_CENTR2", "MOM_CENTR1", "MOM_CENTR2"]
    columns = {name + suffix: table[source].astype("f4") for name in names for suffix, source in SUFFIXES}
    hdu = fits.table_to_hdu(Table({"TIME": table["hjd"] - 2453000, **columns, "QUALITY": np.zeros(points, "i4")}))
    hdu.header.update(TELESCOP="TESS", BJDREFI=2457000, SECTOR=1)
    out = io.BytesIO()
    fits.HDUList([fits.PrimaryHDU(), hdu]).writeto(out)
    return out.getvalue()


def files() -> Iterator[tuple[str, str, bytes]]:
    yield "CSV, 500 rows", "ascii.csv", text(survey(500), "ascii.csv")
    yield "Blank-separated, 500 rows", "ascii.basic", text(survey(500), "ascii.basic")
    yield "CSV, 20,000 rows", "ascii.csv", text(survey(20_000), "ascii.csv")
    yield "CSV, 1,000,000 rows", "ascii.csv", text(survey(1_000_000), "ascii.csv")
    yield "ECSV, 5,000 rows", "ascii.ecsv", text(survey(5000), "ascii.ecsv")
    yield "IPAC, 5,000 rows", "ascii.ipac", text(survey(5000), "ascii.ipac")
    yield "CDS, 5,000 rows", "ascii.mrt", text(survey(5000), "ascii.mrt")
    yield "TESS FITS, 20,000 rows", "fits", tess(20_000)
    out = io.BytesIO()
    survey(5000).write(out, format="votable")
    yield "VOTable, 5,000 rows", "votable", out.getvalue()


def astropy_read(data: bytes, format: str) -> Table:
    if format.startswith("ascii"):
        guess = {} if format == "ascii.ecsv" else {"guess": False}
        return Table.read(data.decode(), format=format, **guess)
    return Table.read(io.BytesIO(data), format=format)


def pandas_read(data: bytes, format: str) -> object:
    return pd.read_csv(io.BytesIO(data), sep=SEPARATORS[format])


def best_times(*readers: Callable[[], object]) -> list[float]:
    """The least CPU time of each, run in turns."""
    best, rounds, start = [np.inf] * len(readers), 0, time.process_time()
    while rounds < 3 or time.process_time() - start < SECONDS:
        for i, reader in enumerate(readers):
            began = time.process_time()
            reader()
            best[i] = min(best[i], time.process_time() - began)
        rounds += 1
    return best


def main() -> None:
    print("| File | ebportal (ms) | Astropy (ms) | pandas (ms) |\n|---|---|---|---|")
    for name, format, data in files():
        ours, peer = partial(read_bytes, data, "star"), partial(astropy_read, data, format)
        if len(ours()[0]) != len(peer()):
            raise SystemExit(f"{name}: the two readers disagree on the number of points")
        others = [partial(pandas_read, data, format)] if format in SEPARATORS else []
        cells = [f"{seconds * 1e3:.2f}" for seconds in best_times(ours, peer, *others)] + ["-"] * (not others)
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
