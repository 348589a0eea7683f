"""The images that containers name, as folders for a sandbox."""

import json
import subprocess
from pathlib import Path
from typing import NamedTuple

from tests.deploy.sandbox import SYSTEM_PATH, Mount
from tests.deploy.tools import TOOLS

BUILT = TOOLS / "images"
_STAND_INS = {"traefik": "cluster", "prom/prometheus": "cluster", "redis": "redis-8"}


class Image(NamedTuple):
    mounts: list[Mount]
    environment: dict[str, str]
    entrypoint: list[str]
    user: int = 0


def image_named(name):
    """Bura's, or the same program from conda-forge. There is none of Grafana."""
    repository, _, tag = name.partition(":")
    if repository.endswith("bura"):
        built = BUILT / ("released" if tag == "released" else "current")
        config = json.loads((built / "config.json").read_text())
        tops = [built / "root" / top for top in ("bin", "lib", "lib64", "opt", "usr", "etc/ca.pem")]
        mounts = [Mount(top, f"/{top.relative_to(built / 'root')}") for top in tops if top.exists()]
        user = int(config["User"].partition(":")[0])
        return Image(
            mounts, dict(each.split("=", 1) for each in config["Env"]), config["Entrypoint"], user
        )
    if repository == "grafana/grafana":
        return None
    if repository == "postgres":
        # Its programs look for the rest where they were installed, and initdb for its user's name.
        programs, users = TOOLS / "postgresql", Path(__file__).with_name("passwd")
        shared = subprocess.check_output([programs / "bin" / "pg_config", "--sharedir"], text=True)
        prefix = shared.rpartition("/")[0]
        mounts = [Mount(programs, prefix), Mount(users, "/etc/passwd")]
        return Image(mounts, {"PATH": f"{prefix}/bin:{SYSTEM_PATH}"}, [])
    return Image([Mount(TOOLS / _STAND_INS[repository], "/usr/local")], {"PATH": SYSTEM_PATH}, [])
