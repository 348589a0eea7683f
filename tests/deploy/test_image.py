"""The image that buildah made of the Dockerfile."""

import platform

import pytest

from tests.deploy.image import BUILT, image_named
from tests.deploy.sandbox import sandboxed
from tests.deploy.tools import output_of

pytestmark = pytest.mark.deploy

LOAD_THE_KERNEL = """
from numba.core import event
with event.install_recorder("numba:compile") as compilations:
    from bura_coach.engine.warm_up import warm_up
    warm_up()
print(len(compilations.buffer))
"""


async def in_image(*command):
    image = image_named("bura")
    return await output_of(*sandboxed(command, image.environment, image.mounts, image.user))


async def test_the_coach_compiles_nothing_on_a_read_only_file_system():
    assert await in_image("python", "-c", LOAD_THE_KERNEL) == "0\n"


async def test_it_runs_as_a_user_and_holds_no_tools_for_development():
    assert await in_image("id", "-u") == "10001\n"
    programs = (await in_image("ls", "/opt", "/opt/bura/bin")).split()
    assert "bura" in programs
    assert not {"uv", "pytest", "ruff", "buf"} & set(programs)


def test_the_build_sees_no_secrets_or_data():
    context = BUILT / "current" / "context"
    files = [str(each.relative_to(context)) for each in context.rglob("*") if each.is_file()]
    assert [file for file in files if file.startswith((".", "deploy/"))] == [
        "deploy/read_only_cache.py"
    ]


async def test_the_kernel_is_compiled_for_the_target_unless_a_processor_is_named():
    own = await in_image("python", "-c", "import numba; print(numba.config.CPU_NAME)")
    assert own.strip() == ("x86-64-v3" if platform.machine() == "x86_64" else "generic")
    for build, processor in (("arm", "generic"), ("chosen", "neoverse-n1")):
        assert f"'{processor}')" in (BUILT / "current" / f"{build}.txt").read_text()
