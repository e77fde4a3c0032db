"""Light curves from files."""

import io
from pathlib import Path

import numpy as np

from lightcurves.curve import LightCurve
from lightcurves.notices import ReadError
from lightcurves.readers.options import ReadOptions


def read(path: str | Path, **options: str | None) -> list[LightCurve]:
    return read_bytes(Path(path).read_bytes(), Path(path).name, ReadOptions(**options))


def read_bytes(data: bytes, name: str, options: ReadOptions | None = None) -> list[LightCurve]:
    try:
        text = io.StringIO(data.decode())
        names = text.readline().strip().split(",")
        table = np.loadtxt(text, delimiter=",", ndmin=2)
        table = table[np.isfinite(table).all(axis=1)]
        time, value, *rest = table[np.argsort(table[:, 0])].T.copy()
    except (ValueError, IndexError) as error:
        raise ReadError(f"{name}: no table of numbers was found.") from error
    return [
        LightCurve(
            time,
            value,
            rest[0] if rest and (rest[0] > 0).all() else None,
            axis="phase" if names[0] == "phase" else "time",
            kind="flux" if names[1] == "flux" else "mag",
            band=options.band if options else None,
            time_offset=0.0 if time[0] > 2e6 else None,
            all_columns=tuple(names),
        )
    ]


def load(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise ReadError(f"{path}: {error.strerror}") from error
