"""The folder that holds all that a portal stores, unless the environment names other places."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

import click


def locate(*, demo: bool = False) -> Path:
    """The demo has a folder of its own, so that synthetic stars never mix with real ones."""
    folder = Path(os.environ.get("EBPORTAL_DATA") or click.get_app_dir("ebportal")).expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if demo:
        folder /= "demo"
        folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def secret_key(folder: Path) -> str:
    """The portal's secret, made on first use."""
    path = folder / "secret-key"
    if not path.exists():
        # A link appears whole or not at all, so processes that start together all read the same key.
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            print(secrets.token_urlsafe(50), file=draft, flush=True)
            path.hardlink_to(draft.name)
    return path.read_text().strip()
