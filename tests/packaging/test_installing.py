"""What a user installs works away from the checkout."""

import asyncio
import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest

import bura_client
from bura_cli.hosting.children import free_port
from bura_cli.hosting.private_redis import find_redis_server
from tests.support.manual import blocks
from tests.support.playing import view_where
from tests.support.processes import BURA, ROOT, UV, Process, clean_environment
from tests.support.waiting import eventually

pytestmark = [pytest.mark.install, pytest.mark.timeout(900)]


def run(*command, cwd, check=True, **environment):
    environment = clean_environment() | environment
    result = subprocess.run(
        list(map(str, command)), cwd=cwd, env=environment, capture_output=True, text=True
    )
    assert not check or result.returncode == 0, result.stderr[-3000:]
    return result


def installed(folder, what):
    run(UV, "venv", "--seed", "--python", sys.executable, "venv", cwd=folder)
    run(folder / "venv/bin/pip", "install", "--no-compile", what, cwd=folder)
    return folder / "venv" / "bin"


async def check_serves_while_the_coach_compiles(command, folder):
    port, progress = free_port(), []
    up = Process([command, "up", "--port", port, "--data", folder / "data"], folder / "up.log")
    up.settings["redis_server"] = os.path.realpath(find_redis_server())
    await up.start()
    async with bura_client.connect(f"127.0.0.1:{port}") as client:
        await client.sign_in_as_guest()
        view = await view_where(await client.play_computer(), lambda view: view.legal_moves)

        async def advice():
            try:
                return await client.advise(view)
            except bura_client.Unavailable as error:
                progress.extend(map(int, re.findall(r"(\d+)% done", str(error))))
                await asyncio.sleep(error.retry_after)

        await eventually(advice, 600)
    await up.stop()
    assert len(set(progress)) > 3
    assert progress == sorted(progress)


@pytest.mark.parametrize("source", ["wheel", pytest.param("git", marks=pytest.mark.release)])
async def test_the_demo_runs_once_installed(tmp_path, wheels, source):
    what = wheels["bura"] if source == "wheel" else f"git+file://{ROOT}"
    command = installed(tmp_path, what) / "bura"
    without_redis = run(
        command, "demo", cwd=tmp_path, check=False, PATH=str(tmp_path), BURA_REDIS_SERVER=""
    )
    assert "apt install redis-server" in without_redis.stderr
    if source == "wheel":
        await check_serves_while_the_coach_compiles(command, tmp_path)
    demo = run(
        command, "demo", cwd=tmp_path, BURA_REDIS_SERVER=os.path.realpath(find_redis_server())
    )
    assert "wins the match" in demo.stdout


@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13", "3.14", "3.15"])
@pytest.mark.parametrize("platform", ["x86_64-manylinux_2_28", "aarch64-manylinux_2_28", "macos"])
def test_every_stated_platform_installs_with_no_compiler(tmp_path, platform, python):
    run(UV, "export", "--frozen", "--no-emit-project", "-o", tmp_path / "pylock.toml", cwd=ROOT)
    wanted = ("--python-platform", platform, "--python-version", python, "--no-build")
    into = ("--dry-run", "--target", tmp_path / "target", "--python", sys.executable)
    install = (UV, "pip", "install", "-r", "pylock.toml", *wanted, *into)
    assert "numba" in run(*install, cwd=tmp_path, MACOSX_DEPLOYMENT_TARGET="14.0").stderr


def test_the_thin_client_needs_only_grpcio_and_protobuf(tmp_path):
    programs = installed(tmp_path, ROOT / "clients" / "python")
    run(programs / "python", "-c", "import bura_client, bura.v1.table_pb2", cwd=tmp_path)
    names = set(re.findall(r"^[\w-]+", run(programs / "pip", "freeze", cwd=tmp_path).stdout, re.M))
    assert names - {"typing_extensions", "packaging"} == {"bura-client", "grpcio", "protobuf"}


@pytest.fixture(scope="module")
def wheels(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheels")
    for project in (ROOT, ROOT / "clients" / "python"):
        run(UV, "build", "--out-dir", folder, project, cwd=folder)
    return {path.name.split("-")[0]: path for path in folder.glob("*.whl")}


@pytest.mark.parametrize("name", ["bura", "bura_client"])
def test_a_wheels_protos_compile_by_themselves(tmp_path, wheels, name):
    zipfile.ZipFile(wheels[name]).extractall(tmp_path)
    protos = sorted(tmp_path.rglob("*.proto"))
    assert [p.name for p in protos] == sorted(p.name for p in ROOT.glob("proto/bura/v1/*.proto"))
    protoc = (sys.executable, "-m", "grpc_tools.protoc", f"-I{protos[0].parents[2]}")
    run(*protoc, "-o", "api.binpb", *protos, cwd=tmp_path)


@pytest.mark.parametrize("removed", ["bura", "bura_client"])
def test_uninstalling_either_leaves_the_other_whole(tmp_path, wheels, removed):
    run(UV, "venv", "--python", sys.executable, "venv", cwd=tmp_path)
    into = ("--python", tmp_path / "venv/bin/python")
    run(UV, "pip", "install", *into, wheels["bura_client"], cwd=tmp_path)
    run(UV, "pip", "install", *into, "--no-deps", wheels["bura"], cwd=tmp_path)
    where = (into[1], "-c", "import bura_client, bura.v1.table_pb2 as api; print(api.__file__)")
    assert "site-packages/bura/" in run(*where, cwd=tmp_path).stdout  # The services' own version.
    run(UV, "pip", "uninstall", *into, removed, cwd=tmp_path)
    run(*where, cwd=tmp_path)


async def test_the_grpcurl_example_in_the_docs(tmp_path):
    assert shutil.which("grpcurl"), "run this through make test-install"
    port = free_port()
    up = await Process([BURA, "up", "--port", port, "--data", tmp_path], tmp_path / "log").start()
    example = blocks("building/api.md", "sh")[0]
    output = run("bash", "-ec", example.replace("50051", str(port)), cwd=tmp_path).stdout
    await up.stop()
    assert all(words in output for words in ("bura.v1.TableService", "SERVING", "table_id"))
    assert "internal" not in output
