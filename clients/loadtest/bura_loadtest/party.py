"""The accounts that fill one table, and play match after match at it."""

import asyncio
import random
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import closing, suppress

from grpc import StatusCode

from bura.v1 import game_pb2, table_pb2
from bura_client import BuraError, Client, Table
from bura_client.table import view_in
from bura_loadtest.accounts import RETRY_SECONDS, AccountPool
from bura_loadtest.advice import AdviceCalls
from bura_loadtest.browser import (
    COMPUTER_PACE_SECONDS,
    CoachPanel,
    follow_account,
    read_result,
    visit_lobby,
)
from bura_loadtest.moves import random_move
from bura_loadtest.plan import Plan, portion
from bura_loadtest.schedule import Schedule
from bura_loadtest.tally import Recorder

_FIRST_BACKOFF_SECONDS, _MAX_BACKOFF_SECONDS = 5, 40


class Party:
    def __init__(
        self,
        number: int,
        plan: Plan,
        accounts: AccountPool,
        advice_calls: AdviceCalls,
        recorder: Recorder,
    ) -> None:
        self.has_tried = asyncio.Event()
        """Set once it has had its first table, or its first refusal."""
        self._plan = plan
        self._accounts = accounts
        self._advice_calls = advice_calls
        self._recorder = recorder
        self._rng = random.Random(f"{plan.seed} {number}")
        self._schedule = Schedule(plan.think, self._rng)
        self._plays_computer = bool(portion(plan.computer_share, number))
        self.people = plan.people_at(number)
        self._computer_pace = COMPUTER_PACE_SECONDS if plan.like_browsers else 0
        self._size = self.people + portion(plan.spectators, number)
        # Only those with equal clocks meet in the queue, so this one keeps the party together.
        self._clock = (300 + secrets.randbelow(300_000) / 1000, number % 1_800_000 / 1000)
        self._clients: list[Client] = []
        self._seats: dict[Client, Table] = {}
        self._unseen: dict[int, tuple[int, float]] = {}
        """By the version that a move makes: the next seat, and when the move was due."""
        self._searching_since: float | None = None

    @property
    def is_playing(self) -> bool:
        return sum(table.is_connected for table in self._seats.values()) == self.people

    async def run(self) -> None:
        backoff, may_have_leftovers = _FIRST_BACKOFF_SECONDS, False
        while True:
            try:
                while len(self._clients) < self._size:
                    self._clients.append(await self._accounts.new_account(len(self._clients)))
                if may_have_leftovers:
                    await self._resign_leftovers()
                    may_have_leftovers = False
                await self._play_match()
                backoff = _FIRST_BACKOFF_SECONDS
            except BuraError as error:
                if error.reason == "SERVICE_FULL":
                    self._recorder.count("tables_refused")
                    self._searching_since = None  # A refusal is quick, and is not a seating.
                else:
                    self._recorder.error(error.reason)
                    may_have_leftovers = True
                self.has_tried.set()
                await self.leave()
                await asyncio.sleep(backoff * self._rng.uniform(1, 2))
                backoff = min(2 * backoff, _MAX_BACKOFF_SECONDS)

    def record_unfinished_waits(self) -> None:
        """Without this, a service that had stopped answering would show no long wait at all."""
        self._end_search()
        waiting = [due for _, due in self._unseen.values() if due < time.monotonic()]
        for due in [*waiting, *(self._schedule.missed() if waiting else ())]:
            self._recorder.record_wait("move", due)
        self._unseen.clear()

    async def leave(self) -> None:
        tables, self._seats = list(self._seats.values()), {}
        self.record_unfinished_waits()
        for table in tables:
            await table.close()
        with suppress(BuraError, TimeoutError):
            async with asyncio.timeout(_FIRST_BACKOFF_SECONDS):
                await asyncio.gather(*(table.resign() for table in tables[:1]))

    async def _resign_leftovers(self) -> None:
        """A clocked match that an error left in play would bar its people from the next."""
        for client in self._clients[: self.people]:
            for seating in await client.live_tables():
                table = await client.join(seating.table_id)
                await table.close()
                with suppress(BuraError):  # It is over, or else the search will be refused.
                    await table.resign()

    async def _play_match(self) -> None:
        for client in self._clients[: self.people] if self._plan.like_browsers else ():
            await visit_lobby(client)
        self._searching_since = time.monotonic()
        await self._take_seats()
        self._end_search()
        self.has_tried.set()
        self._schedule.restart()
        any_seat = next(iter(self._seats.values()))
        try:
            async with asyncio.TaskGroup() as group:
                for client, table in self._seats.items():
                    playing = group.create_task(self._play_seat(client, table))
                    if self._plan.like_browsers:
                        following = group.create_task(follow_account(client))
                        playing.add_done_callback(following.cancel)
                for client in self._clients[self.people :]:
                    group.create_task(self._spectate(client, any_seat.id))
        except* BuraError as errors:
            raise errors.exceptions[0] from None
        seats, self._seats = self._seats, {}
        if any_seat.view.match_result.HasField("winning_side"):
            self._recorder.count("matches_finished")
        else:
            self._recorder.error("MATCH_ABORTED")
        for client, table in seats.items() if self._plan.like_browsers else ():
            await read_result(client, table)

    def _end_search(self) -> None:
        if self._searching_since is not None:
            self._recorder.record_wait("seating", self._searching_since)
            self._searching_since = None

    async def _take_seats(self) -> None:
        plan = self._plan

        async def take_seat(client: Client) -> None:
            if self._plays_computer:
                seating = client.play_computer(
                    plan.variant,
                    raises=plan.raises,
                    level=plan.level,
                    pace=self._computer_pace,
                    clock=self._clock,
                    public=True,
                    house=plan.house,
                )
            else:
                seating = client.find_match(
                    plan.variant,
                    raises=plan.raises,
                    clock=self._clock,
                    rated=plan.rated,
                    house=plan.house,
                )
            self._seats[client] = await seating

        try:
            async with asyncio.timeout(RETRY_SECONDS), asyncio.TaskGroup() as group:
                for client in self._clients[: self.people]:
                    group.create_task(take_seat(client))
        except* BuraError as errors:
            raise errors.exceptions[0] from None
        except* TimeoutError:
            raise BuraError("NOT_SEATED", "No table came.", StatusCode.DEADLINE_EXCEEDED) from None

    async def _play_seat(self, client: Client, table: Table) -> None:
        seat, plan = table.seat, self._plan
        with closing(CoachPanel(client, self._advice_calls, plan.transport)) as coach:
            async for update, view in self._views_of(table):
                self._record_seen(update, view, seat)
                if plan.like_browsers and not plan.rated:
                    coach.show(update, view)
                if view.legal_moves and (self._plays_computer or view.seats_to_act[0] == seat):
                    await self._move(client, table, view)

    async def _views_of(
        self, table: Table
    ) -> AsyncIterator[tuple[table_pb2.Update, game_pb2.View]]:
        """It counts the streams that resume on the way, each of which sends some update."""
        streams_seen = 1
        async for update in table.updates():
            for _ in range(streams_seen, table.streams_opened):
                self._recorder.count("reconnections")
            streams_seen = table.streams_opened
            if view := view_in(update):
                yield update, view

    def _record_seen(self, update: table_pb2.Update, view: game_pb2.View, seat: int) -> None:
        version = view.position.version
        if (unseen := self._unseen.get(version)) and unseen[0] == seat:
            del self._unseen[version]
            self._recorder.count("moves")
            self._recorder.record_wait("move", unseen[1])
        elif self._plays_computer:
            origin = update.event.move_made.origin
            if origin in (table_pb2.MOVE_ORIGIN_COMPUTER, table_pb2.MOVE_ORIGIN_FALLBACK):
                self._recorder.count("computer_moves")
                self._schedule.postpone(self._computer_pace)  # That pause was asked for.
            if origin == table_pb2.MOVE_ORIGIN_FALLBACK:
                self._recorder.count("fallback_moves")

    async def _move(self, client: Client, table: Table, view: game_pb2.View) -> None:
        if self._rng.random() < self._plan.advice_share:
            self._advice_calls.ask(client, view, time.monotonic())
        due = self._schedule.next_due()
        self._unseen[view.position.version + 1] = ((view.seat + 1) % self.people, due)
        if (early := due - time.monotonic()) > 0:
            await asyncio.sleep(early)
            self._recorder.record_wait("tester_lag", due)
        await table.play(random_move(view, self._rng), view)
        if self._rng.random() < self._plan.reconnect_share:
            table.reconnect()

    async def _spectate(self, client: Client, table_id: str) -> None:
        table = await client.watch(table_id)
        try:
            async for _ in self._views_of(table):
                self._recorder.count("spectator_views")
        finally:
            await table.close()
