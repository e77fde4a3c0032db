from dataclasses import replace

import pytest

from classifier.models import ModelVersion
from classifier.networks.folder import SHIPPED
from classifier.runs import request_run
from classifier.versions import activate, store
from submissions.tasks import retrain


@pytest.fixture(scope="session")
def small_rows(tmp_path_factory):
    """The shipped profile network alone, which fine-tunes in seconds: as it is, and made far too unsure."""
    import numpy as np

    from classifier.networks import profile
    from classifier.networks.calibration import Correction
    from classifier.networks.model import Model

    shipped, rows = Model.load(SHIPPED), {}
    about = shipped.description | {"networks": {"profile": shipped.description["networks"]["profile"]}}
    model = replace(shipped, networks={"profile": shipped.networks["profile"]}, description=about, stars=[])
    for name, sharpness in (("sound", 1.0), ("timid", 0.2)):
        profile.correct(model.networks["profile"], "modelled", Correction(sharpness * np.eye(3), np.zeros(3)))
        model.save(folder := tmp_path_factory.mktemp(name))
        version = store(folder)
        rows[name] = {"archive": version.archive.name, "sha256": version.sha256, "description": version.description}
    return rows


@pytest.fixture
def start_from(db, small_rows, monkeypatch):
    """Makes a small model active. Its fine-tuning is the real one, but short, and is not worth compiling."""
    import tensorflow as tf

    monkeypatch.setattr("classifier.networks.finetune.REHEARSED", (60, 12))
    monkeypatch.setattr("classifier.networks.finetune.PROFILE_STEPS", (8, 8))
    monkeypatch.setattr("classifier.candidates._write_report", lambda *arguments: None)
    tf.config.run_functions_eagerly(True)

    def make(name="sound"):
        version = ModelVersion.objects.create(**small_rows[name])
        activate(version)
        return version

    yield make
    tf.config.run_functions_eagerly(False)


@pytest.fixture
def trained():
    """Asks for a run, and does what the training worker does."""

    def perform():
        run = request_run(by=None)
        retrain()
        run.refresh_from_db()
        return run

    return perform
