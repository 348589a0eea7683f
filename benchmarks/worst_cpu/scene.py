"""The account that makes a case's calls: new, or with as much as an account may have."""

import asyncio
import sqlite3
from collections import deque
from contextlib import closing
from typing import Any, Literal, NamedTuple

from benchmarks.worst_cpu.population import (
    PASSWORD,
    TOURNAMENTS_ENTERED,
    Population,
    in_batches,
    long_name,
    once,
    tomorrow,
)
from bura.v1.lobby_pb2 import RELATION_FOLLOW
from tests.support.archives import archive_client, days_ago, finished
from tests.support.watching import id_of

Kind = Literal["guest", "registered", "bot"]

_CHALLENGES_FROM_ONE = 3
_BLOCKS = 20


class Holdings(NamedTuple):
    streams: int = 0
    tables: int = 1
    invitations: int = 1
    challenges: int = 1
    """Unanswered, and made to the account."""
    contacts: int = 0
    tournaments: int = 0
    """That it has made."""
    entries: int = 0
    keys: int = 0
    sign_ins: int = 1


LIMITS = Holdings(64, 32, 120, 50, 1000, 3, TOURNAMENTS_ENTERED, 16, 32)
"""From docs/building/api.md."""


class Account:
    def __init__(self, client: Any, population: Population) -> None:
        self.client = client
        self.id: str = id_of(client)
        self.invitations: list[str] = []
        self.challenges: list[str] = []
        self._population = population
        self._streams: list[asyncio.Task[None]] = []
        self._challengers: list[asyncio.Task[None]] = []

    @property
    def credentials(self) -> Any:
        return self.client.credentials

    @property
    def name(self) -> str:
        return str(self.credentials.account.name)

    async def fill(self, kind: Kind, wanted: Holdings) -> None:
        """With all but its streams and tables."""
        client = self.client
        invited = await in_batches(client.invite("two-vs-two") for _ in range(wanted.invitations))
        self.invitations = [each.code for each in invited]
        await in_batches(
            self._be_challenged(min(_CHALLENGES_FROM_ONE, wanted.challenges - made))
            for made in range(0, wanted.challenges, _CHALLENGES_FROM_ONE)
        )
        if wanted.contacts:
            await self._add_contacts(wanted.contacts)
        if kind != "bot":
            for code in (await self._population.tournaments())[: wanted.entries]:
                await client.join_tournament(code)
        for _ in range(wanted.keys if kind == "bot" else 0):
            await client.create_bot_key(long_name())
        for _ in range(wanted.tournaments if kind == "registered" else 0):
            await client.create_tournament(long_name(), length=3600, starts_at=tomorrow())

    async def sign_in_more(self, count: int) -> None:
        for _ in range(count):
            await self.client.sign_in(self.name, PASSWORD)

    async def hold_streams(self, count: int) -> None:
        for stream in self._streams[count:]:
            stream.cancel()
        more = (self._population.online(self.client) for _ in range(count - len(self._streams)))
        self._streams = self._streams[:count] + await in_batches(more)

    async def hold_tables(self, count: int, **terms: Any) -> list[str]:
        """Against the computer. Returns their ids."""

        async def resign(table_id: str) -> None:
            table = await self.client.join(table_id)
            if not table.view.HasField("match_result"):
                await table.resign()

        async def sit_down() -> None:
            await (await self.client.play_computer(**(terms or {"pace": 10}))).close()

        while len(live := [each.table_id for each in await self.client.live_tables()]) != count:
            await in_batches(map(resign, live[count:]))
            await in_batches(sit_down() for _ in range(count - len(live)))
        return live

    async def rest(self) -> None:
        """Until no service refuses it for what it has already spent."""
        await self.client.standings()
        await self.client.live_tables()
        await self.client.trainer.lessons()

    def leave(self) -> None:
        for stream in (*self._streams, *self._challengers):
            stream.cancel()

    async def _be_challenged(self, times: int) -> None:
        rival = await self._population.guest()
        self._challengers.append(await self._population.online(rival))
        for _ in range(times):
            self.challenges.append((await rival.challenge(self.id)).code)

    async def _add_contacts(self, count: int) -> None:
        """A follow is only a row, and a thousand calls would take most of a case's time."""
        others = list(map(id_of, await self._population.crowd()))[:count]
        await in_batches(map(self.client.block, others[:_BLOCKS]))
        rows = [(self.id, other, RELATION_FOLLOW) for other in others[_BLOCKS:]]
        with closing(sqlite3.connect(self._population.stack.database, 60)) as database, database:
            columns = "contacts (account_id, other_id, relation)"
            database.executemany(f"INSERT INTO {columns} VALUES (?, ?, ?)", rows)


class Scene:
    """With `is_repeated` the calls are made many times over, under the limits on a caller's cost.
    Several accounts then take turns, so that each starts a case with nothing owed."""

    def __init__(
        self, population: Population, holdings: Holdings, history: int, is_repeated: bool = False
    ) -> None:
        self.population = population
        self.holdings = holdings
        self.is_repeated = is_repeated
        self._history = history
        self._in_use: list[Account] = []
        self._used_up: list[Account] = []

    async def account(self, *room_for: str) -> Account:
        """A registered player whom other cases use too. `room_for` is "streams" or "tables"."""
        (regulars := await self.regulars()).rotate()
        return await self._hold(regulars[0], self._leaving(room_for))

    async def new_account(self, *room_for: str, kind: Kind = "registered") -> Account:
        """For a case that ends the account's sign-in, or uses up what it has."""
        self._used_up.append(account := await self._new(kind, wanted := self._leaving(room_for)))
        return await self._hold(account, wanted)

    async def begin_case(self) -> None:
        while self._in_use:
            await self._in_use.pop().rest()

    def end_case(self) -> None:
        while self._used_up:
            self._used_up.pop().leave()

    @once
    async def regulars(self) -> deque[Account]:
        count = 3 if self.is_repeated else 1
        return deque([await self._new("registered", self._leaving(())) for _ in range(count)])

    @once
    async def with_history(self) -> None:
        """Gives the accounts of `account` their finished matches."""
        seats = ([each.id for each in await self.regulars()] + [""] * 4)[:4]
        at, address = days_ago(1), self.population.stack.addresses["players"]
        matches = [finished(*seats, at=at + n, variant=3) for n in range(self._history)]
        async with archive_client(address) as archive:
            await asyncio.gather(*(archive.store(*matches[n::100]) for n in range(100)))

    def _leaving(self, room_for: tuple[str, ...]) -> Holdings:
        """Room for one more, or for half of the limit where the calls are repeated. There is
        always room for one contact."""
        held = self.holdings._asdict()
        for name in room_for:
            held[name] = held[name] // 2 if self.is_repeated else max(held[name] - 1, 0)
        return Holdings(**held | {"contacts": max(held["contacts"] - 1, 0)})

    async def _new(self, kind: Kind, wanted: Holdings) -> Account:
        population = self.population
        made = population.guest() if kind == "guest" else population.registered(kind == "bot")
        await (account := Account(await made, population)).fill(kind, wanted)
        return account

    async def _hold(self, account: Account, wanted: Holdings) -> Account:
        if len(await account.client.live_tables()) != wanted.tables:
            await account.hold_streams(0)  # Sitting down takes a stream.
            await account.hold_tables(wanted.tables)
        await account.hold_streams(wanted.streams)
        self._in_use.append(account)
        return account
