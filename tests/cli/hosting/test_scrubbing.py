"""A name that has gone from the stores soon goes from the bytes of the data folder."""

import asyncio
import os
import subprocess
import time

import pytest
from redis.asyncio import Redis

import bura_client
from bura_cli.hosting import scrubbing
from bura_cli.hosting.stack import stack
from bura_cli.migration.old_files import COPY_FILE, KEPT_DAYS
from tests.support.playing import resigned_match
from tests.support.processes import bura
from tests.support.waiting import eventually

pytestmark = pytest.mark.extended

PASSWORD = "only for this test"


def files_with(name, folder):
    """By another process: closing a file in this one would drop SQLite's locks on it."""
    while True:
        found = subprocess.run(["grep", "-rlia", name, folder], capture_output=True, text=True)
        if not found.stderr:  # Or a file was replaced meanwhile.
            return found.stdout.splitlines()


async def test_erased_and_deleted_names_leave_every_file(exits, monkeypatch, tmp_path):
    monkeypatch.setattr(scrubbing, "_LEAST_PAUSE_SECONDS", 0.5)
    monkeypatch.setattr(scrubbing, "_PAUSE_PER_SECOND_OF_WORK", 1)
    running = await exits.enter_async_context(stack(tmp_path, {"port": 0, "retry_window": 1}))
    redis = await exits.enter_async_context(Redis.from_url(running.own_redis.url, protocol=2))
    await redis.config_set("rdbcompression", "no")  # Or a search could miss a name that is there.
    (copy := tmp_path / COPY_FILE).touch()
    names, clients = ("Tsitsino", "Vakhushti", "Mzekala"), []
    for name in names:
        client = await exits.enter_async_context(bura_client.connect(running.server.address))
        await client.register(name, PASSWORD)
        clients.append(client)
    erased, deleted, kept = names
    await resigned_match([clients[0], clients[2]])
    await resigned_match(clients[1:])

    for name in names:
        await eventually(lambda name=name: "sqlite" in " ".join(files_with(name, tmp_path)))
    await clients[1].delete_account(PASSWORD)
    await eventually(lambda: not files_with(deleted, tmp_path), 30)
    done = await asyncio.to_thread(bura, "admin", "erase", erased, "--yes", data=tmp_path)
    assert done.returncode == 0, done.stderr
    await eventually(lambda: not files_with(erased, tmp_path), 30)
    assert files_with(kept, tmp_path)
    assert copy.stat().st_mtime < time.time() - (KEPT_DAYS - 1) * 86_400


async def test_so_they_do_beside_a_shared_redis_and_an_old_copy_goes(
    exits, monkeypatch, redis, tmp_path
):
    monkeypatch.setattr(scrubbing, "_LEAST_PAUSE_SECONDS", 0.5)
    monkeypatch.setattr(scrubbing, "_PAUSE_PER_SECOND_OF_WORK", 1)
    (data := tmp_path / "data").mkdir()
    (copy := data / COPY_FILE).touch()
    os.utime(copy, (0, time.time() - KEPT_DAYS * 86_400))
    given = {"port": 0, "redis_url": redis.url, "redis_wait_replicas": 0}
    running = await exits.enter_async_context(stack(data, given))
    client = await exits.enter_async_context(bura_client.connect(running.server.address))
    await client.register("Tsitsino", PASSWORD)
    await eventually(lambda: not copy.exists())
    assert files_with("Tsitsino", data)
    await client.delete_account(PASSWORD)
    await eventually(lambda: not files_with("Tsitsino", data), 30)
