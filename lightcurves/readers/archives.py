"""Compressed files. Their size is checked as they unpack, so that a small one cannot fill the memory."""

import gzip
import io
import zipfile

from lightcurves.limits import MAX_BYTES, check_bytes
from lightcurves.notices import ReadError
from lightcurves.readers.sheet import parsing

MOST_MEMBERS = 2000
CELL_PARTS = ("xl/worksheets/", "xl/media/", "xl/charts/", "xl/calcChain")  # read row by row, or not at all
MOST_OTHER_BYTES = 32 * 2**20  # of a workbook's styles and texts, which are held whole in memory


def unwrap(data: bytes) -> bytes:
    """The file inside a gzip file or a zip of one file. Anything else, a checked workbook too, comes back as it is."""
    if data.startswith(b"\x1f\x8b"):
        with parsing("gzip file"), gzip.open(io.BytesIO(data)) as stream:
            check_bytes(stream.seek(MAX_BYTES + 1))  # unpacks without keeping anything
            stream.seek(0)
            data = stream.read()
    if data.startswith(b"PK\x03\x04"):
        data = _unzip(data)
    if data.startswith(b"ustar", 257):
        raise ReadError("it is a tar archive. Unpack it, and send the files.")
    return data


def _unzip(data: bytes, nested: bool = False) -> bytes:
    several = "it is a zip archive, but not of one file. Unpack it, and send the files or a batch with a manifest."
    if data.count(b"PK\x01\x02") > MOST_MEMBERS:
        raise ReadError(several)
    with parsing("zip archive or workbook"), zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = [m for m in archive.infolist() if not m.is_dir() and not m.filename.startswith("__MACOSX/")]
        # zipfile stops at the size that a member declares, but only deflated data are unpacked in bounded steps.
        check_bytes(sum(member.file_size for member in archive.infolist()))
        if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in archive.infolist()):
            raise ReadError("it is compressed by an unusual method. Unpack it, or use ordinary zip or gzip.")
        if "[Content_Types].xml" in archive.namelist():
            if sum(m.file_size for m in members if not m.filename.startswith(CELL_PARTS)) > MOST_OTHER_BYTES:
                raise ReadError("this workbook holds too much besides its cells. Save the table as CSV.")
            for member in members:
                with archive.open(member) as stream:
                    while stream.read(2**20):  # fails where a member understates its size
                        pass
            return data
        if "mimetype" in archive.namelist():
            raise ReadError("it is an OpenDocument file. Save it as .xlsx or CSV.")
        if len(members) != 1 or nested:
            raise ReadError(several)
        with archive.open(members[0]) as stream:
            inner = stream.read(members[0].file_size)
    return _unzip(inner, nested=True) if inner.startswith(b"PK\x03\x04") else inner
