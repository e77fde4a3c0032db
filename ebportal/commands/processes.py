"""The processes of a portal, one command each. `up` and docker/compose.yaml both run these."""

import os
import tempfile
from pathlib import Path

import click

from ebportal.commands.portal import existing_portal, refusals, setup_django
from ebportal.supervision import end_with_supervisor

WORKERS = ("ingest", "large", "predict", "train")

model_option = click.option(
    "--model",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The model folder that a new portal starts from, in place of the shipped one.",
)


@click.command()
@model_option
def prepare(model: Path | None) -> None:
    """Migrate the database and register the first model."""
    setup_django()
    from ebportal.preparation import prepare_portal

    with refusals():
        prepare_portal(model, say=click.echo)


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True)
def web(host: str, port: int) -> None:
    """Run the web server alone."""
    end_with_supervisor()
    os.environ["PROMETHEUS_MULTIPROC_DIR"] = tempfile.mkdtemp(prefix="ebportal-metrics-")  # read on import
    setup_django()
    from ebportal.webserver import WebServer

    WebServer(f"{host}:{port}").run()


@click.command()
@click.argument("kind", type=click.Choice(WORKERS))
def worker(kind: str) -> None:
    """Run one worker alone."""
    end_with_supervisor()
    for pool in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):  # The arrays are small, and idle threads spin.
        os.environ.setdefault(pool, "1")
    if kind == "train":
        os.nice(10)
    setup_django()
    from ebportal.workers import run_worker

    run_worker(kind)


@click.command()
def beat() -> None:
    """Run the scheduler alone."""
    end_with_supervisor()
    setup_django()
    from ebportal.celery import app

    app.Beat(quiet=True, redirect_stdouts=False).run()


@click.command()
@click.argument("kind", type=click.Choice([*WORKERS, "beat"]))
def alive(kind: str) -> None:
    """Fail unless the scheduler, or this machine's worker of a kind, was seen lately."""
    with existing_portal():
        from jobs.heartbeats import here, processes

        if not any(p.alive and p.kind == kind and (kind == "beat" or p.name.endswith(here())) for p in processes()):
            raise click.ClickException(f"No {kind} has been seen lately.")
