"""What the Dockerfile's steps leave behind."""

from tests.deploy.image import build_context, image_named
from tests.deploy.sandbox import sandboxed
from tests.deploy.tools import output_of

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
    files = list(map(str, build_context()))
    assert [file for file in files if file.startswith((".", "deploy/"))] == [
        "deploy/read_only_cache.py"
    ]
