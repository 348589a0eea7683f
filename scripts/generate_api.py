"""Writes the code for proto/. With --check, only checks that the committed code is fresh."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PROTOS = ROOT / "proto"
PACKAGE = ROOT / "clients" / "python" / "bura"


def generate(into: Path) -> Path:
    plugins = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    outputs = [f"--{kind}_out={into}" for kind in ("python", "grpc_python")]
    outputs += [f"--{kind}_out=quiet:{into}" for kind in ("mypy", "mypy_grpc")]
    sources = sorted(map(str, PROTOS.rglob("*.proto")))
    subprocess.run(
        [sys.executable, "-m", "grpc_tools.protoc", f"-I{PROTOS}", *outputs, *sources],
        env=os.environ | {"PATH": plugins},
        check=True,
    )
    package = into / "bura"
    for folder in [package, *(path for path in package.rglob("*") if path.is_dir())]:
        (folder / "__init__.py").touch()
    (package / "py.typed").touch()
    # So that both wheels carry the public API's sources, for clients in other languages.
    shutil.copytree(PROTOS / "bura" / "v1", package / "v1", dirs_exist_ok=True)
    return package


def contents(package: Path) -> dict[Path, bytes]:
    return {
        path.relative_to(package): path.read_bytes()
        for path in package.rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        fresh = generate(Path(scratch))
        if "--check" not in sys.argv:
            shutil.rmtree(PACKAGE)
            shutil.copytree(fresh, PACKAGE)
        elif contents(fresh) != contents(PACKAGE):
            sys.exit("The generated API code is out of date. Run: make api")


if __name__ == "__main__":
    main()
