"""The calls that the web table makes by itself, around one player's matches."""

import asyncio
import math
import time
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import TypeVar

from bura.v1 import game_pb2, table_pb2
from bura_client import Advisor, Client, Table
from bura_loadtest.advice import AdviceCalls
from bura_loadtest.plan import Transport

COMPUTER_PACE_SECONDS = 0.9
_SETTLING_SECONDS = 0.4
"""How long a view on another seat's turn must last, for the page to ask about it."""
_SETTLINGS_AFTER_TRICK = 5
"""A finished trick stays on the screen for a while, and the next view waits behind it."""
_RATING_TRIES, _RATING_PAUSE_SECONDS = 10, 0.3
_PEOPLE_SHOWN, _TOURNAMENTS_SHOWN = 5, 3

Item = TypeVar("Item")


class CoachPanel:
    """Asks about each view of a hand in play, and abandons the call when the next view comes."""

    def __init__(self, client: Client, advice_calls: AdviceCalls, transport: str) -> None:
        self._coach: Client | Advisor = client
        if transport == Transport.GRPC:
            self._coach = client.advisor()
        elif transport == Transport.WEBSOCKET:  # The gateway moves it between coaches.
            self._coach = client.advisor(stream_seconds=math.inf)
        self._advice_calls = advice_calls
        self._timer: asyncio.TimerHandle | None = None
        self._call: asyncio.Task[None] | None = None

    def show(self, update: table_pb2.Update, view: game_pb2.View) -> None:
        self._abandon()
        if not view.hand_number or view.HasField("hand_result") or view.HasField("match_result"):
            return
        ends_trick = update.event.move_made.HasField("finished_trick")
        settlings = 0 if view.legal_moves else _SETTLINGS_AFTER_TRICK if ends_trick else 1
        delay = settlings * _SETTLING_SECONDS
        self._timer = asyncio.get_running_loop().call_later(delay, self._ask, view)

    def close(self) -> None:
        self._abandon()
        if isinstance(self._coach, Advisor):
            self._coach.close()

    def _abandon(self) -> None:
        if self._timer:
            self._timer.cancel()
        if self._call:
            self._advice_calls.abandon(self._call)
        self._timer = self._call = None

    def _ask(self, view: game_pb2.View) -> None:
        self._call = self._advice_calls.ask(self._coach, view, time.monotonic())


async def follow_account(client: Client) -> None:
    """Holds the stream that every page has, until it is cancelled."""
    async with aclosing(client.watch_account()) as states:
        async for _ in states:
            pass


async def visit_lobby(client: Client) -> None:
    await client.activity()
    await client.live_tables()
    await _first(client.watch_open_tables())
    await _first(client.bots(page_size=_PEOPLE_SHOWN))
    await _first(client.contacts(page_size=_PEOPLE_SHOWN))
    await _first(client.tournaments(own=True))
    await _first(client.tournaments(page_size=_TOURNAMENTS_SHOWN))


async def read_result(client: Client, table: Table) -> None:
    """The result's page shows the change in rating."""
    for tries in range(1, _RATING_TRIES + 1) if table.info.rated else ():
        if (latest := await _first(client.history())) and latest.table.id == table.id:
            return
        await asyncio.sleep(_RATING_PAUSE_SECONDS * tries)


async def _first(items: AsyncGenerator[Item, None]) -> Item | None:
    async with aclosing(items):
        return await anext(items, None)
