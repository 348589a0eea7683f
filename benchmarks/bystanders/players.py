"""The bystanders, in a process of their own so that the flood's client cannot delay them."""

import asyncio
import json
import random
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any, NamedTuple

import uvloop

from benchmarks.worst_cpu.stack import connect_to
from bura_client import BuraError, StaleMove
from tests.support.playing import plain_move, play_out, seat_together

_TABLES = 10
_MOVE_SECONDS, _ADVICE_SECONDS, _REVIEW_SECONDS = 0.1, 0.25, 2.0
_REVIEW_PATIENCE_SECONDS = 10


class Round(NamedTuple):
    moves_ms: list[float]
    advice: list[bool]
    """Whether each arrived."""
    reviews: list[bool]


Measure = Callable[[float], Awaitable[Round]]
"""Plays for that many seconds, and on until all that was asked in them has arrived or failed."""


@asynccontextmanager
async def bystanders(addresses: dict[str, str]) -> AsyncIterator[Measure]:
    pipes: Any = dict.fromkeys(("stdin", "stdout"), asyncio.subprocess.PIPE)
    command = sys.executable, "-m", __name__, json.dumps(addresses)
    process: Any = await asyncio.create_subprocess_exec(*command, limit=2**24, **pipes)

    async def measure(seconds: float) -> Round:
        process.stdin.write(b"%f\n" % seconds)
        if not (line := await process.stdout.readline()):
            raise RuntimeError("The bystanders have failed.")
        return Round(*json.loads(line))

    try:
        yield measure
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()


class _Players:
    """They rest between rounds."""

    def __init__(self, reviewer: Any, record: dict[str, Any]) -> None:
        self._reviewer = reviewer
        self._record = record
        self._rng = random.Random(1)
        self._in_round = asyncio.Event()
        self._moving = 0
        self._moves_ms: list[float] = []
        self._to_advise: Any = None
        self._seating = asyncio.Lock()

    async def keep_playing(self, pair: list[Any]) -> None:
        while True:
            async with self._seating:  # Or the queue would mix the pairs.
                tables = await seat_together(pair, target=21)
            await asyncio.gather(*map(self._play, pair, tables))

    async def measure(self, seconds: float) -> Round:
        self._moves_ms = []
        self._in_round.set()
        advice, reviews = await asyncio.gather(
            _ask_every(_ADVICE_SECONDS, seconds, self._advise),
            _ask_every(_REVIEW_SECONDS, seconds, self._review),
        )
        self._in_round.clear()
        while self._moving:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        return Round(self._moves_ms, advice, reviews)

    async def _play(self, client: Any, table: Any) -> None:
        await self._move(client, table, table.view)
        async for view in table:
            await self._move(client, table, view)

    async def _move(self, client: Any, table: Any, view: Any) -> None:
        if view.legal_moves:
            self._to_advise = client, view
            await self._in_round.wait()
            self._moving += 1
            await asyncio.sleep(self._rng.uniform(0, 2 * _MOVE_SECONDS))
            with suppress(StaleMove):
                began = time.perf_counter()
                await table.play(plain_move(view), view)
                self._moves_ms.append(1000 * (time.perf_counter() - began))
            self._moving -= 1

    async def _advise(self) -> None:
        while not self._to_advise:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        client, view = self._to_advise
        await client.advise(view)

    async def _review(self) -> None:
        async with asyncio.timeout(_REVIEW_PATIENCE_SECONDS):
            if not (await self._reviewer.review(self._record)).complete:
                raise TimeoutError


async def _ask_every(
    interval: float, seconds: float, ask: Callable[[], Awaitable[None]]
) -> list[bool]:
    async def arrives(delay: float) -> bool:
        await asyncio.sleep(delay)
        try:
            await ask()
        except (BuraError, TimeoutError):
            return False
        return True

    delays = [interval * (n + 0.25) for n in range(max(1, round(seconds / interval)))]
    _, arrived = await asyncio.gather(asyncio.sleep(seconds), asyncio.gather(*map(arrives, delays)))
    return arrived


async def _main(addresses: dict[str, str]) -> None:
    async with connect_to(addresses) as first, asyncio.TaskGroup() as group:
        reviewer, *seated = clients = [first.another() for _ in range(1 + 2 * _TABLES)]
        for client in clients:
            await client.sign_in_as_guest()
        await play_out(table := await reviewer.play_computer(target=1, level="easy"))
        players = _Players(reviewer, await reviewer.get_record(table.id))
        pairs = [seated[n : n + 2] for n in range(0, len(seated), 2)]
        tables = [group.create_task(players.keep_playing(pair)) for pair in pairs]
        while line := await asyncio.to_thread(sys.stdin.readline):
            print(json.dumps(await players.measure(float(line))), flush=True)
        for each in tables:
            each.cancel()


if __name__ == "__main__":
    uvloop.run(_main(json.loads(sys.argv[1])))
