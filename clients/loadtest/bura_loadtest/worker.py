"""One process's share of a load test.

It reads its job as a line of JSON and seats its tables. From then on it answers each line of its
input with a line that reports all it has seen since. At the end of its input it cleans up.
"""

import asyncio
import json
import random
import sys
from contextlib import AsyncExitStack, suppress

from bura_client import BuraError
from bura_loadtest.accounts import AccountPool
from bura_loadtest.advice import AdviceCalls, AdviceLoad
from bura_loadtest.party import Party
from bura_loadtest.plan import Plan, Target
from bura_loadtest.tally import Recorder

LAST_REPORT = b"last\n"
_MAX_CONCURRENT = 50
_RESIGNING_SECONDS = 30
_MAX_STALL_SECONDS = 5


class Worker:
    def __init__(self, number: int, plan: Plan, accounts: AccountPool) -> None:
        self._plan = plan
        self._recorder = Recorder()
        self._advice_calls = AdviceCalls(self._recorder)
        self._advice = AdviceLoad(
            plan, accounts, self._advice_calls, random.Random(f"{plan.seed}/{number}")
        )
        self._parties = [
            Party(each, plan, accounts, self._advice_calls, self._recorder)
            for each in range(number, plan.tables, plan.workers)
        ]
        self._ramp = asyncio.create_task(self._ramp_up())
        self._tasks = [self._ramp]

    def report(self, is_last: bool) -> str:
        for task in self._tasks:
            if task.done() and isinstance(error := task.exception(), BuraError):
                return json.dumps({"failure": str(error)})
            if task.done():
                task.result()
        if is_last:
            self._advice_calls.stop()
            for party in self._parties:
                party.record_unfinished_waits()
        playing = [party.people for party in self._parties if party.is_playing]
        tally = self._recorder.take(len(playing), sum(playing))
        return json.dumps({"is_ready": self._ramp.done(), "tally": vars(tally)})

    async def stop(self) -> None:
        self._advice_calls.stop()
        # A task group that is already failing swallows a cancellation, so one may not be enough.
        while running := [task for task in self._tasks if task.cancel()]:
            await asyncio.wait(running, timeout=1)
        with suppress(TimeoutError):  # Any match that is left will end on its clock.
            async with asyncio.timeout(_RESIGNING_SECONDS):
                for start in range(0, len(self._parties), _MAX_CONCURRENT):
                    parties = self._parties[start : start + _MAX_CONCURRENT]
                    await asyncio.gather(*(party.leave() for party in parties))

    async def _ramp_up(self) -> None:
        """Starts the parties. A service that is slow to seat them slows the ramp, up to a limit."""
        if self._plan.advice_rate:
            await self._advice.prepare()
        loop = asyncio.get_running_loop()
        began = loop.time()
        starts: list[float] = []
        for place, party in enumerate(self._parties):
            await asyncio.sleep(began + self._plan.ramp * place / len(self._parties) - loop.time())
            if place >= _MAX_CONCURRENT:
                with suppress(TimeoutError):
                    async with asyncio.timeout_at(starts[-_MAX_CONCURRENT] + _MAX_STALL_SECONDS):
                        await self._parties[place - _MAX_CONCURRENT].has_tried.wait()
            starts.append(loop.time())
            self._tasks.append(asyncio.create_task(party.run()))
        for party in self._parties:
            await party.has_tried.wait()
        if self._plan.advice_rate:
            self._tasks.append(asyncio.create_task(self._advice.run()))


async def work() -> None:
    lines = asyncio.StreamReader(limit=2**20)
    await asyncio.get_running_loop().connect_read_pipe(
        lambda: asyncio.StreamReaderProtocol(lines), sys.stdin
    )
    job = json.loads(await lines.readline())
    plan = Plan(**job["plan"])
    async with AsyncExitStack() as exits:
        accounts = AccountPool(Target(**job["target"]), plan, exits)
        worker = Worker(job["number"], plan, accounts)
        try:
            async for line in lines:
                print(worker.report(line == LAST_REPORT), flush=True)
        finally:
            await worker.stop()
