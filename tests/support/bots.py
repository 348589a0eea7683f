"""A player that makes random legal moves, match after match, and keeps a journal of them."""

import asyncio
import random
import secrets
import time
from collections.abc import Awaitable, Callable
from typing import NamedTuple

import grpc

from bura.v1 import game_pb2
from bura_client import BuraError, Client, StaleMove, Table
from bura_client.table import view_in
from bura_loadtest.moves import random_move
from tests.support.journal import Attempt, Sitting


class Habits(NamedTuple):
    think: float
    """Seconds a move, on average."""
    mistake_rate: float = 0
    """How often it also sends a move twice, or from a stale view."""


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
        self._find_table = find_table
        self._habits = habits
        self._rng = rng
        self._is_leaving = False
        self._search: asyncio.Future[Table] | None = None

    async def run(self) -> None:
        while not self._is_leaving:
            self._search = asyncio.ensure_future(self._find_table(self.client))
            await asyncio.wait([self._search])
            if self._search.cancelled():
                self.searches_given_up += 1
                return
            self.table = self._search.result()
            await self._play(self.table)
            self.table = None

    def leave(self) -> None:
        """Makes the bot finish its match with no think time, and start no other."""
        self._is_leaving = True
        if self._search:
            self._search.cancel()

    async def _play(self, table: Table) -> None:
        sitting = Sitting(table.id, table.seat)
        self.sittings.append(sitting)
        earlier, computer_due_at = None, None
        async for update in table.updates():
            sitting.updates.append(update)
            if not (view := view_in(update)):
                continue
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
        move = random_move(view, self._rng, rare_weight=0.3)
        if not self._is_leaving:
            await asyncio.sleep(self._rng.uniform(0, 2 * self._habits.think))
        if (
            earlier
            and earlier.position != view.position
            and self._rng.random() < self._habits.mistake_rate
        ):
            try:
                await _attempt(table, sitting, move, earlier, secrets.token_hex(8))
            except BuraError as refusal:
                # After a rollback the earlier view is current again, and the rules judge the move.
                if refusal.code is not grpc.StatusCode.FAILED_PRECONDITION:
                    raise
                sitting.attempts[-1].refusal = refusal
        request_id = secrets.token_hex(8)
        await _attempt(table, sitting, move, view, request_id)
        if sitting.attempts[-1].stored_at and self._rng.random() < self._habits.mistake_rate:
            await _attempt(table, sitting, move, view, request_id)


async def _attempt(
    table: Table, sitting: Sitting, move: game_pb2.Move, view: game_pb2.View, request_id: str
) -> None:
    attempt, began = Attempt(request_id, view.position, move), time.monotonic()
    sitting.attempts.append(attempt)
    try:
        attempt.stored_at = await table.play(move, view, request_id=request_id)
    except StaleMove as refusal:
        attempt.refusal = refusal
    sitting.waits.append((began, time.monotonic()))
