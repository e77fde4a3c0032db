"""The job that writes a frozen release and publishes it."""

import hashlib
import logging
import tempfile
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction

from catalogue.models import Release, ReleaseStatus
from catalogue.releases.freezing import drop_withdrawn
from jobs import leases

log = logging.getLogger(__name__)

TIME_LIMIT = timedelta(hours=12)


class LeaseLost(Exception):
    """Another worker has taken the release over."""


def build_waiting() -> None:
    """Build the release that waits, if there is one. After a crash it starts afresh from the same frozen list."""
    for release in leases.claim(Release.objects.filter(status=ReleaseStatus.BUILDING)):
        try:
            with leases.working_on([release], at_most=TIME_LIMIT):
                _build(release)
        except LeaseLost:
            log.warning("%s was taken over by another worker.", release)
        except ValidationError as error:
            _fail(release, error.messages[0])
        except leases.OUTAGES:
            raise
        except Exception:
            log.exception("%s could not be built.", release)
            _fail(release, "A fault in the portal stopped the work. The worker's log has the details.")
        finally:
            _remove_leftovers(release)


def _build(release: Release) -> None:
    if leases.exhausted(release):
        raise ValidationError("Building it stopped or hung a worker three times, so it was given up.")
    _remove_leftovers(release)
    drop_withdrawn(release)
    while True:
        outcome = _write(release)
        with transaction.atomic():
            if not drop_withdrawn(release):
                leases.release(release, status=ReleaseStatus.PUBLISHED, **outcome)
                return
        default_storage.delete(outcome["archive"])


def _write(release: Release) -> dict[str, Any]:
    from catalogue.releases.contents import write_contents  # loads Astropy and Arrow, which an idle call must not

    def report(written: int) -> None:
        if not leases.held(release).update(written=written, submissions=release.submissions):
            raise LeaseLost

    release.submissions = release.entries.count()
    if not release.submissions:
        raise ValidationError("All of its submissions were withdrawn before it was built.")
    with tempfile.TemporaryFile(dir=settings.DATA_FOLDER) as file:
        summary = write_contents(release, file, report)
        size = file.tell()
        file.seek(0)
        sha256 = hashlib.file_digest(file, "sha256").hexdigest()
        file.seek(0)
        # Named for the lease, so a worker that has lost it can never write over the published file.
        name = default_storage.save(f"releases/{release.pk}/{release.lease}.zip", File(file))
    return {"archive": name, "size": size, "sha256": sha256, "summary": summary}


@transaction.atomic
def _fail(release: Release, why: str) -> None:
    if leases.release(release, status=ReleaseStatus.FAILED, error=why):
        release.entries.all().delete()


def _remove_leftovers(release: Release) -> None:
    """Delete what dead attempts stored. The row is read after the listing, so that it knows each file still wanted."""
    folder = f"releases/{release.pk}"
    with suppress(FileNotFoundError):
        stored = {f"{folder}/{name}" for name in default_storage.listdir(folder)[1]}
        archive, lease = Release.objects.values_list("archive", "lease").get(pk=release.pk)
        for name in stored - {archive, f"{folder}/{lease}.zip"}:
            default_storage.delete(name)
