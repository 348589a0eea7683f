"""Running another version of the project: a release, or an edited copy of this one."""

import asyncio
import os
import subprocess
import sys
import tempfile
import tomllib
from contextlib import suppress
from pathlib import Path

from tests.support.processes import ROOT, UV, clean_environment

RELEASES = {
    "0.1.0": "d6ce21c2df5edc195be18a0ac6fd6a0294503e2b",
    "0.2.0": "d2046d24be20d2165a87f2209c2e7e55acdd5a6b",
}


class SourceTree:
    def __init__(self, root, interpreter=sys.executable):
        self.root = root
        project = tomllib.loads((root / "pyproject.toml").read_text())
        packages = project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
        self.import_folders = sorted({(root / package).parent for package in packages})
        path = os.pathsep.join(map(str, self.import_folders))
        self.python = ("env", f"PYTHONPATH={path}", str(interpreter))
        self.bura = (*self.python, "-m", "bura_cli")

    async def run(self, *arguments, stdin="", **settings):
        """Runs Python in this tree, to its end."""
        return await asyncio.to_thread(
            subprocess.run,
            [*self.python, *map(str, arguments)],
            input=stdin,
            cwd=self.root,
            env=clean_environment(**settings),
            capture_output=True,
            text=True,
            timeout=150,
        )

    async def output_of(self, *arguments, **options):
        done = await self.run(*arguments, **options)
        assert done.returncode == 0, done.stderr[-3000:]
        return done.stdout


def release(version):
    """Unpacked from the repository's history, once, with the libraries of its own lock file."""
    root = ROOT / ".tools" / "releases" / version
    if not root.exists():
        root.parent.mkdir(parents=True, exist_ok=True)
        archive = subprocess.check_output(["git", "archive", RELEASES[version]], cwd=ROOT)
        with tempfile.TemporaryDirectory(dir=root.parent) as scratch:
            (unpacked := Path(scratch) / "tree").mkdir()
            subprocess.run(["tar", "-x"], input=archive, cwd=unpacked, check=True)
            libraries = ("--frozen", "--no-dev", "--no-install-project", "--python", sys.executable)
            subprocess.run([UV, "sync", "-q", *libraries], cwd=unpacked, check=True)
            with suppress(OSError):  # Another test process was first.
                unpacked.rename(root)
    return SourceTree(root, root / ".venv" / "bin" / "python")


def last_release():
    return release(list(RELEASES)[-1])
