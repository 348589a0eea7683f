"""Checks that uv.lock matches pyproject.toml, and names no index but PyPI."""

import re
import sys
import tomllib
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
PYPI = {"https://pypi.org", "https://files.pythonhosted.org"}


def written(requirements: list[dict[str, Any]]) -> set[str]:
    return {
        each["name"]
        + "".join(f"[{extra}]" for extra in each.get("extras", []))
        + each.get("specifier", "")
        for each in requirements
    }


def main() -> None:
    text = (ROOT / "uv.lock").read_text()
    if strangers := set(re.findall(r'(?:url|registry) = "([a-z]*:?/*[^/"]*)', text)) - PYPI:
        sys.exit(f"uv.lock names {', '.join(strangers)}. Lock again with no mirror set.")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    locked = next(p for p in tomllib.loads(text)["package"] if p["name"] == "bura")["metadata"]
    groups = {name: written(group) for name, group in locked["requires-dev"].items()}
    extras = project["project"]["optional-dependencies"].values()
    wanted = set(project["project"]["dependencies"]).union(*extras)
    is_current = written(locked["requires-dist"]) == wanted
    if not is_current or groups != {k: set(v) for k, v in project["dependency-groups"].items()}:
        sys.exit("uv.lock is out of date. Run: uv lock")


if __name__ == "__main__":
    main()
