"""The calls that the web table makes by itself, around one player's matches."""

import asyncio
import time
from contextlib import aclosing

from bura.v1 import game_pb2, table_pb2
from bura_client import Client, Table
from bura_loadtest.advice import AdviceCalls

COMPUTER_PACE_SECONDS = 0.9
_SETTLINGS_AFTER_TRICK = 5
"""A finished trick stays on the screen for a while, and the next view waits behind it."""
_RATING_TRIES, _RATING_PAUSE_SECONDS = 10, 0.3


class CoachPanel:
    """Asks about each view of a hand in play, and abandons the call when the next view comes."""

    def __init__(self, client: Client, advice_calls: AdviceCalls, settling: float) -> None:
        self._client = client
        self._advice_calls = advice_calls
        self._settling = settling
        self._timer: asyncio.TimerHandle | None = None
        self._call: asyncio.Task[None] | None = None

    def show(self, update: table_pb2.Update, view: game_pb2.View) -> None:
        self.close()
        if not view.hand_number or view.HasField("hand_result") or view.HasField("match_result"):
            return
        ends_trick = update.event.move_made.HasField("finished_trick")
        settlings = 0 if view.legal_moves else _SETTLINGS_AFTER_TRICK if ends_trick else 1
        delay = settlings * self._settling
        self._timer = asyncio.get_running_loop().call_later(delay, self._ask, view)

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()
        if self._call:
            self._advice_calls.abandon(self._call)
        self._timer = self._call = None

    def _ask(self, view: game_pb2.View) -> None:
        self._call = self._advice_calls.ask(self._client, view, time.monotonic())


async def visit_lobby(client: Client) -> None:
    await client.activity()
    await client.live_tables()


async def read_result(client: Client, table: Table) -> None:
    """The result's page looks for an offer of a rematch, and shows the change in rating."""
    if sum(not player.computer for player in table.info.players) > 1:
        await (await client.rematch(table.id, accept=False)).refresh()
    for tries in range(1, _RATING_TRIES + 1) if table.info.rated else ():
        async with aclosing(client.history()) as matches:
            if (latest := await anext(matches, None)) and latest.table.id == table.id:
                return
        await asyncio.sleep(_RATING_PAUSE_SECONDS * tries)
