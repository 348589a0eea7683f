"""The CPU that a stack spends on a call, from the figures that its probes share."""

import asyncio
import statistics
from collections.abc import Awaitable
from typing import Any, NamedTuple

from benchmarks.worst_cpu import probe
from benchmarks.worst_cpu.stack import Stack
from benchmarks.worst_cpu.transports import Refusal

_TICKS_IN_A_WINDOW = 40
_IDLE_WINDOWS, _MOST_WINDOWS = 20, 300


class Cost(NamedTuple):
    cpu_ms: float = 0
    """Of all the services' threads."""
    redis_ms: float = 0
    longest_turn_ms: float = 0


class Meter:
    def __init__(self, stack: Stack, redis: Any) -> None:
        self._figures = [probe.figures_of(each.popen.pid, stack.folder) for each in stack.processes]
        self._redis = redis
        self._idle = Cost()

    async def learn_what_is_idle(self) -> None:
        windows = [await self._window() for _ in range(_IDLE_WINDOWS)]
        self._idle = Cost(*map(statistics.median, zip(*windows, strict=True)))

    async def until_answered(self, call: Awaitable[object]) -> tuple[Cost, str]:
        """Also the reason, if it was refused."""
        await self._ticks(1)
        before, reason = await self._totals(), ""
        for each in self._figures:
            each[probe.LONGEST_TURN] = 0
        try:
            await call
        except Refusal as refusal:
            reason = str(refusal)
        await self._ticks(1)
        cpu, redis = (now - then for now, then in zip(await self._totals(), before, strict=True))
        turn = max(each[probe.LONGEST_TURN] for each in self._figures)
        return Cost(cpu, redis, 1000 * turn), reason

    async def until_idle(self) -> Cost:
        """What the services spend above their idle rate, until they are back to it."""
        spent = Cost()
        for _ in range(_MOST_WINDOWS):
            if (window := await self._window()).cpu_ms <= 2 * self._idle.cpu_ms:
                return spent
            spent = added(added(spent, window), Cost(-self._idle.cpu_ms, -self._idle.redis_ms))
        raise RuntimeError("The services do not become idle.")

    async def _window(self) -> Cost:
        return (await self.until_answered(self._ticks(_TICKS_IN_A_WINDOW)))[0]

    async def _totals(self) -> tuple[float, float]:
        cpu = sum(each[probe.CPU] for each in self._figures)
        redis = await self._redis.info("cpu")
        return 1000 * cpu, 1000 * (redis["used_cpu_sys"] + redis["used_cpu_user"])

    async def _ticks(self, count: int) -> None:
        """Time by the services' own loops, which other load on the machine slows too."""
        for each, end in [(each, each[probe.TICKS] + count) for each in self._figures]:
            while each[probe.TICKS] < end:  # noqa: ASYNC110
                await asyncio.sleep(probe.INTERVAL_SECONDS)


def added(first: Cost, second: Cost) -> Cost:
    longest_turn = max(first.longest_turn_ms, second.longest_turn_ms)
    return Cost(first.cpu_ms + second.cpu_ms, first.redis_ms + second.redis_ms, longest_turn)
