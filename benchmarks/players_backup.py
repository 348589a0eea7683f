"""A backup and a restore of a large database, while matches are played and people sign in.

A wait includes its retries.
"""

import asyncio
import random
import statistics
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import grpc

from benchmarks.players_reads import Population
from bura_client import BuraError, Client
from bura_loadtest.moves import random_move
from tests.support.processes import BURA, clean_environment

_TABLES = 50
_THINK_SECONDS = 1
_SECONDS_BETWEEN_SIGN_INS = 0.2
_RETRY_SECONDS = 0.1
_CALM_SECONDS = 10
_RARE_MOVE_WEIGHT = 0.02


class _Waits:
    def __init__(self) -> None:
        self._ended: list[float] = []
        self._began_at: dict[object, float] = {}

    @contextmanager
    def timing(self) -> Iterator[None]:
        self._began_at[key := object()] = time.monotonic()
        try:
            yield
        finally:
            self._ended.append(time.monotonic() - self._began_at.pop(key))

    def take(self) -> dict[str, float]:
        """Those since the last time. One that goes on counts for as long as it has lasted."""
        waits = self._ended + [time.monotonic() - at for at in self._began_at.values()]
        self._ended = []
        cuts = statistics.quantiles(waits, n=100, method="inclusive")
        return {"count": len(waits), "p99_s": round(cuts[98], 3), "longest_s": round(max(waits), 3)}


class _Players:
    """A wait includes its retries."""

    def __init__(self) -> None:
        self._moves, self._sign_ins = _Waits(), _Waits()
        self._errors = Counter[str]()
        self._rng = random.Random(1)

    async def keep_playing(self, client: Client) -> None:
        while True:
            try:
                table = await client.find_match("five-card", clock=(30, 30))
                async for view in table:
                    if view.legal_moves:
                        await asyncio.sleep(self._rng.expovariate(1 / _THINK_SECONDS))
                        with self._moves.timing():
                            await table.play(random_move(view, self._rng, _RARE_MOVE_WEIGHT))
            except BuraError as error:
                self._errors[f"play: {error.reason}"] += 1
                await asyncio.sleep(_RETRY_SECONDS)

    async def keep_signing_in(self, population: Population) -> None:
        while True:
            sign_in = population.sign_in()
            with self._sign_ins.timing():
                while True:
                    try:
                        await sign_in()
                        break
                    except grpc.aio.AioRpcError as error:
                        self._errors[f"sign-in: {error.code().name}"] += 1
                        await asyncio.sleep(_RETRY_SECONDS)
            await asyncio.sleep(_SECONDS_BETWEEN_SIGN_INS)

    def take_figures(self) -> dict[str, Any]:
        errors, self._errors = self._errors, Counter()
        return {"moves": self._moves.take(), "sign_ins": self._sign_ins.take(), "errors": errors}


async def backup_and_restore(services: Any, population: Population, folder: Path) -> dict[str, Any]:
    """Each stage's waits run on into the calm after it."""
    file, players = folder / "backup.gz", _Players()
    figures: dict[str, Any] = {}
    async with AsyncExitStack() as exits:
        clients = [
            await exits.enter_async_context(services.connect(patience=3600))
            for _ in range(2 * _TABLES)
        ]
        await asyncio.gather(*(client.sign_in_as_guest() for client in clients))
        for work in (*map(players.keep_playing, clients), players.keep_signing_in(population)):
            exits.push_async_callback(_cancel, asyncio.create_task(work))
        environment = clean_environment(**services.players[0].settings)
        for name, words in (
            ("calm", ()),
            ("backup", ("backup", file)),
            ("restore", ("restore", "--replace", file)),
        ):
            began, said = time.monotonic(), ""
            if words:
                said = await asyncio.to_thread(
                    subprocess.check_output, [BURA, "admin", *words], env=environment, text=True
                )
            took = round(time.monotonic() - began)
            await asyncio.sleep(_CALM_SECONDS)
            figures[name] = {"seconds": took, "said": said, **players.take_figures()}
    return figures | {"file_mb": round(file.stat().st_size / 1e6)}


async def _cancel(task: asyncio.Task[None]) -> None:
    task.cancel()
    with suppress(asyncio.CancelledError):
        await task
