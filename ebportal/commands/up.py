"""`ebportal up`: a whole portal on one machine."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import click

from ebportal import data_folder
from ebportal.commands.processes import WORKERS, model_option


@click.command()
@click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True)
@model_option
@click.option("--demo", is_flag=True, help="Run a separate portal that is filled with synthetic binaries.")
def up(port: int, model: Path | None, demo: bool) -> None:
    """Run the portal on this machine, until Ctrl-C."""
    from filelock import FileLock, Timeout

    from ebportal.supervision import supervise

    folder = data_folder.locate(demo=demo)
    os.environ["EBPORTAL_DATA"] = str(folder)
    if demo:
        os.environ["EBPORTAL_DEMO"] = "1"
        for shared in ("DATABASE_URL", "CELERY_BROKER_URL", "EBPORTAL_S3_BUCKET", "EBPORTAL_URL", "EMAIL_URL"):
            os.environ.pop(shared, None)  # synthetic stars must never reach a real portal's stores
    os.environ.setdefault("EBPORTAL_URL", f"http://127.0.0.1:{port}")
    try:
        lock = FileLock(folder / "up.lock").acquire(timeout=1)
    except Timeout:
        raise click.ClickException(f"A portal is already running on {folder}.") from None
    with lock:
        try:
            socket.create_server(("127.0.0.1", port)).close()
        except OSError as error:
            raise click.ClickException(f"Port {port} is not free ({error.strerror}). Name another: --port.") from error
        # In a process of its own, so that the supervisor does not carry Django and TensorFlow for ever.
        ebportal = [sys.executable, "-P", "-m", "ebportal"]
        if status := subprocess.call([*ebportal, "prepare", *(["--model", str(model)] if model else [])]):
            raise SystemExit(status)
        programs = {kind: [*ebportal, "worker", kind] for kind in WORKERS}
        supervise({"web": [*ebportal, "web", "--port", str(port)], "beat": [*ebportal, "beat"]} | programs, folder)
