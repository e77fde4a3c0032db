import io
import random
import struct
import tracemalloc
import unicodedata
import zipfile
from contextlib import suppress

import pytest
from django.core.exceptions import ValidationError

from submissions.archives import Archive
from submissions.models import Batch, BatchRow, Upload
from tests.conftest import api
from tests.sending import upload, zipped

GOOD = {"manifest.csv": "file\na.csv", "a.csv": "1 2"}
MEMORY = 10 * 10**6  # bytes


def link():
    member = zipfile.ZipInfo("b.csv")
    member.external_attr = 0o120777 << 16
    return member


def patched(data, offset, form, value):
    """With one field of the last member's directory entry overwritten."""
    changed = bytearray(data)
    struct.pack_into(form, changed, data.rindex(b"PK\x01\x02") + offset, value)
    return bytes(changed)


def peak_memory(call):
    tracemalloc.start()
    try:
        return call(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


HOSTILE = {
    "climbing": (lambda: zipped(GOOD | {"../b.csv": ""}), "leads out"),
    "climbing on Windows": (lambda: zipped(GOOD | {"a\\..\\..\\b.csv": ""}), "leads out"),
    "absolute": (lambda: zipped(GOOD | {"/b.csv": ""}), "leads out"),
    "drive": (lambda: zipped(GOOD | {"C:\\b.csv": ""}), "leads out"),
    "link": (lambda: zipped(GOOD | {link(): "a.csv"}), "is a link"),
    "many entries": (lambda: zipped(GOOD | dict.fromkeys(map(str, range(500)), "")), "more entries"),
    "much content": (lambda: zipped(GOOD | {"b.csv": bytes(60 * 10**6)}), "unpacks to 60 MB"),
    "encrypted": (lambda: patched(zipped(GOOD), 8, "<H", 1), "password"),
    "bzip2": (lambda: zipped(GOOD, zipfile.ZIP_BZIP2), "unusual method"),
    "cut short": (lambda: zipped(GOOD)[:-30], "cut short"),
    "empty": (lambda: b"", "not a zip"),
    "no manifest": (lambda: zipped({"a.csv": ""}), "no manifest.csv"),
    "two manifests": (lambda: zipped({"a/manifest.csv": "", "b/manifest.csv": ""}), "several manifests"),
}


@pytest.mark.parametrize("kind", HOSTILE)
def test_a_hostile_or_broken_archive_is_refused_in_the_request_and_not_kept(contributor, settings, kind):
    settings.BATCH_ROWS = 100
    make, cause = HOSTILE[kind]
    file = upload(make(), "a.zip")
    api(contributor).get("/api/v1/batches/")  # imports are not the archive's doing
    refusal, memory = peak_memory(lambda: api(contributor).post("/api/v1/batches/", {"file": file}))
    assert (refusal.status_code, Batch.objects.count()) == (400, 0)
    assert cause in refusal.json()["file"][0]
    assert memory < MEMORY


def test_a_member_that_lies_about_its_size_fails_its_row_within_bounded_memory(send):
    liar = patched(zipped(GOOD | {"a.csv": bytes(40 * 10**6)}), 24, "<I", 100)
    send(zipped(GOOD))
    batch, memory = peak_memory(lambda: send(liar))
    assert "is damaged" in BatchRow.objects.get(batch=batch["id"]).error
    assert memory < MEMORY


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"manifest.csv": "file\n" + "a.csv\n" * 101}, "limit of 100 rows"),
        ({"manifest.csv": "file\n" + "a.csv\n" * 100, "a.csv": bytes(10**6)}, "unpacks to 100 MB"),
        ({"manifest.csv": "name,period\nA,1"}, 'no column "file"'),
        ({"manifest.csv": "file,name\n"}, "no rows"),
    ],
)
def test_a_manifest_that_cannot_be_used_fails_the_batch_with_its_cause(send, settings, members, cause):
    settings.BATCH_ROWS = 100
    batch = send(zipped(members))
    assert (batch["state"], batch["total"], Upload.objects.count()) == ("failed", 0, 0)
    assert cause in batch["error"]


def as_macos():
    """A folder around all, shadow files, and decomposed UTF-8 names without the flag that says so."""
    name = unicodedata.normalize("NFD", "é").encode()
    members = {"t/": "", "t/manifest.csv": "file\ncurves/bé.csv", "t/curves/bXYZ.csv": "1 2", "t/.DS_Store": "\0"}
    return zipped(members | {"__MACOSX/t/._manifest.csv": "\0"}).replace(b"XYZ", name)


def as_windows():
    """Backslashes, a name in code page 437 and in another letter case, and Excel's semicolons."""
    manifest = "File;Period\r\nCurves\\bé.csv;0,5\r\n".encode("cp1252")
    return zipped({"T\\Manifest.CSV": manifest, "T\\curves\\B~.CSV": "1 2"}).replace(b"B~.CSV", b"B\x82.CSV")


@pytest.mark.parametrize("make", [as_macos, as_windows])
def test_zips_are_read_as_desktops_make_them(send, make):
    assert send(make())["counts"]["processing"] == 1
    assert Upload.objects.get().file.read() == b"1 2"


def test_any_damage_gives_a_message_and_never_a_crash():
    rng, whole, outcomes = random.Random(0), zipped(GOOD), set()
    for _ in range(3000):
        damaged, content = bytearray(whole), None
        for _ in range(rng.randint(1, 3)):
            damaged[rng.randrange(len(damaged))] = rng.choice([0, 255, rng.randrange(256)])
        with suppress(ValidationError):
            archive = Archive(io.BytesIO(damaged))
            content = archive.read(archive.find("a.csv"))
        outcomes.add(content)
    assert outcomes == {None, b"1 2"}
