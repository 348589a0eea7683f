"""A name that has gone from the stores soon goes from the bytes of the data folder."""

import asyncio
import subprocess

import pytest
from redis.asyncio import Redis

import bura_client
from bura_cli.hosting import scrubbing
from bura_cli.hosting.stack import stack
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
    names, clients = ("Tsitsino", "Vakhushti", "Mzekala"), []
    for name in names:
        client = await exits.enter_async_context(bura_client.connect(running.server.address))
        await client.register(name, PASSWORD)
        clients.append(client)
    erased, deleted, kept = names
    await resigned_match([clients[0], clients[2]])
    await resigned_match(clients[1:])

    def is_in_both_stores(name):
        found = " ".join(files_with(name, tmp_path))
        return "sqlite" in found and "aof" in found

    await eventually(lambda: all(map(is_in_both_stores, names)))
    await clients[1].delete_account(PASSWORD)
    await eventually(lambda: not files_with(deleted, tmp_path), 30)
    done = await asyncio.to_thread(bura, "admin", "erase", erased, "--yes", data=tmp_path)
    assert done.returncode == 0, done.stderr
    await eventually(lambda: not files_with(erased, tmp_path), 30)
    assert is_in_both_stores(kept)
