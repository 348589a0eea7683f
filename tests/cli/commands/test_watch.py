"""bura watch."""

import asyncio

from tests.support.playing import seat_together
from tests.support.processes import BURA, Process, bura
from tests.support.waiting import eventually


async def test_watch_lists_a_table_and_narrates_it(own_services, guests, settings, tmp_path):
    table, _ = await seat_together(await guests(own_services, 2), house={"throws": "closed"})
    listed = (await asyncio.to_thread(bura, "watch", **settings)).stdout
    assert f"{table.id}  five-card to 11 (house rules: throws=closed): " in listed
    watcher = Process([BURA, "watch", table.id], tmp_path / "watched", **settings)
    await watcher.start(ready="Player 0")
    await table.resign()
    await eventually(lambda: not watcher.is_running)
    assert (watcher.popen.returncode, "resigned" in watcher.output) == (0, True)

    missing = await asyncio.to_thread(bura, "watch", "nonsense", **settings)
    assert (missing.returncode, missing.stderr.count("\n")) == (1, 1)
    assert "no such table" in missing.stderr
