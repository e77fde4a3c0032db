"""Gunicorn, set up for the portal."""

import os
import shutil
from typing import Any

from django.conf import settings
from django.db import connections
from gunicorn.app.base import BaseApplication

from accounts.enrolment import first_admin_link


class WebServer(BaseApplication):  # type: ignore[misc]
    def __init__(self, address: str) -> None:
        self.address = address
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": self.address,
            "workers": settings.WEB_PROCESSES,
            "threads": 8,  # a slow upload or download holds one thread, not a process
            "preload_app": True,
            "graceful_timeout": 3,
            "loglevel": "warning",
            "control_socket_disable": True,
            "when_ready": _greet,
            "on_exit": lambda server: shutil.rmtree(os.environ["PROMETHEUS_MULTIPROC_DIR"]),
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        from ebportal.wsgi import application

        return application


def _greet(server: Any) -> None:
    lines = [f"The portal is at {settings.PORTAL_URL}/", f"Its data is in {settings.DATA_FOLDER}"]
    if settings.DEMO:
        from ebportal.demo import password

        lines.append(f"Sign in as contributor, curator or admin, with the password {password()}")
    if link := first_admin_link():
        lines.append(f"Make the first admin's account at {link}")
    print("", *lines, "", sep="\n", flush=True)
    connections.close_all()  # the forked workers must not share one
