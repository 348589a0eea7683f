"""Players who come in through the edge. Any error that one of them would be shown is raised."""

import asyncio
import random
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, suppress

import httpx

from bura_rules.replay import replay
from tests.support.bots import Bot, Habits
from tests.support.playing import play_out, view_where
from tests.support.waiting import eventually

_TABLE_FINDERS = (
    *[lambda client: client.find_match("three-card", target=7, clock=(300, 300))] * 2,
    *[lambda client: client.find_match("five-card", target=7, clock=(300, 300))] * 4,
    *[lambda client: client.play_computer("five-card", target=7, level="easy", pace=0.3)] * 3,
    lambda client: client.play_computer("two-vs-two", target=7, level="easy", pace=0.1),
)


class BrowserPlayer:
    """Plays under /api/. It resumes and repeats only what the API says that it should."""

    def __init__(self, caller):
        self.caller, self.resumptions, self.moves = caller, 0, 0
        self.turn = None
        """The view that it has yet to move from."""

    async def sit_down(self, exits):
        self.table_id = await self.caller.open_table()
        self._following = asyncio.create_task(self._follow())
        exits.callback(self._following.cancel)
        await eventually(lambda: self.turn)

    async def _follow(self):
        """Returns the match's result."""
        while True:
            with suppress(httpx.TransportError):
                if result := await self._follow_one_stream():
                    return result
            self.resumptions += 1
            await asyncio.sleep(0.2)

    async def finish(self, think=lambda: 0.02):
        while not self._following.done():
            await asyncio.sleep(think())
            if view := self.turn:
                with suppress(httpx.TransportError):
                    await self._move(view)
        assert self._following.result()
        assert self.moves

    async def _follow_one_stream(self):
        watching = self.caller.watch(tableId=self.table_id, clientSeed="c2VlZA==")
        async with aclosing(watching) as views:
            async for view in views:
                self.turn = view if view.get("legalMoves") else None
                if "matchResult" in view:
                    return view["matchResult"]
                if "end" in view:
                    assert view["end"]["error"]["code"] == "unavailable", view
        return None

    async def _move(self, view):
        request = {
            "tableId": self.table_id,
            "requestId": str(view["position"]["version"]),
            "expectedPosition": view["position"],
            "move": view["legalMoves"][0],
        }
        response = await self.caller.post("TableService/MakeMove", request)
        if response.status_code not in (502, 503):
            assert response.is_success, response.text
            self.moves += 1
            self.turn = None if self.turn is view else self.turn


class IdlePlayers:
    """On gRPC, on the WebSocket and by Connect. They hold their streams open and do not move."""

    async def sit_down(self, edge, exits):
        self.tables = {}
        for connect in (edge.connect, edge.connect_by_socket):
            client = await exits.enter_async_context(connect())
            await client.sign_in_as_guest()
            self.tables[client] = await client.play_computer(target=7, level="easy")
            await view_where(self.tables[client], lambda view: view.legal_moves)
        self.browser = BrowserPlayer(await exits.enter_async_context(edge.browser()))
        await self.browser.sit_down(exits)
        return self

    @property
    def reconnections(self):
        return [*(table.reconnections for table in self.tables.values()), self.browser.resumptions]

    async def finish(self):
        for client, table in self.tables.items():
            if table.view.legal_moves:
                await table.play(table.view.legal_moves[0])
            await play_out(table)
            assert replay(await client.get_record(table.id))
        await self.browser.finish()


async def play_over_grpc_and_http(edge):
    async with AsyncExitStack() as exits:
        await (await IdlePlayers().sit_down(edge, exits)).finish()


class Crowd:
    def __init__(self, bots):
        self.bots = bots

    @property
    def moves(self):
        return sum(bool(a.stored_at) for b in self.bots for s in b.sittings for a in s.attempts)

    async def plays_on(self):
        """Until it has made a few moves a player."""
        wanted = self.moves + 3 * len(self.bots)
        await eventually(lambda: self.moves >= wanted, 120)

    def __str__(self):
        sittings = [sitting for bot in self.bots for sitting in bot.sittings]
        longest = max(end - start for sitting in sittings for start, end in sitting.waits)
        return (
            f"{len(self.bots)} players made {self.moves} moves in "
            f"{len({sitting.table_id for sitting in sittings})} whole matches; "
            f"the longest wait was {longest:.1f} s"
        )


@asynccontextmanager
async def crowd_on(edge, copies=2):
    """On leaving, every match is played to its end and checked against its record."""
    async with AsyncExitStack() as exits:
        bots = []
        for seed, find_table in enumerate(_TABLE_FINDERS * copies):
            client = await exits.enter_async_context(edge.connect())
            await client.sign_in_as_guest()
            bots.append(Bot(client, find_table, Habits(think=0.4), random.Random(seed)))
        async with asyncio.TaskGroup() as group:
            runs = {bot: group.create_task(bot.run()) for bot in bots}
            crowd = Crowd(bots)
            await crowd.plays_on()
            yield crowd
            await crowd.plays_on()
            for bot in bots:
                bot.leave()
                group.create_task(_take_stray_seats(bot, runs))
        for bot in bots:
            for sitting in bot.sittings:
                await _check(bot.client, sitting)


async def _take_stray_seats(bot, runs):
    """A search that was called off just as it succeeded leaves an opponent waiting."""
    await runs[bot]
    while bot.searches_given_up and not all(run.done() for run in runs.values()):
        for seating in await bot.client.live_tables():
            await play_out(await bot.client.join(seating.table_id))
        await asyncio.sleep(0.5)


async def _check(client, sitting):
    record = await client.get_record(sitting.table_id)
    stored = [
        recorded
        for hand in replay(record).record.hands
        for recorded in hand.moves
        if recorded.move.seat == sitting.seat
    ]
    acknowledged = [attempt for attempt in sitting.attempts if attempt.stored_at]
    assert len(stored) == len(acknowledged), f"{len(stored)} stored, {len(acknowledged)} told"
    assert "stopped" not in record
