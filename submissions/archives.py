"""A batch's zip. Nothing is ever extracted to a path: members are looked up by name and read into memory."""

import io
import posixpath
import re
import stat
import unicodedata
import zipfile
import zlib
from collections import defaultdict
from contextlib import suppress
from typing import IO, Any

from django.conf import settings
from django.core.exceptions import ValidationError

from lightcurves.limits import MAX_BYTES

ENTRIES_PER_ROW = 4  # a curve, its image in a release, its folder, and the shadow file that macOS adds
CONTENT_PER_BYTE = 4  # how much larger than the largest archive its content may be
MAX_RATIO = 100  # tables shrink about fivefold, and padded FITS files perhaps twentyfold
SMALL_CONTENT = 50 * 10**6  # bytes; below this, any ratio is harmless
DIRECTORY_BYTES_PER_ENTRY = 300
UTF8_NAME, ENCRYPTED = 0x800, 0x1  # flag bits of the zip format
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError)


class Archive:
    """An opened zip that has passed every check that needs no decompression. Refusals are ValidationErrors."""

    def __init__(self, file: IO[bytes]) -> None:
        self.size = file.seek(0, io.SEEK_END)
        if self.size > settings.BATCH_BYTES:
            raise ValidationError(f"The archive is larger than the limit of {_mb(settings.BATCH_BYTES)}. Split it.")
        guard = _DirectoryGuard(file)
        try:
            self._zip = zipfile.ZipFile(guard)
        except DAMAGE as error:
            raise ValidationError(
                "This is not a zip archive, or it is cut short. Zip manifest.csv together with the files it names."
            ) from error
        guard.watching = False
        self._members: dict[str, list[zipfile.ZipInfo]] = defaultdict(list)
        for member in self._zip.infolist():
            path = _path(member)
            _check_member(member, path)
            if not (path.endswith("/") or _is_litter(path)):
                self._members[spelling(path)].append(member)
        self.check_content(sum(member.file_size for member in self._zip.infolist()))
        self.manifest = self._find_manifest()

    def check_content(self, size: int) -> None:
        """Refuse to unpack `size` bytes if that is too much, or too much for so small an archive."""
        limit = min(CONTENT_PER_BYTE * settings.BATCH_BYTES, max(SMALL_CONTENT, MAX_RATIO * self.size))
        if size > limit:
            raise ValidationError(
                f"The archive unpacks to {_mb(size)}, and the limit for one of its size is {_mb(limit)}. Split it."
            )

    def find(self, name: str) -> zipfile.ZipInfo:
        """The member that the manifest calls `name`. Letter case counts only where it tells two members apart."""
        path = posixpath.join(posixpath.dirname(_path(self.manifest)), name)
        found = self._members.get(spelling(path), [])
        if len(found) > 1:
            found = [member for member in found if posixpath.normpath(_path(member)) == posixpath.normpath(path)]
            if len(found) != 1:
                raise ValidationError(f'Several files in the archive are called "{name[:200]}". Rename all but one.')
        if not found:
            raise ValidationError(f'"{name[:200]}" is not in the archive. Give its path from the manifest\'s folder.')
        if found[0].file_size > MAX_BYTES:
            raise ValidationError(f'"{name[:200]}" is larger than the limit of {MAX_BYTES // 2**20} MB.')
        return found[0]

    def read(self, member: zipfile.ZipInfo) -> bytes:
        try:
            with self._zip.open(member) as file:
                # Asking for the declared size bounds the memory even where the declaration is false.
                return bytes(file.read(member.file_size + 1))  # with 0, the checksum would not be looked at
        except DAMAGE as error:
            raise ValidationError(f'"{_path(member)[:200]}" is damaged in the archive. Zip it again.') from error

    def _find_manifest(self) -> zipfile.ZipInfo:
        """The one nearest the top, so that a folder around everything does no harm."""
        for pattern in (r"manifest\.csv", r".*manifest.*\.(csv|tsv|txt)"):
            paths = [path for path in self._members if re.fullmatch(pattern, posixpath.basename(path)[-255:])]
            depth = min((path.count("/") for path in paths), default=0)
            found = [member for path in paths if path.count("/") == depth for member in self._members[path]]
            if len(found) > 1:
                names = " and ".join(_path(member)[:200] for member in found[:2])
                raise ValidationError(f"The archive has several manifests, such as {names}. Keep one.")
            if found:
                return found[0]
        raise ValidationError("The archive has no manifest.csv. Add one, with a row for each light-curve file.")


def spelling(path: str) -> str:
    """One spelling for a path, whichever letter case and Unicode form a file system gave it."""
    return unicodedata.normalize("NFC", posixpath.normpath(path)).casefold()


class _DirectoryGuard:
    """`zipfile` reads the directory in one piece and makes an object of each entry; this refuses a huge one first."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self.watching = file, True

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if whence == io.SEEK_SET and not 0 <= offset <= settings.BATCH_BYTES:
            raise zipfile.BadZipFile("It points outside itself.")  # the file's own OSError would pass for an outage
        return self._file.seek(offset, whence)

    def read(self, size: int = -1) -> bytes:
        if not self.watching:
            return self._file.read(size)
        entries = ENTRIES_PER_ROW * settings.BATCH_ROWS
        too_long = size > entries * DIRECTORY_BYTES_PER_ENTRY
        if too_long or (data := self._file.read(size)).count(b"PK\x01\x02") > entries:
            raise ValidationError(f"The archive has more entries than the limit of {entries:,}. Split it.")
        return data


def _path(member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & UTF8_NAME:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()  # macOS writes UTF-8 names without setting the flag
    return name.replace("\\", "/")


def _check_member(member: zipfile.ZipInfo, path: str) -> None:
    if re.match(r"/|[A-Za-z]:/", path) or ".." in path.split("/"):
        fault = "has a path that leads out of the archive. Zip the files from their own folder."
    elif stat.S_IFMT(member.external_attr >> 16) not in (0, stat.S_IFREG, stat.S_IFDIR):
        fault = "is a link or a device. Put the file itself into the archive."
    elif member.flag_bits & ENCRYPTED:
        fault = "is encrypted. Zip it without a password."
    elif member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        fault = "is compressed by an unusual method. Zip it with the usual one, Deflate."  # the others are unbounded
    else:
        return
    raise ValidationError(f'"{path[:200]}" {fault}')


def _is_litter(path: str) -> bool:
    return "__MACOSX" in path.split("/") or posixpath.basename(path).startswith(("._", ".~lock", "~$"))


def _mb(size: int) -> str:
    return f"{size / 10**6:,.0f} MB"
