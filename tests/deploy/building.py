"""Builds a tree's Dockerfile with buildah: python -m tests.deploy.building current|released

Nothing is pulled. Python's image has a stand-in: conda-forge's Python, and this machine's C library
and shell. The result is left as a folder, for sandboxes to run.
"""

import json
import re
import shutil
import ssl
import subprocess
import sys
from pathlib import Path

from tests.deploy.image import BUILT
from tests.deploy.sandbox import SYSTEM_PATH
from tests.deploy.tools import TOOLS
from tests.support.processes import ROOT
from tests.support.source_trees import last_release

_PROGRAMS = ("sh", "cat", "id", "install", "ls", "tee")
_LIBRARIES = re.compile(r"lib(m|dl|rt|util|pthread|resolv|z|gcc_s|stdc\+\+)\.so\.\d$")
_ARM = "--platform=linux/arm64"
_BASE = f"""FROM scratch
COPY root/ /
ENV PATH={SYSTEM_PATH} SSL_CERT_FILE=/etc/ca.pem PIP_CERT=/etc/ca.pem
"""


def _output_of(*command, **options):
    return subprocess.check_output(list(map(str, command)), text=True, **options)


class Builder:
    def __init__(self, folder):
        self._folder = folder
        stores = ("--root", folder / "store", "--runroot", folder / "run")
        self._buildah = ("buildah", "--storage-driver", "vfs", *stores)

    def build(self, context, *flags, dockerfile=None):
        """Returns what it printed."""
        source = ("--file", "-") if dockerfile else ()
        how = ("--isolation", "chroot", "--pull-never")
        return _output_of(*self._buildah, "build", *how, *source, *flags, context, input=dockerfile)

    def config_of(self, image):
        found = _output_of(*self._buildah, "inspect", "--type", "image", image)
        return json.loads(found)["OCIv1"]["config"]

    def lay_out_base(self):
        root = self._folder / "base" / "root"
        shutil.copytree(TOOLS / "image-python", root / "usr" / "local", symlinks=True)
        programs = [f"/bin/{name}" for name in _PROGRAMS]
        linked = set(re.findall(r"(/\S+) \(0x", _output_of("ldd", *programs)))
        (libc,) = [Path(each) for each in linked if "/libc.so" in each]
        more = [each for each in libc.parent.iterdir() if _LIBRARIES.match(each.name)]
        for file in map(Path, (*programs, *linked, *more)):
            (copy := root / file.relative_to("/")).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, copy)
        for name in ("etc", "root", "tmp"):
            (root / name).mkdir()
        shutil.copy(ssl.get_default_verify_paths().cafile, root / "etc" / "ca.pem")
        return root.parent


def main(which):
    tree, built = {"current": ROOT, "released": last_release().root}[which], BUILT / which
    shutil.rmtree(built, ignore_errors=True)
    builder, dockerfile = Builder(built / "work"), tree / "deploy" / "Dockerfile"
    tags = {f"--tag={name}" for name in re.findall(r"FROM (python:\S+)", dockerfile.read_text())}
    base = builder.lay_out_base()
    if which == "current":
        builder.build(tree, f"--output={built}/context", dockerfile="FROM scratch\nCOPY . /")
        # The base is only labelled as Arm's, which is enough for the first stage.
        builder.build(base, _ARM, *tags, dockerfile=_BASE)
        for name, flags in (("arm", []), ("chosen", ["--build-arg=CPU=neoverse-n1"])):
            printed = builder.build(base, _ARM, "--file", dockerfile, "--target=processor", *flags)
            (built / f"{name}.txt").write_text(printed)
    builder.build(base, *tags, dockerfile=_BASE)
    builder.build(tree, "--file", dockerfile, "--tag=bura", f"--output={built}/root")
    config = builder.config_of("bura")
    shutil.rmtree(built / "work")
    (built / "config.json").write_text(json.dumps(config))


if __name__ == "__main__":
    main(sys.argv[1])
