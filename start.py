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
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = str(ENVIRONMENT / "bin" / "python")


def install(extras: str) -> None:
    """Does nothing if this was installed from the same lists before."""
    stamp = ENVIRONMENT / f"installed{extras}"
    wanted = b"".join((ROOT / name).read_bytes() for name in (".python-version", "pyproject.toml", "constraints.txt"))
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing into {ENVIRONMENT}. With TensorFlow that is about 3 GB.", flush=True)
    # TensorFlow lags behind the newest Python. uv finds, or fetches, the one that .python-version names.
    with TemporaryDirectory() as tools:
        venv.create(tools, with_pip=True, symlinks=True)
        uv = f"{tools}/bin/uv"
        for command in (
            [f"{tools}/bin/pip", "install", "--quiet", "uv"],
            [uv, "venv", "--quiet", "--allow-existing", "--seed", ENVIRONMENT],
            [uv, "pip", "install", "--quiet", "--python", PYTHON, "-c", "constraints.txt", "--editable", f".{extras}"],
        ):
            if subprocess.call(command, cwd=ROOT):
                sys.exit("The installation failed; the reason is above.")
    stamp.write_bytes(wanted)


def main(arguments: list[str]) -> None:
    if arguments[:1] == ["test"]:
        install("[test]")
        os.chdir(ROOT)
        os.execv(PYTHON, [PYTHON, "-m", "pytest", *arguments[1:]])
    install("")
    os.execv(PYTHON, [PYTHON, "-P", "-m", "ebportal", "up", *arguments])


if __name__ == "__main__":
    main(sys.argv[1:])
