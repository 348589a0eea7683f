"""The processes that run the player's function, shared so that no table can keep another waiting.

There is one for each table, and a spare. Any idle process serves any table, but no table has two at
once: after a hang or a crash, it waits until that process has been replaced.
"""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from bura.v1 import table_pb2
from bura_cli.bot.log import log
from bura_cli.bot.process import PlayerProcess, ProcessLost
from bura_coach.arena.functions import PlayerFailed
from bura_rules.moves import Move
from bura_rules.notation import parse_move

_LOAD_SECONDS = 600
_RETRY_SECONDS = 10


class TimeLimits(NamedTuple):
    move: float
    warm_up: float


class Pool:
    def __init__(self, player: str, variants: list[str], limits: TimeLimits, tables: int) -> None:
        self._player, self._variants, self._limits = player, variants, limits
        self._max_tables = tables
        self._processes: set[PlayerProcess] = set()
        self._idle: asyncio.LifoQueue[PlayerProcess] = asyncio.LifoQueue()
        self._size = 0
        """Those that are idle, in a call, or being replaced after one."""
        self._tables: set[str] = set()
        self._calls: dict[str, asyncio.Task[None]] = {}
        """By table. A call lasts until its process, or a replacement, is idle."""
        self._needs_more = asyncio.Event()

    async def load(self) -> None:
        """Starts the first process. Raises `PlayerFailed` if the player cannot be loaded."""
        await self._loaded()

    async def warm_up(self) -> None:
        (first,) = self._processes
        self._add(first if await self._survives_warm_up(first) else await self._started(False))

    async def keep_growing(self) -> None:
        """One process at a time, which leaves the processor to those that are playing."""
        while True:
            while self._size < self._size_needed():
                self._add(await self._started())
            self._needs_more.clear()
            await self._needs_more.wait()

    @contextmanager
    def serving(self, table_id: str) -> Iterator[None]:
        self._tables.add(table_id)
        self._needs_more.set()
        try:
            yield
        finally:
            self._tables.discard(table_id)

    async def choose(self, table_id: str, update: table_pb2.Update, seconds: float) -> Move:
        """Within `seconds`, returns a legal move or raises `PlayerFailed`."""
        answer: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        seconds = min(seconds, self._limits.move)
        try:
            async with asyncio.timeout(seconds):
                if unfinished := self._calls.get(table_id):
                    await asyncio.wait([unfinished])
                call = self._call(table_id, await self._idle.get(), update, answer)
                self._calls[table_id] = asyncio.create_task(call)
                return parse_move(await answer)
        except TimeoutError:
            raise PlayerFailed(f"{self._player} gave no move in {seconds:.3g} s.") from None

    async def close(self) -> None:
        for call in self._calls.values():
            call.cancel()
        await asyncio.gather(*self._calls.values(), return_exceptions=True)
        await asyncio.gather(*(process.end() for process in self._processes))

    def _add(self, process: PlayerProcess) -> None:
        self._size += 1
        self._idle.put_nowait(process)

    def _size_needed(self) -> int:
        """A call may outlast its table. The first table's spare is ready before it."""
        in_use = max(1, len(self._tables | self._calls.keys()))
        return max(len(self._tables), min(in_use + 1, self._max_tables))

    async def _call(
        self,
        table_id: str,
        process: PlayerProcess,
        update: table_pb2.Update,
        answer: asyncio.Future[str],
    ) -> None:
        """It may outlast the table's wait: a process is not thrown away for a short clock."""
        limit = self._limits.move if process.is_warm else max(self._limits)
        try:
            text = await process.ask(limit, "choose", update.SerializeToString())
            process.is_warm = True
            if not answer.done():
                answer.set_result(text)
        except PlayerFailed as failure:
            if not answer.done():
                answer.set_exception(failure)
            else:
                log(f"Table {table_id}: in a call that came too late, {failure}")
            if isinstance(failure, ProcessLost):
                self._processes.discard(process)
                process = await self._started()
        del self._calls[table_id]
        self._idle.put_nowait(process)

    async def _started(self, warms: bool = True) -> PlayerProcess:
        while True:
            try:
                process = await self._loaded()
            except (PlayerFailed, OSError) as failure:
                log(f"{failure} Trying again in {_RETRY_SECONDS} s.")
                await asyncio.sleep(_RETRY_SECONDS)
                continue
            if not warms or await self._survives_warm_up(process):
                return process
            warms = False

    async def _loaded(self) -> PlayerProcess:
        self._processes.add(process := PlayerProcess(self._player))
        try:
            await process.ask(_LOAD_SECONDS, "load")
        except PlayerFailed:
            await process.end()
            self._processes.discard(process)
            raise
        return process

    async def _survives_warm_up(self, process: PlayerProcess) -> bool:
        try:
            await process.ask(self._limits.warm_up, "warm", self._variants)
        except PlayerFailed as failure:
            log(f"While warming up, {failure}")
            if isinstance(failure, ProcessLost):
                self._processes.discard(process)
                return False
        process.is_warm = True
        return True
