"""Lints every Lua script with selene, as Redis gets it: joined to the files that it builds on.

A function that one script leaves unused may serve another, so it is reported only if none uses it.
"""

import gc
import importlib
import json
import pkgutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from bura_serving.redis.script import Script

ROOT = Path(__file__).resolve().parents[1]
SELENE = ROOT / ".tools" / "selene" / "bin" / "selene"
CONFIG = ROOT / "scripts" / "selene"
PACKAGES = ("bura_serving", "bura_table", "bura_matchmaker", "bura_cli.migration")


class Finding(NamedTuple):
    file: Path
    line: int
    code: str
    message: str


def every_script() -> list[Script]:
    for name in PACKAGES:
        for module in pkgutil.walk_packages(importlib.import_module(name).__path__, f"{name}."):
            importlib.import_module(module.name)
    return [each for each in gc.get_objects() if isinstance(each, Script)]


def findings_in(scripts: list[tuple[Path, ...]]) -> list[Finding]:
    """Each script is given as its files, in order."""
    places = [
        [(file, number) for file in files for number in range(1, file.read_text().count("\n") + 1)]
        for files in scripts
    ]
    with tempfile.TemporaryDirectory() as folder:
        for index, files in enumerate(scripts):
            Path(folder, f"{index}.lua").write_text("".join(file.read_text() for file in files))
        command = [str(SELENE), "--display-style=json2", "--no-summary", folder]
        done = subprocess.run(command, cwd=CONFIG, capture_output=True, text=True)
    if done.stderr:
        sys.exit(done.stderr)
    times: Counter[Finding] = Counter()
    for found in map(json.loads, done.stdout.splitlines()):
        label = found["primary_label"]
        file, line = places[int(Path(label["filename"]).stem)][label["span"]["start_line"]]
        times[Finding(file, line, found["code"], found["message"])] += 1
    uses = Counter(file for files in scripts for file in files)
    return sorted(
        each for each in times if each.code != "unused_variable" or times[each] >= uses[each.file]
    )


def main() -> None:
    scripts = list({script.files for script in every_script()})
    problems = [f"{file}:{line}: {message}" for file, line, _, message in findings_in(scripts)]
    written = {file for top in ("cli", "libs", "services") for file in (ROOT / top).rglob("*.lua")}
    problems += [f"{file}: no script uses it" for file in written.difference(*scripts)]
    if problems:
        sys.exit("\n".join(problems))


if __name__ == "__main__":
    main()
