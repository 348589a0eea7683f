"""A player that makes random legal moves, match after match, and keeps a journal of them."""

import asyncio
import random
import secrets
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

import grpc

from bura.v1 import game_pb2, table_pb2
from bura_client import BuraError, Client, StaleMove, Table
from bura_client.table import view_in
from bura_loadtest.moves import random_move
from tests.support.journal import Attempt, Remark, Sitting

_CANCELLING_SECONDS = 0.01
"""About as long as a move takes, so that a cancellation may meet any of its steps."""
_GIVING_UP_SECONDS = 0.1


class Habits(NamedTuple):
    """Each rate is a chance for each turn, unless it says otherwise."""

    think: float
    """Seconds a move, on average."""
    mistake_rate: float = 0
    """Of each mistake: a move from a stale view, a repeat, and a repeat from an earlier turn."""
    cancel_rate: float = 0
    """Of first sending the move in a call that it cancels."""
    chat_rate: float = 0
    resign_rate: float = 0
    give_up_rate: float = 0
    """For each search, of cancelling it and starting another."""


class Bot:
    def __init__(
        self,
        client: Client,
        find_table: Callable[[Client], Awaitable[Table]],
        habits: Habits,
        rng: random.Random,
    ) -> None:
        self.client = client
        self.table: Table | None = None
        self.sittings: list[Sitting] = []
        self.searches_given_up = 0
        self.moves_acknowledged = 0
        self.views_seen = 0
        self._find_table = find_table
        self._habits = habits
        self._rng = rng
        self._is_leaving = False
        self._search: asyncio.Future[Table] | None = None

    async def run(self) -> None:
        while not self._is_leaving:
            self._search = asyncio.ensure_future(self._next_table())
            if self._happens(self._habits.give_up_rate):
                await asyncio.sleep(self._rng.uniform(0, _GIVING_UP_SECONDS))
                self._search.cancel()
            await asyncio.wait([self._search])
            if self._search.cancelled():
                self.searches_given_up += 1
                continue
            self.table = self._search.result()
            await self._play(self.table)
            self.table = None

    def leave(self, resigning: bool = False) -> None:
        """Makes the bot finish its match with no think time, and start no other."""
        self._is_leaving = True
        if resigning:
            self._habits = self._habits._replace(resign_rate=1)
        if self._search:
            self._search.cancel()

    async def _next_table(self) -> Table:
        """A search that was given up or cut off may have been paired. That match comes first."""
        while True:
            try:
                return await self._find_table(self.client)
            except BuraError as refusal:
                if refusal.reason != "SEATED_ELSEWHERE":
                    raise
                live = {seating.table_id for seating in await self.client.live_tables()}
                if unknown := live - {sitting.table_id for sitting in self.sittings}:
                    return await self.client.join(min(unknown))
                if not self.searches_given_up:  # Otherwise its table may have ended just now.
                    raise

    def _happens(self, rate: float) -> bool:
        return self._rng.random() < rate

    async def _play(self, table: Table) -> None:
        sitting = Sitting(table.id, table.seat)
        self.sittings.append(sitting)
        earlier, computer_due_at = None, None
        async for update in table.updates():
            sitting.updates.append(update)
            if not (view := view_in(update)):
                continue
            self.views_seen += 1
            if computer_due_at:
                sitting.waits.append((computer_due_at, time.monotonic()))
            movers = [table.info.players[seat] for seat in view.seats_to_act]
            awaits_computer = movers and all(player.computer for player in movers)
            computer_due_at = (
                time.monotonic() + table.info.computer_pace_ms / 1000 if awaits_computer else None
            )
            if view.legal_moves:
                await self._take_turn(table, sitting, view, earlier)
            earlier = view

    async def _take_turn(
        self, table: Table, sitting: Sitting, view: game_pb2.View, earlier: game_pb2.View | None
    ) -> None:
        habits, move = self._habits, random_move(view, self._rng, rare_weight=0.3)
        if not self._is_leaving:
            await asyncio.sleep(self._rng.uniform(0, 2 * habits.think))
        if self._happens(habits.chat_rate):
            await _say_something(table, sitting)
        if self._happens(habits.resign_rate):
            with expecting("MATCH_OVER"):
                sitting.resignation = await table.resign()
            return
        if earlier and earlier.position != view.position and self._happens(habits.mistake_rate):
            await self._send(table, sitting, Attempt(secrets.token_hex(8), earlier.position, move))
        # A repeat does most harm when its move is legal again.
        repeatable = [a for a in sitting.attempts if a.stored_at and a.move in view.legal_moves]
        if repeatable and self._happens(habits.mistake_rate):
            await self._send(table, sitting, _again(self._rng.choice(repeatable)))
        attempt = Attempt(secrets.token_hex(8), view.position, move)
        if self._happens(habits.cancel_rate):
            seconds = self._rng.uniform(0, _CANCELLING_SECONDS)
            await _send_and_cancel(table, sitting, _again(attempt), seconds)
        await self._send(table, sitting, attempt)
        self.moves_acknowledged += bool(attempt.stored_at)
        if attempt.stored_at and self._happens(habits.mistake_rate):
            await self._send(table, sitting, _again(attempt))

    async def _send(self, table: Table, sitting: Sitting, attempt: Attempt) -> None:
        sitting.attempts.append(attempt)
        attempt.updates_seen = len(sitting.updates)
        view = game_pb2.View(position=attempt.expected)
        try:
            attempt.stored_at = await table.play(attempt.move, view, request_id=attempt.request_id)
        except BuraError as refusal:
            # After a rollback a stale view is current again, and the rules judge its move.
            is_by_rules = refusal.code is grpc.StatusCode.FAILED_PRECONDITION
            if not (isinstance(refusal, StaleMove) or (is_by_rules and self._habits.mistake_rate)):
                raise
            attempt.refusal = refusal
        finally:
            attempt.ended_at = time.monotonic()
        sitting.waits.append((attempt.began_at, attempt.ended_at))


def _again(attempt: Attempt) -> Attempt:
    return Attempt(attempt.request_id, attempt.expected, attempt.move)


@contextmanager
def expecting(*reasons: str) -> Iterator[None]:
    try:
        yield
    except BuraError as refusal:
        if refusal.reason not in reasons:
            raise


async def _say_something(table: Table, sitting: Sitting) -> None:
    sitting.remarks.append(remark := Remark(f"გამარჯობა {secrets.token_hex(6)}"))
    with expecting("TOO_MANY_MESSAGES", "CHAT_CLOSED"):
        await table.say(remark.text)
        remark.acknowledged_at = time.monotonic()


async def _send_and_cancel(
    table: Table, sitting: Sitting, attempt: Attempt, seconds: float
) -> None:
    """As a unary call, which `Table.play` makes only when its streams fail."""
    sitting.attempts.append(attempt)
    request = table_pb2.MakeMoveRequest(
        table_id=table.id,
        request_id=attempt.request_id,
        expected_position=attempt.expected,
        move=attempt.move,
    )
    with suppress(TimeoutError, grpc.RpcError):
        async with asyncio.timeout(seconds):
            answer = await table._stub.MakeMove(request, metadata=table._link.metadata)
            attempt.stored_at = answer.position
