"""A zip with a checksum for each member, in the same memory whether it has ten members or a million."""

import hashlib
import pickle
import stat
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from datetime import datetime
from typing import IO, Any

from django.conf import settings

CHECKSUMS = "SHA256SUMS"
COMPRESSED = (".png", ".parquet")


class Archive(ExitStack):
    def __init__(self, file: IO[bytes], dated: datetime) -> None:
        super().__init__()
        self._date = dated.timetuple()[:6]
        self._checksums, directory = self.scratch(), self.scratch()
        self._zip = self.enter_context(zipfile.ZipFile(file, "w"))
        self._zip.filelist = _Directory(directory)  # type: ignore[assignment]

    def scratch(self) -> IO[bytes]:
        """A file that vanishes with the archive, or with the process. It is not in /tmp, which may be memory."""
        return self.enter_context(tempfile.TemporaryFile(dir=settings.DATA_FOLDER))

    def add(self, name: str, data: bytes) -> None:
        self._zip.writestr(self._member(name), data, compresslevel=1)
        self._checksums.write(f"{hashlib.sha256(data).hexdigest()}  {name}\n".encode())

    def add_stream(self, name: str, pieces: Iterable[bytes]) -> str:
        """Add a member of any size, and give its checksum."""
        digest = hashlib.sha256()
        with self._zip.open(self._member(name), "w", force_zip64=True) as member:
            for piece in pieces:
                member.write(piece)
                digest.update(piece)
        self._checksums.write(f"{digest.hexdigest()}  {name}\n".encode())
        return digest.hexdigest()

    def add_file(self, name: str, file: IO[bytes]) -> str:
        file.seek(0)
        return self.add_stream(name, iter(lambda: file.read(2**20), b""))

    def seal(self) -> None:
        """Add the checksums, as `sha256sum --check` reads them."""
        self.add_file(CHECKSUMS, self._checksums)

    def _member(self, name: str) -> zipfile.ZipInfo:
        self._zip.NameToInfo.clear()  # only a reader needs it
        member = zipfile.ZipInfo(name, self._date)
        member.compress_type = zipfile.ZIP_STORED if name.endswith(COMPRESSED) else zipfile.ZIP_DEFLATED
        member.external_attr = (stat.S_IFREG | 0o644) << 16
        return member


class _Directory:
    """Stands in for `ZipFile.filelist`, which would keep half a kilobyte for each member until the end."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._count = file, 0

    def append(self, member: zipfile.ZipInfo) -> None:
        pickle.dump(member, self._file)
        self._count += 1

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Any]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self._count))
