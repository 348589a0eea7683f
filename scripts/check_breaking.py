"""Checks the public API against each release's, but for the breaks in baselines/accepted.txt."""

import json
import subprocess
import sys
from pathlib import Path

BUF = Path(sys.executable).with_name("buf")
# Only one version of the services runs at a time, so they may change how they call each other.
CONFIG = {"version": "v2", "breaking": {"use": ["FILE"], "ignore": ["bura/internal"]}}
FOUND_BREAKS = 100


def breaks(proto: Path, baseline: Path) -> set[str]:
    options = ("--against", baseline, "--config", json.dumps(CONFIG), "--error-format=json")
    done = subprocess.run([BUF, "breaking", *options], cwd=proto, capture_output=True, text=True)
    if done.returncode not in (0, FOUND_BREAKS):
        sys.exit(done.stderr)
    return {f"{baseline.stem}: {json.loads(line)['message']}" for line in done.stdout.splitlines()}


def main(proto: Path) -> None:
    baselines = proto / "baselines"
    found = {each for baseline in baselines.glob("*.binpb") for each in breaks(proto, baseline)}
    listed = (baselines / "accepted.txt").read_text().splitlines()
    if unlisted := found - set(listed):
        sys.exit("\n".join(sorted(unlisted)))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
