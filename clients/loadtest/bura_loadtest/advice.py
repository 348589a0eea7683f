"""Open-loop load on the coach: no call waits for an earlier one to be answered."""

import asyncio
import random
import time

from bura.v1 import game_pb2
from bura_client import Advisor, BuraError, Client, Table, Unavailable
from bura_loadtest.accounts import AccountPool
from bura_loadtest.moves import random_move
from bura_loadtest.plan import Plan
from bura_loadtest.tally import Recorder

_MAX_IN_FLIGHT = 5000
_CALLS_PER_SECOND_PER_ACCOUNT = 50
_VIEWS = 200


class AdviceCalls:
    """The calls in flight. Each one's latency runs from when it was due."""

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._in_flight: dict[asyncio.Task[None], float] = {}

    def ask(
        self, client: Client | Advisor, view: game_pb2.View, due: float
    ) -> asyncio.Task[None] | None:
        if len(self._in_flight) >= _MAX_IN_FLIGHT:
            self._recorder.count("advice_unsent")
            return None
        task = asyncio.create_task(self._ask(client, view, due))
        self._in_flight[task] = due
        task.add_done_callback(self._in_flight.pop)
        return task

    def abandon(self, call: asyncio.Task[None]) -> None:
        """Its wait counts, or a coach that was too slow for every view would seem quick."""
        if not call.cancelling() and call.cancel():
            self._recorder.count("advice_abandoned")
            self._recorder.record_wait("advice", self._in_flight[call])

    def stop(self) -> None:
        for task, due in self._in_flight.items():
            if not task.cancelling() and task.cancel():
                self._recorder.record_wait("advice", due)

    async def _ask(self, client: Client | Advisor, view: game_pb2.View, due: float) -> None:
        try:
            await client.advise(view)
        except Unavailable as error:
            is_shed = error.reason == "COACH_FULL"
            self._recorder.count("advice_shed" if is_shed else "advice_unavailable")
        except BuraError as error:
            self._recorder.error(error.reason)
        else:
            self._recorder.count("advice")
            self._recorder.record_wait("advice", due)


class AdviceLoad:
    """Calls that arrive as a Poisson process, about views collected from real play."""

    def __init__(
        self, plan: Plan, accounts: AccountPool, advice_calls: AdviceCalls, rng: random.Random
    ) -> None:
        self._plan = plan
        self._accounts = accounts
        self._advice_calls = advice_calls
        self._rng = rng
        self._clients: list[Client] = []
        self._views: list[game_pb2.View] = []

    async def prepare(self) -> None:
        for _ in range(1 + int(self._plan.advice_rate / _CALLS_PER_SECOND_PER_ACCOUNT)):
            self._clients.append(await self._accounts.new_account(0))
        while len(self._views) < _VIEWS:
            await self._collect(
                await self._clients[0].play_computer(
                    self._plan.variant, level="easy", house=self._plan.house
                )
            )

    async def run(self) -> None:
        due = time.monotonic()
        while True:
            due += self._rng.expovariate(self._plan.advice_rate)
            await asyncio.sleep(due - time.monotonic())
            self._advice_calls.ask(
                self._rng.choice(self._clients), self._rng.choice(self._views), due
            )

    async def _collect(self, table: Table) -> None:
        async for view in table:
            if view.legal_moves and len(self._views) >= _VIEWS:
                await table.resign()
            elif view.legal_moves:
                self._views.append(view)
                await table.play(random_move(view, self._rng))
