"""Set up .venv with the pinned versions, then run the demo, the tests or the linters.

python3 dev.py demo
python3 dev.py test [pytest's arguments]
python3 dev.py lint
python3 dev.py pin      after changing the dependencies: rewrite constraints.txt
"""

import hashlib
import os
import platform
import re
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PINS = ROOT / "constraints.txt"
PIP_INSTALL = ("pip", "install", "-q", "--disable-pip-version-check")


def call(program: Path, *arguments: str) -> None:
    status = subprocess.call([str(program), *arguments], cwd=ROOT)
    if status:
        sys.exit(status)


def module(*arguments: str) -> None:
    call(PYTHON, "-m", *arguments)


def make_venv() -> None:
    if (
        PYTHON.exists()
        and subprocess.run([str(PYTHON), "-m", "pip", "-V"], capture_output=True).returncode == 0
    ):
        return
    try:
        venv.create(VENV, with_pip=True, clear=True, symlinks=os.name != "nt")
    except (subprocess.CalledProcessError, SystemExit):
        sys.exit("This Python cannot make a virtual environment. On Debian or Ubuntu, install python3-venv.")


def install(target: str) -> None:
    """Install, unless this target is already there with the same pins."""
    inputs = PINS.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT) + target.encode()
    stamp = VENV / f"installed-{hashlib.sha256(inputs).hexdigest()[:16]}"
    if not stamp.exists():
        sys.stderr.write(f"Installing graphevent into {VENV}\n")
        make_venv()
        # Where a dependency has no ready-made package, pip then says so at once, and tries no compiler.
        module(*PIP_INSTALL, "--only-binary", ":all:", "-c", PINS.name, "-e", target)
        stamp.touch()


def pin() -> None:
    make_venv()
    module(*PIP_INSTALL, "uv")
    everywhere = ("--universal", "--python-version", "3.11", "--fork-strategy", "fewest", "--extra", "dev")
    bare = ("--no-header", "--no-annotate", "--quiet")
    module("uv", "pip", "compile", "pyproject.toml", *everywhere, *bare, "-o", PINS.name)


def is_before(version: str, *least: int) -> bool:
    return tuple(map(int, re.findall(r"\d+", version))) < least


def refuse_unfit_python() -> None:
    """Name the way out where Java or numba has no ready-made package. setup.py calls this too."""
    if sysconfig.get_platform() in ("win32", "win-arm64"):
        sys.exit("On Windows graphevent needs the x64 build of Python, also on Arm. Install that one.")
    if sys.platform == "linux":
        library, version = platform.libc_ver()
        if library != "glibc" or is_before(version, 2, 28):
            sys.exit("graphevent needs a Linux with glibc 2.28 or later. Use a recent Debian or Ubuntu, say.")
    intel_mac = sys.platform == "darwin" and platform.machine() == "x86_64"
    if sys.platform == "darwin" and not intel_mac and is_before(platform.mac_ver()[0], 12):
        sys.exit("On Apple silicon graphevent needs macOS 12 or later. Update macOS.")
    newest = 13 if intel_mac else 14
    if not (3, 11) <= sys.version_info[:2] <= (3, newest):
        sys.exit(
            f"On this machine graphevent needs Python 3.11 to 3.{newest}, and this is "
            f"{platform.python_version()}. Install one of those from python.org, and use it instead."
        )


def main(command: str = "", *arguments: str) -> None:
    refuse_unfit_python()
    if command == "demo":
        install(".")
        module("graphevent", "demo", *arguments)
    elif command == "test":
        install(".[dev]")
        # Each worker has a private server, but there is only one at NEO4J_URI.
        workers = "0" if os.environ.get("NEO4J_URI") else "2"
        module("pytest", "-n", workers, "--dist", "loadfile", *arguments)
    elif command == "lint":
        install(".[dev]")
        module("ruff", "check", ".")
        module("ruff", "format", "--check", ".")
        module("mypy")
        call(PYTHON.with_stem("lint-imports"), "--no-cache")
    elif command == "pin":
        pin()
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    main(*sys.argv[1:])
