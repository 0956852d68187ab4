#!/usr/bin/env python3
"""Sets up a virtual environment in .venv if need be, then plays or tests.

python3 run.py demo [OPTIONS]    any pbem command works here
python3 run.py test [OPTIONS]    the options are pytest's
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)


def set_up(target: str) -> None:
    """Install the project, unless this very list of dependencies is installed already."""
    wanted = target.encode() + bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()
    stamp = VENV / f"installed-{hashlib.sha256(wanted).hexdigest()[:12]}"
    if stamp.exists() and PYTHON.exists():
        return
    print("Installing into .venv. This is needed once, and takes about a minute.", file=sys.stderr)
    if not PYTHON.exists() or subprocess.call(
        [PYTHON, "-m", "pip", "-V"], stdout=subprocess.DEVNULL
    ):
        try:
            venv.create(VENV, with_pip=True, clear=True, symlinks=os.name != "nt")
        except (OSError, subprocess.CalledProcessError):
            sys.exit("Cannot make .venv. On Debian or Ubuntu: sudo apt install python3-venv")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--editable", target], cwd=ROOT, stdin=subprocess.DEVNULL):
        sys.exit("pip could not install the dependencies. Check the network, and try again.")
    stamp.touch()


def main(arguments: list[str]) -> int:
    if tuple(sys.version_info) < OLDEST_PYTHON:
        sys.exit("This needs Python 3.11 or newer.")
    if not arguments:
        sys.exit(__doc__)
    if arguments[0] == "test":
        set_up(".[test]")
        os.chdir(ROOT)
        # Many tests start the program, which would be compiled anew each time.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        command = [
            str(PYTHON),
            "-m",
            "pytest",
            "-q",
            "-n",
            "auto",
            "--maxprocesses=4",
            "--dist=worksteal",
            *arguments[1:],
        ]
    else:
        set_up(".")
        command = [str(PYTHON), "-m", "pbem", *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)  # so that signals reach the program itself
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
