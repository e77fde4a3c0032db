"""Making a batch's zip from a manifest on disk."""

import os
import zipfile
from pathlib import Path
from typing import IO

from lightcurves.manifest import read_rows
from submissions.entries import files_named


def pack(manifest: Path, out: IO[bytes]) -> None:
    """Zip the manifest with the files that it names. One that is missing is left out, so that its row alone fails."""
    folder, data = manifest.parent.resolve(), manifest.read_bytes()
    names = {name for row in read_rows(data, manifest.name) for name in files_named(row.cells)}
    named = {Path(os.path.normpath(folder / name)) for name in names if not Path(name).is_absolute()}
    files = sorted(path for path in named if os.path.isfile(path))  # noqa: PTH113 (no name makes it raise)
    root = os.path.commonpath([folder, *files])  # a row may reach above the manifest's folder
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
        archive.writestr((folder / "manifest.csv").relative_to(root).as_posix(), data)
        for path in files:
            archive.write(path, path.relative_to(root))
