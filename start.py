#!/usr/bin/env python3
"""Install ebportal into .venv beside this file, then start the portal or run the tests.

python3 start.py [OPTIONS OF `ebportal up`]
python3 start.py test [OPTIONS OF pytest]
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = str(ENVIRONMENT / "bin" / "python")


def install(extras: str) -> None:
    """Does nothing if this was installed from the same lists before."""
    stamp = ENVIRONMENT / f"installed{extras}"
    wanted = (ROOT / "pyproject.toml").read_bytes() + (ROOT / "constraints.txt").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing into {ENVIRONMENT}. With TensorFlow that is about 3 GB.", flush=True)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=True)
    pip = [
        PYTHON,
        "-m",
        "pip",
        "install",
        "--no-compile",
        "--constraint",
        "constraints.txt",
        "--editable",
        f".{extras}",
    ]
    if subprocess.call(pip, cwd=ROOT):
        sys.exit("The installation failed; pip says why above.")
    stamp.write_bytes(wanted)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("ebportal needs Python 3.11 or later.")
    if arguments[:1] == ["test"]:
        install("[test]")
        os.chdir(ROOT)
        os.execv(PYTHON, [PYTHON, "-m", "pytest", *arguments[1:]])
    install("")
    os.execv(PYTHON, [PYTHON, "-P", "-m", "ebportal", "up", *arguments])


if __name__ == "__main__":
    main(sys.argv[1:])
