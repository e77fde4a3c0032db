"""Storing model folders, choosing the active one, and opening them again."""

import hashlib
import io
import logging
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.db import transaction
from django.utils import timezone

from classifier.models import ModelVersion, SeenStar
from classifier.networks.folder import SHIPPED, describe, trained_stars

log = logging.getLogger(__name__)


class DamagedModel(Exception):
    """A stored model file is missing, or is not what was written."""


def active_version() -> ModelVersion:
    return ModelVersion.objects.get(active=True)


def register(folder: Path, *, parent: ModelVersion | None = None) -> ModelVersion:
    """Store a model folder. The database names it only once the stored file has been loaded again."""
    from classifier.networks.model import Model  # the web process imports this module, and never Keras

    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
        for path in sorted(filter(Path.is_file, folder.iterdir())):
            archive.write(path, path.name)
    description = describe(folder)
    version = ModelVersion(
        parent=parent,
        sha256=hashlib.sha256(packed.getvalue()).hexdigest(),
        description=description,
        metrics=description.get("metrics", {}),
    )
    version.archive.save(f"{version.sha256[:16]}.zip", ContentFile(packed.getvalue()), save=False)
    with unpacked(version) as stored:
        Model.load(stored)
    with transaction.atomic():
        version.save()
        if parent is None:
            SeenStar.objects.bulk_create(SeenStar(ra=a, dec=d, period=p) for a, d, p in trained_stars(folder))
    return version


@contextmanager
def unpacked(version: ModelVersion) -> Iterator[Path]:
    """The version's folder, for as long as the block lasts."""
    try:
        with version.archive.storage.open(str(version.archive)) as file:
            packed = file.read()
    except FileNotFoundError as error:
        raise DamagedModel(f"The file of {version} is missing.") from error
    if hashlib.sha256(packed).hexdigest() != version.sha256:
        raise DamagedModel(f"The file of {version} does not match its checksum.")
    with tempfile.TemporaryDirectory() as folder:
        zipfile.ZipFile(io.BytesIO(packed)).extractall(folder)
        yield Path(folder)


@transaction.atomic
def activate(version: ModelVersion) -> None:
    """Workers change over before their next batch, and pre-label the waiting submissions again."""
    list(ModelVersion.objects.select_for_update().order_by("pk").values("pk"))  # two activations take turns
    version.refresh_from_db()
    if version.damaged or not version.archive:
        raise ValidationError(f"The file of {version} is {'damaged' if version.damaged else 'no longer kept'}.")
    ModelVersion.objects.filter(active=True).update(active=False)
    version.active, version.activated = True, timezone.now()
    version.save(update_fields=["active", "activated"])


def replace_damaged(version: ModelVersion) -> None:
    """Go back to the last sound version that was active, or else to the shipped model."""
    ModelVersion.objects.filter(pk=version.pk).update(damaged=True)
    earlier = ModelVersion.objects.filter(damaged=False, activated__isnull=False).order_by("activated").last()
    activate(earlier or register(SHIPPED))
    log.error("The file of %s is damaged; %s is active in its place.", version, active_version())
