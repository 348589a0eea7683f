"""Runs the Dockerfile's steps with no container engine: python -m tests.deploy.image

Each stage starts from an empty environment, with conda-forge's Python as its base image's.
"""

import hashlib
import json
import os
import platform
import re
import shlex
import shutil
import subprocess
from fnmatch import fnmatch
from pathlib import Path
from string import Template
from typing import NamedTuple

from tests.deploy.sandbox import SYSTEM_PATH, Mount, sandboxed
from tests.deploy.tools import DEPLOY, TOOLS
from tests.support.processes import ROOT

BUILT = TOOLS / "image"
_PYTHON = Mount(TOOLS / "image-python", "/usr/local")
_BUILD_ARGUMENTS = {} if platform.machine() == "x86_64" else {"CPU": "generic"}
_NETWORK_SETTINGS = re.compile(r"(?i)\w+_proxy|SSL_CERT_FILE|PIP_(CERT|INDEX_URL)")
_STAND_INS = {"traefik": "cluster", "prom/prometheus": "cluster", "redis": "redis-8"}


class Image(NamedTuple):
    mounts: list[Mount]
    environment: dict[str, str]
    entrypoint: list[str]
    user: int = 0


def image_named(name):
    """Bura's, or the same program from conda-forge. There is none of Grafana."""
    repository = name.partition(":")[0]
    if repository.endswith("bura"):
        settings = json.loads((BUILT / "image.json").read_text())
        return Image([_PYTHON, Mount(Path(settings.pop("root")) / "opt", "/opt")], **settings)
    if repository == "grafana/grafana":
        return None
    if repository == "postgres":
        # Its programs look for the rest where they were installed, and initdb for its user's name.
        programs, users = (TOOLS / "postgresql").resolve(), Path(__file__).with_name("passwd")
        mounts = [Mount(programs, str(programs)), Mount(users, "/etc/passwd")]
        return Image(mounts, {"PATH": f"{programs}/bin:{SYSTEM_PATH}"}, [])
    return Image([Mount(TOOLS / _STAND_INS[repository], "/usr/local")], {"PATH": SYSTEM_PATH}, [])


def build_context():
    everything, *rules = re.findall(r"(?m)^[^#\n].*", (ROOT / ".dockerignore").read_text())
    assert everything == "*"
    left_out = [rule.removeprefix("**/") for rule in rules if not rule.startswith("!")]
    allowed = [ROOT / rule[1:] for rule in rules if rule.startswith("!")]
    return sorted(
        path.relative_to(ROOT)
        for top in allowed
        for path in (top, *top.rglob("*"))
        if path.is_file() and not any(fnmatch(p, rule) for p in path.parts for rule in left_out)
    )


class _Stage:
    def __init__(self, root, base):
        version = re.fullmatch(r"python:([\d.]+)-.*", base)[1]
        assert (_PYTHON.source / "lib" / f"python{version}").is_dir(), f"install Python {version}"
        self.root, self.folder, self.user, self.entrypoint = root, "/", 0, []
        self.arguments, self.environment = {}, {"PATH": SYSTEM_PATH}
        for name in ("opt", "tmp", "root"):
            (root / name).mkdir(parents=True)

    def path(self, inside):
        return self.root / (Path(self.folder) / inside).relative_to("/")

    def run(self, script):
        mounts = [_PYTHON, *(Mount(top, f"/{top.name}", True) for top in self.root.iterdir())]
        network = {k: v for k, v in os.environ.items() if _NETWORK_SETTINGS.fullmatch(k)}
        for name, value in network.items():
            if Path(value).is_file():
                mounts.append(Mount(Path(value), f"/run/{name}"))
                network[name] = f"/run/{name}"
        environment = network | {"HOME": "/root"} | self.arguments | self.environment
        command = sandboxed(["/bin/sh", "-c", script], environment, mounts, self.user, self.folder)
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    def copy(self, sources, target, context):
        assert target.endswith("/")
        for source in sources:
            files = context if source == "." else [context[context.index(Path(source))]]
            for file in files:
                copy = self.path(target) / (file if source == "." else file.name)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(ROOT / file, copy)


def build(dockerfile, context):
    stages, defaults, stage = {}, {}, None
    for step, rest in re.findall(r"(?m)^([A-Z]+) (.*)", dockerfile.replace("\\\n", "")):
        print(step, rest, flush=True)
        words = shlex.split(rest)
        match step, words:
            case "ARG", [word] if stage is None:
                defaults |= dict([word.split("=")]) | _BUILD_ARGUMENTS
            case "ARG", [name]:
                stage.arguments[name] = defaults[name]
            case "FROM", [base, *naming]:
                name = naming[-1] if naming else "final"
                stage = stages[name] = _Stage(BUILT / name, base)
            case "ENV", _:
                known = stage.arguments | stage.environment
                stage.environment |= (Template(w).substitute(known).split("=", 1) for w in words)
            case "WORKDIR", [folder]:
                stage.path(folder).mkdir(parents=True)
                stage.folder = folder
            case "COPY", [origin, source, target] if origin.startswith("--from="):
                earlier = stages[origin.removeprefix("--from=")]
                shutil.copytree(earlier.path(source), stage.path(target), symlinks=True)
            case "COPY", [*sources, target]:
                stage.copy(sources, target, context)
            case "RUN", _:
                stage.run(rest)
            case "USER", [user]:
                stage.user = int(user.partition(":")[0])
            case "ENTRYPOINT", _:
                stage.entrypoint = json.loads(rest)
            case "CMD", _:
                pass  # Every use of the image gives arguments of its own.
            case _:
                raise AssertionError(f"{step} is not understood here")
    for earlier in set(stages.values()) - {stage}:
        shutil.rmtree(earlier.root)
    settings = {name: getattr(stage, name) for name in ("environment", "entrypoint", "user")}
    (BUILT / "image.json").write_text(json.dumps(settings | {"root": str(stage.root)}))


def main():
    dockerfile, context = (DEPLOY / "Dockerfile").read_text(), build_context()
    digest = hashlib.sha256(f"{ROOT} {dockerfile} {context}".encode() + Path(__file__).read_bytes())
    for file in context:
        digest.update((ROOT / file).read_bytes())
    stamp = BUILT / digest.hexdigest()
    if not stamp.exists():
        shutil.rmtree(BUILT, ignore_errors=True)
        build(dockerfile, context)
        stamp.touch()


if __name__ == "__main__":
    main()
