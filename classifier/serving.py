"""The model that a worker keeps warm."""

from contextlib import suppress
from functools import lru_cache

from classifier.models import ModelVersion
from classifier.networks.model import Model
from classifier.versions import DamagedModel, active_version, replace_damaged, unpacked


def active_model() -> tuple[ModelVersion, Model]:
    """Asks the database each time, so that a promotion or a rollback needs no restart."""
    while True:
        version = active_version()
        if not version.damaged:
            with suppress(DamagedModel):
                return version, _load(version, version.sha256)
        replace_damaged()


@lru_cache(maxsize=1)
def _load(version: ModelVersion, sha256: str) -> Model:
    """The checksum is part of the key, since after a restore the same id may name another file."""
    with unpacked(version) as folder:
        return Model.load(folder)
