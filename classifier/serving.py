"""The model that a worker keeps warm."""

from contextlib import suppress

from classifier.models import ModelVersion
from classifier.networks.model import Model
from classifier.versions import DamagedModel, active_version, replace_damaged, unpacked

_warm: dict[str, Model] = {}  # by checksum, since after a restore the same id may name another file


def active_model() -> tuple[ModelVersion, Model]:
    """Asks the database each time, so that a promotion or a rollback needs no restart."""
    while True:
        version = active_version()
        if not version.damaged:
            with suppress(DamagedModel):
                return version, _load(version)
        replace_damaged()


def _load(version: ModelVersion) -> Model:
    if version.sha256 not in _warm:
        with unpacked(version) as folder:
            model = Model.load(folder)
        _warm.clear()
        _warm[version.sha256] = model
    return _warm[version.sha256]
