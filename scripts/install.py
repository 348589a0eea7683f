"""Makes .venv, fetching into .tools whatever is missing: uv, Python and Redis.

It runs on any Python from 3.6, with only the standard library.
"""

import hashlib
import io
import json
import os
import platform
import re
import shutil
import subprocess
import sys
import urllib.parse
import urllib.request
import zipfile
from pathlib import Path
from typing import Optional

ROOT = Path(__file__).resolve().parents[1]
TOOLS = ROOT / ".tools"
BIN = ROOT / ".venv" / "bin"
PYTHON_WANTED = ">=3.11,<3.16"
OLDEST_REDIS = 7


def say(words: str) -> None:
    print("==> " + words, flush=True)


def output_of(*command: object) -> Optional[str]:
    try:
        return subprocess.check_output(list(map(str, command)), stderr=subprocess.DEVNULL).decode()
    except (OSError, subprocess.CalledProcessError):
        return None


def run(*command: object) -> None:
    if subprocess.call(list(map(str, command)), cwd=str(ROOT)):
        sys.exit("Set-up stopped, because this failed: " + " ".join(map(str, command)))


def find_uv() -> Path:
    own = TOOLS / "uv" / "bin" / "uv"
    if output_of(own, "--version"):
        return own
    shutil.rmtree(str(own.parents[1]), ignore_errors=True)
    found = shutil.which("uv")
    if found and output_of(found, "--version"):
        own.parent.mkdir(parents=True)
        own.symlink_to(found)
        return own
    say("Fetching uv")
    # pip knows of any mirror that this machine uses, but not every Python comes with pip.
    output_of(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--only-binary=:all:",
        "--target",
        own.parents[1],
        "uv",
    )
    if not output_of(own, "--version"):
        download_uv(own)
    return own


def download_uv(target: Path) -> None:
    machine = platform.machine()
    system = (
        "macosx"
        if sys.platform == "darwin"
        else "manylinux"
        if platform.libc_ver()[0]
        else "musllinux"
    )
    try:
        with urllib.request.urlopen("https://pypi.org/pypi/uv/json", timeout=60) as listing:
            wheels = [
                w
                for w in json.load(listing)["urls"]
                if system in w["filename"] and machine in w["filename"]
            ]
        address = urllib.parse.urljoin(listing.url, wheels[0]["url"])
        with urllib.request.urlopen(address, timeout=300) as download:
            wheel = download.read()
    except (OSError, IndexError) as error:
        sys.exit(f"Cannot fetch uv ({error}). Install it yourself, and run make again.")
    if hashlib.sha256(wheel).hexdigest() != wheels[0]["digests"]["sha256"]:
        sys.exit("The download of uv is damaged. Run make again.")
    archive = zipfile.ZipFile(io.BytesIO(wheel))
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(
        archive.read(next(n for n in archive.namelist() if n.endswith("scripts/uv")))
    )
    target.chmod(0o755)


def from_conda_forge(uv: Path, python: object, name: str, *packages: str) -> Path:
    say("Fetching {} from conda-forge".format(", ".join(packages)))
    fetcher = ROOT / "scripts" / "fetch_conda.py"
    run(
        uv,
        "run",
        "-q",
        "--no-project",
        "--python",
        python,
        "--with",
        "py-rattler",
        fetcher,
        TOOLS / name,
        *packages,
    )
    return TOOLS / name / "bin"


def find_python(uv: Path) -> str:
    for known in (BIN / "python", TOOLS / "conda-python" / "bin" / "python"):
        if output_of(known, "--version"):
            return str(known)
    found = output_of(uv, "python", "find", "--no-project", PYTHON_WANTED)
    if not found:
        say("Fetching Python")
        os.environ["UV_PYTHON_INSTALL_DIR"] = str(TOOLS / "python")
        output_of(uv, "python", "install", "--no-bin", "3.12")
        found = output_of(uv, "python", "find", "--no-project", PYTHON_WANTED)
    if found:
        return found.strip()
    return str(from_conda_forge(uv, sys.executable, "conda-python", "python=3.12") / "python")


def is_good_redis(program: object) -> bool:
    version = re.search(r"v=(\d+)", output_of(program, "--version") or "")
    return bool(version and int(version.group(1)) >= OLDEST_REDIS)


def link_redis(uv: Path) -> None:
    link = BIN / "redis-server"
    if is_good_redis(link):
        return
    known = (shutil.which("redis-server"), str(TOOLS / "redis" / "bin" / "redis-server"))
    found = next((program for program in known if program and is_good_redis(program)), None)
    if link.is_symlink():
        link.unlink()
    link.symlink_to(
        found or from_conda_forge(uv, BIN / "python", "redis", "redis-server>=7") / link.name
    )


def main() -> None:
    """Given NAME PACKAGE..., it only fetches those from conda-forge into .tools/NAME."""
    if sys.platform == "darwin" and platform.machine() != "arm64":
        sys.exit(
            "Bura's servers need Linux, or a Mac with Apple silicon: Numba has no build for Intel "
            "Macs. Use Compose, as docs/hosting/deploy.md says."
        )
    uv = find_uv()
    if sys.argv[1:]:
        from_conda_forge(uv, BIN / "python", *sys.argv[1:])
        return
    python = find_python(uv)
    say("Installing Bura and its libraries")
    os.environ["UV_PROJECT_ENVIRONMENT"] = str(BIN.parent)
    # Without --frozen, uv would write a local mirror's address into uv.lock.
    sync = (uv, "sync", "--frozen", "--compile-bytecode", "--python", python)
    run(*sync, "--no-install-project", "--inexact", "--no-build")  # So no compiler is ever needed.
    run(*sync)
    link_redis(uv)
    say("Compiling the coach")
    run(BIN / "python", "-c", "from bura_coach.engine.warm_up import warm_up; warm_up()")
    say("Installed: .venv/bin/bura")


if __name__ == "__main__":
    main()
