"""Keeping a portal's processes alive together, and ending them together."""

import configparser
import os
import shlex
import threading
from collections.abc import Mapping
from pathlib import Path


def supervise(programs: Mapping[str, list[str]], folder: Path) -> None:
    """Run the programs in the foreground, restarting any that ends, until SIGINT or SIGTERM."""
    from supervisor import supervisord

    def literal(text: object) -> str:
        return str(text).replace("%", "%%")

    config = configparser.RawConfigParser()
    config["supervisord"] = {
        "nodaemon": "true",
        "user": str(os.getuid()),
        "loglevel": "warn",
        "logfile": os.devnull,
        "logfile_maxbytes": "0",
        "pidfile": literal(folder / "up.pid"),
        "umask": "077",
    }
    config["group:ebportal"] = {"programs": ",".join(programs)}  # a group stops all at once, not one by one
    for name, command in programs.items():
        config[f"program:{name}"] = {
            "command": literal(shlex.join(command)),
            "environment": "PYTHONUNBUFFERED=1,EBPORTAL_SUPERVISED=1",
            "autorestart": "true",
            "startretries": "1000000",
            "stopwaitsecs": "4",  # work that is cut short is taken up again at the next start
            "killasgroup": "true",
            "redirect_stderr": "true",
            "stdout_logfile": "/dev/stdout",
            "stdout_logfile_maxbytes": "0",
        }
    with (folder / "supervisord.conf").open("w") as file:
        config.write(file)
    supervisord.main(["--configuration", file.name])


def end_with_supervisor() -> None:
    """A supervisor that is killed stops nobody, and its orphans would keep the port from the next start."""

    def watch() -> None:
        os.read(0, 1)  # standard input is a pipe from the supervisor, and closes when that ends
        os.killpg(0, 9)

    if os.environ.get("EBPORTAL_SUPERVISED"):
        threading.Thread(target=watch, daemon=True).start()
