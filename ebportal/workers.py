"""Starting a Celery worker of one kind, warm before it takes its first message."""

import os
from typing import Any

from celery import signals
from django.db import close_old_connections
from kombu.transport.sqlalchemy import Transport

from ebportal.celery import app
from jobs import heartbeats
from jobs.background import repeating

# Seconds between an idle worker's looks at the SQLite broker. Each look costs CPU; a person waits on the first two.
POLLING = {"ingest": 0.05, "predict": 0.05, "large": 0.25, "train": 1}


def run_worker(kind: str) -> None:
    Transport.polling_interval = POLLING[kind]  # not a transport option: those all go to SQLAlchemy's engine
    name, device = f"{kind}.{os.getpid()}{heartbeats.here()}", _warm_up(kind)

    def beat() -> None:
        heartbeats.beat(name, kind=kind, device=device)

    beat()
    with repeating(beat, seconds=heartbeats.SECONDS):
        # The solo pool spares TensorFlow a fork, and prefork workers hang on the SQLite broker.
        app.Worker(
            hostname=name,
            queues=["large", "ingest"] if kind == "large" else [kind],
            pool_cls="solo",
            concurrency=1,
            quiet=True,
            redirect_stdouts=False,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        ).start()


def _warm_up(kind: str) -> str:
    """Load what the first task would have to, and name the device that the worker computes on."""
    from classifier import devices

    if kind == "train":
        return devices.check() if devices.gpu_wanted() else ""
    import numpy as np

    from lightcurves.analysis import analyse
    from lightcurves.rendering import render
    from lightcurves.synthetic import impostor

    if kind == "predict":
        from classifier.serving import active_model

        devices.check()
        model = active_model()[1]
    curve = impostor(np.random.default_rng(0), "rotator").curve
    folds = [fold for fold in analyse([curve]).folds if fold]
    if kind == "predict":
        model.predict(folds, explain=True)
        return model.device
    render(*folds)
    return ""


@signals.task_prerun.connect
def _check_database(**details: Any) -> None:
    """A connection is kept between tasks, so one that a restart of the database broke has to be noticed."""
    close_old_connections()
