"""Other players and their data, which the cases read. Each part is made when it is first needed."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterable
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, suppress
from datetime import UTC, datetime, timedelta
from functools import wraps
from typing import Any, NamedTuple, TypeVar

from benchmarks.worst_cpu.inputs import costly_text
from benchmarks.worst_cpu.long_match import EVENTS, long_log
from benchmarks.worst_cpu.rpcs import by
from benchmarks.worst_cpu.stack import Stack, connect_to
from benchmarks.worst_cpu.transports import Grpc, Refusal
from bura_client import Client
from bura_serving.auth.tokens import Role
from bura_table.domain.state import TableState
from bura_table.storage.keys import table_keys
from tests.support.accounts import token_for
from tests.support.playing import seat_together
from tests.support.watching import id_of

PASSWORD = costly_text(256)
TOURNAMENTS_ENTERED = 10
FULL_PAGE = 100

_CROWD, _ENTRIES, _LISTED, _RATED_PAIRS, _AT_ONCE = 1000, 500, 50, 50, 6

Result = TypeVar("Result")


def long_name() -> str:
    return "ნ" * 24 + secrets.token_hex(8)


def tomorrow() -> datetime:
    return datetime.now(UTC) + timedelta(days=1)


async def in_batches(work: Iterable[Awaitable[Result]]) -> list[Result]:
    slots = asyncio.Semaphore(_AT_ONCE)

    async def in_turn(each: Awaitable[Result]) -> Result:
        async with slots:
            return await each

    return await asyncio.gather(*map(in_turn, work))


def once(make: Callable[[Any], Coroutine[Any, Any, Result]]) -> Callable[[Any], Awaitable[Result]]:
    """For a coroutine of one argument: every call with that argument shares the first's result."""
    made: dict[Any, asyncio.Task[Result]] = {}

    @wraps(make)
    def shared(owner: Any) -> Awaitable[Result]:
        if owner not in made:
            made[owner] = asyncio.create_task(make(owner))
        return made[owner]

    return shared


class LongTable(NamedTuple):
    id: str
    states: list[TableState]


class Population:
    def __init__(self, stack: Stack, client: Client, exits: AsyncExitStack) -> None:
        self.stack = stack
        self.send = Grpc(stack, "127.0.0.1")
        self.operator_token: str = token_for(Role.OPERATOR)
        self.operator = client.another().as_operator(self.operator_token)
        self._client = client
        self._exits = exits

    async def guest(self) -> Any:
        client = self._client.another()
        self._exits.push_async_callback(client.close)
        await client.sign_in_as_guest(long_name())
        return client

    async def registered(self, is_bot: bool = False) -> Any:
        client = await self.guest()
        await client.register(long_name(), PASSWORD, bot=is_bot)
        return client

    async def online(self, client: Any) -> asyncio.Task[None]:
        """Opens an account stream, and keeps it open until the task is cancelled."""
        has_opened = asyncio.Event()

        async def keep_reading() -> None:
            while True:
                request = by(client, "WatchAccount", open_tables=True)
                with suppress(Refusal):
                    async with aclosing(self.send.answers(request)) as answers:
                        async for _ in answers:
                            has_opened.set()
                await asyncio.sleep(0.5)

        self._exits.callback((reading := asyncio.create_task(keep_reading())).cancel)
        await asyncio.wait_for(has_opened.wait(), 300)
        return reading

    async def long_table(
        self, clients: list[Any], is_over: bool, events: int = EVENTS
    ) -> LongTable:
        """In Redis, and in no service's memory. Guests take the seats that are left."""
        clients = clients + [await self.guest() for _ in range(4 - len(clients))]
        table_id = secrets.token_hex(12)
        states = long_log(table_id, list(map(id_of, clients)), is_over, events)
        await self.stack.redis.do("RPUSH", table_keys(table_id).log, *(s.entry for s in states))
        return LongTable(table_id, states)

    @once
    async def provider(self) -> Any:
        return await self.stack.provider.start()

    @once
    async def crowd(self) -> list[Any]:
        return await in_batches(self.guest() for _ in range(_CROWD))

    @once
    async def tournaments(self) -> list[str]:
        """The codes of as many as an account may enter. They start tomorrow."""
        terms: Any = {"length": 3600, "starts_at": tomorrow(), "public": True}
        return [
            (await self.operator.tournaments.schedule(long_name(), "five-card", **terms)).code
            for _ in range(TOURNAMENTS_ENTERED)
        ]

    @once
    async def large_tournament(self) -> str:
        """The first of `tournaments`, with many entries."""
        code = (await self.tournaments())[0]
        await in_batches(each.join_tournament(code) for each in (await self.crowd())[:_ENTRIES])
        return code

    @once
    async def full_lobby(self) -> None:
        """The most listed tables, and a page of bots."""

        async def list_a_table() -> None:
            await self.online(host := await self.guest())
            await host.invite(listed=True)

        async def bring_a_bot() -> None:
            await self.online(await self.registered(is_bot=True))

        await in_batches(list_a_table() for _ in range(_LISTED))
        await in_batches(bring_a_bot() for _ in range(FULL_PAGE))

    @once
    async def full_pages(self) -> None:
        """Of leaders, public tables and reports."""

        async def play(number: int) -> None:
            pair = [await self.guest(), await self.guest()]
            tables = await seat_together(pair, rated=True, clock=(300 + number, 300))
            for table in tables:
                await table.say("ა" * 300)
                await table.report(1 - table.seat, "ა" * 300)
            await tables[0].resign()
            for client in pair:
                await (await client.play_computer(public=True, pace=10)).close()

        await in_batches(map(play, range(_RATED_PAIRS)))


@asynccontextmanager
async def populating(stack: Stack) -> AsyncIterator[Population]:
    async with connect_to(stack.addresses) as client, AsyncExitStack() as exits:
        yield Population(stack, client, exits)
