"""A backup and a restore of a large archive, while matches are played."""

import asyncio
import random
import statistics
import subprocess
import time
from contextlib import AsyncExitStack, suppress
from itertools import pairwise
from pathlib import Path
from typing import Any

from bura_client import BuraError, Client
from bura_loadtest.moves import random_move
from tests.support.deployment import deployed
from tests.support.processes import BURA, clean_environment
from tests.support.redis_servers import DURABLE, local_redis

_TABLES = 50
_THINK_SECONDS = 1
_CALM_SECONDS = 20
_RARE_MOVE_WEIGHT = 0.02


class _Players:
    def __init__(self) -> None:
        self.moves: list[tuple[float, float]] = []
        """When each was acknowledged, and how long that took."""
        self.errors = 0
        self._rng = random.Random(1)

    async def keep_playing(self, client: Client) -> None:
        while True:
            try:
                table = await client.find_match("five-card", clock=(30, 30))
                async for view in table:
                    if view.legal_moves:
                        await asyncio.sleep(self._rng.expovariate(1 / _THINK_SECONDS))
                        began = time.monotonic()
                        await table.play(random_move(view, self._rng, _RARE_MOVE_WEIGHT))
                        self.moves.append((time.monotonic(), time.monotonic() - began))
            except BuraError:
                self.errors += 1

    def since(self, start: float) -> dict[str, float]:
        moves = [move for move in self.moves if move[0] > start]
        times = [start, *(at for at, _ in moves), time.monotonic()]
        cuts = statistics.quantiles([seconds for _, seconds in moves], n=100, method="inclusive")
        errors, self.errors = self.errors, 0
        return {
            "moves": len(moves),
            "move_p99_ms": round(1000 * cuts[98]),
            "longest_pause_s": round(max(end - begin for begin, end in pairwise(times)), 1),
            "errors": errors,
        }


async def backup_and_restore(url: str, folder: Path) -> dict[str, Any]:
    """After the restore, a match that began later than the backup ends in an error."""
    file, players = folder / "backup.gz", _Players()
    figures: dict[str, Any] = {}
    async with AsyncExitStack() as exits:
        redis = await exits.enter_async_context(local_redis("single", folder, False, DURABLE))
        services = await exits.enter_async_context(
            deployed(folder, redis, coaches=0, database_url=url)
        )
        for _ in range(2 * _TABLES):
            client = await exits.enter_async_context(services.connect(patience=3600))
            await client.sign_in_as_guest()
            exits.push_async_callback(_cancel, asyncio.create_task(players.keep_playing(client)))
        environment = clean_environment(**services.matchmakers[0].settings)
        for name, words in (
            ("calm", ()),
            ("backup", ("backup", file)),
            ("restore", ("restore", "--replace", file)),
        ):
            began, said = time.monotonic(), ""
            if words:
                command = [BURA, "admin", *words]
                said = await asyncio.to_thread(
                    subprocess.check_output, command, env=environment, text=True
                )
            took = round(time.monotonic() - began)
            await asyncio.sleep(_CALM_SECONDS)
            figures[name] = {
                "seconds": took,
                "said": said.partition(" in /")[0],
                **players.since(began),
            }
    return figures | {"file_mb": round(file.stat().st_size / 1e6)}


async def _cancel(task: asyncio.Task[None]) -> None:
    task.cancel()
    with suppress(asyncio.CancelledError):
        await task
