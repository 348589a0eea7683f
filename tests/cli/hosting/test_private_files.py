"""What `bura up` and the commands write is private, in a folder that is not."""

import asyncio
import subprocess

import pytest

from bura_cli.files.download_output import save_download
from bura_cli.hosting.children import free_port
from tests.support.processes import BURA, Process, clean_environment
from tests.support.waiting import eventually

pytestmark = pytest.mark.extended


def open_to_others(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)) for path in files if path.stat().st_mode & 0o077}


async def test_only_others_files_stay_readable_in_a_shared_data_folder(exits, tmp_path):
    (data := tmp_path / "data").mkdir()
    (data / "redis").mkdir()
    others = {"notes.txt", "players.sqlite.md", "redis/README"}
    for name in others:
        (data / name).touch()

    def share_all():
        for path in (data, *data.rglob("*")):
            path.chmod(0o755 if path.is_dir() else 0o644)

    share_all()
    up = Process([BURA, "up", "--port", free_port(), "--data", data], tmp_path / "up.log")
    up.popen_options["umask"] = 0
    exits.callback(up.kill)
    await up.start()
    script = 'umask 0; "$0" admin backup - >piped.gz && "$0" admin backup named.gz'
    await asyncio.to_thread(
        subprocess.run,
        ["sh", "-c", script, BURA],
        cwd=data,
        env=clean_environment(data=data),
        check=True,
    )
    await eventually((data / "players.sqlite-wal").exists)
    assert list(data.glob("redis/appendonlydir/*.aof"))
    assert open_to_others(data) - {"players.sqlite.lock"} == others  # That one is empty.

    up.kill()  # So that SQLite's log stays too.
    share_all()
    await up.start()
    assert open_to_others(data) == others | {"piped.gz", "named.gz"}
    assert {path.stat().st_mode & 0o777 for path in (data, data / "redis")} == {0o755}


async def test_a_download_over_a_readable_file_makes_it_private(tmp_path):
    (file := tmp_path / "me.json").touch()
    file.chmod(0o644)

    async def download():
        return {"matches": [], "reports": []}

    await save_download(file, download)
    assert not open_to_others(tmp_path)
