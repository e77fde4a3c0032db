"""Storing model folders, choosing the active one, and opening them again."""

import hashlib
import io
import logging
import tempfile
import uuid
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.db import transaction
from django.utils import timezone

from classifier.models import ModelVersion, SeenStar
from classifier.networks.folder import SHIPPED, ModelError, describe, trained_stars

log = logging.getLogger(__name__)

CANDIDATES_KEPT = 5


class DamagedModel(Exception):
    """A stored model file is missing, or is not what was written."""


def active_version() -> ModelVersion:
    return ModelVersion.objects.get(active=True)


def register(folder: Path) -> ModelVersion:
    """Add a model that was trained outside this portal, and note the stars that it has seen."""
    version = store(folder)
    with transaction.atomic():
        version.save()
        known = set(SeenStar.objects.values_list("ra", "dec", "period"))
        SeenStar.objects.bulk_create(SeenStar(ra=a, dec=d, period=p) for a, d, p in set(trained_stars(folder)) - known)
    return version


def store(folder: Path) -> ModelVersion:
    """Write a model folder to the file store and load it again. The caller saves the row that names it."""
    from classifier.networks.model import Model  # the web process imports this module, and never Keras

    zipped = io.BytesIO()
    with zipfile.ZipFile(zipped, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
        for path in sorted(filter(Path.is_file, folder.iterdir())):
            archive.write(path, path.name)
    description = describe(folder)
    version = ModelVersion(
        sha256=hashlib.sha256(zipped.getvalue()).hexdigest(),
        description=description,
        metrics=description.get("metrics", {}),
        card=(folder / "README.md").read_text(encoding="utf-8"),
    )
    version.archive.save(f"{uuid.uuid4().hex}.zip", ContentFile(zipped.getvalue()), save=False)
    try:
        with unpacked(version) as stored:
            Model.load(stored)
    except (DamagedModel, ModelError) as error:
        version.archive.delete(save=False)
        raise ModelError("The new model's file could not be read back from the file store.") from error
    return version


def packed(version: ModelVersion) -> io.BytesIO:
    """The version's zip. If that is not what was written, the version is marked as damaged."""
    try:
        with version.archive.storage.open(str(version.archive)) as file:
            content = file.read()
    except FileNotFoundError:
        content = b""
    if hashlib.sha256(content).hexdigest() != version.sha256:
        ModelVersion.objects.filter(pk=version.pk).update(damaged=True)
        raise DamagedModel(f"The file of {version} is missing, or does not match its checksum.")
    return io.BytesIO(content)


@contextmanager
def unpacked(version: ModelVersion) -> Iterator[Path]:
    """The version's folder, for as long as the block lasts."""
    with zipfile.ZipFile(packed(version)) as archive, tempfile.TemporaryDirectory() as folder:
        archive.extractall(folder)
        yield Path(folder)


def ancestors(version: ModelVersion) -> Iterator[ModelVersion]:
    """The one that it was built on, and so on. Each has been active."""
    while version.parent:
        yield (version := version.parent)


def lock_versions() -> None:
    """Until the transaction ends, nobody else activates or prunes one.

    The lock on the oldest row stands for all. NO KEY lets workers go on storing predictions that point to it.
    """
    ModelVersion.objects.select_for_update(no_key=True).order_by("pk").values("pk").first()


@transaction.atomic
def activate(version: ModelVersion) -> None:
    """Workers change over before their next batch, and pre-label the waiting submissions again."""
    lock_versions()
    version.refresh_from_db()
    if not version.available:
        raise ValidationError(f"The file of {version} is {'damaged' if version.damaged else 'no longer kept'}.")
    if not version.active:
        ModelVersion.objects.filter(active=True).update(active=False)
        version.active, version.activated = True, timezone.now()
        version.save(update_fields=["active", "activated"])


def choose(version: ModelVersion) -> None:
    """An admin's activation or rollback. It checks the file first, so one that was put back from a backup serves."""
    if version.archive:
        try:
            packed(version)
        except DamagedModel as error:
            raise ValidationError(str(error)) from error
        ModelVersion.objects.filter(pk=version.pk).update(damaged=False)
    activate(version)


def prune() -> None:
    """Remove the files of all but the newest candidates that were never active. Their cards and verdicts stay."""
    with transaction.atomic():
        lock_versions()
        old = list(ModelVersion.objects.filter(activated=None).exclude(archive="").order_by("-pk")[CANDIDATES_KEPT:])
        ModelVersion.objects.filter(pk__in=[version.pk for version in old]).update(archive="", report="")
    for version in old:
        delete_files(version)


def delete_files(version: ModelVersion) -> None:
    version.archive.delete(save=False)
    version.report.delete(save=False)


def replace_damaged() -> None:
    """If the active version is damaged, go back to its nearest sound ancestor, or else to the shipped model.

    The one that was active before it will not do: an admin may have rolled that one back for a reason.
    """
    version = active_version()
    if not version.damaged:
        return
    sound = next((each for each in ancestors(version) if each.available), None) or register(SHIPPED)
    with transaction.atomic():
        lock_versions()
        if active_version() == version:  # another worker may have been quicker
            activate(sound)
            log.error("The file of %s is damaged; %s is active in its place.", version, sound)
