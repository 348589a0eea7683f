"""Players who come in through the edge. Any error that one of them would be shown is raised."""

import asyncio
import random
from contextlib import AsyncExitStack, aclosing, asynccontextmanager

import httpx

from bura_loadtest.bots import Bot, Habits
from bura_rules.replay import replay
from tests.support.playing import play_out, view_where
from tests.support.waiting import eventually

_WAYS_TO_A_TABLE = (
    *[lambda client: client.find_match("three-card", target=7, clock=(300, 300))] * 2,
    *[lambda client: client.find_match("five-card", target=7, clock=(300, 300))] * 4,
    *[lambda client: client.play_computer("five-card", target=7, level="easy", pace=0.3)] * 3,
    lambda client: client.play_computer("two-vs-two", target=7, level="easy", pace=0.1),
)


class BrowserPlayer:
    """Plays under /api/. It resumes and repeats only what the API says that it should."""

    def __init__(self, caller):
        self.caller, self.resumptions, self.moves = caller, 0, 0

    async def sit_down(self):
        self.table_id = await self.caller.open_table()

    async def play(self, before_each_move):
        while True:
            try:
                return await self._follow_one_stream(before_each_move)
            except (httpx.TransportError, ConnectionError):
                self.resumptions += 1
                await asyncio.sleep(0.2)

    async def _follow_one_stream(self, before_each_move):
        watching = self.caller.watch(tableId=self.table_id, clientSeed="c2VlZA==")
        async with aclosing(watching) as views:
            async for view in views:
                if "matchResult" in view:
                    return view["matchResult"]
                if "end" in view:
                    assert view["end"]["error"]["code"] == "unavailable", view
                elif view.get("legalMoves"):
                    await before_each_move()
                    await self._move(view)
        raise ConnectionError

    async def _move(self, view):
        request = {
            "tableId": self.table_id,
            "requestId": str(view["position"]["version"]),
            "expectedPosition": view["position"],
            "move": view["legalMoves"][0],
        }
        response = await self.caller.post("TableService/MakeMove", request)
        if response.status_code in (502, 503):
            raise ConnectionError
        assert response.is_success, response.text
        self.moves += 1


class IdlePlayers:
    """One on gRPC and one in a browser, who hold their streams open and do not move."""

    async def sit_down(self, edge, exits):
        self._client = await exits.enter_async_context(edge.connect())
        await self._client.sign_in_as_guest()
        self.table = await self._client.play_computer(target=7, level="easy")
        await view_where(self.table, lambda view: view.legal_moves)
        self.browser = BrowserPlayer(await exits.enter_async_context(edge.browser()))
        await self.browser.sit_down()
        has_turn, self._wake = asyncio.Event(), asyncio.Event()

        async def doze():
            has_turn.set()
            await self._wake.wait()

        self._playing = asyncio.create_task(self.browser.play(doze))
        exits.callback(self._playing.cancel)
        await eventually(has_turn.is_set)
        return self

    async def finish(self):
        self._wake.set()
        if self.table.view.legal_moves:
            await self.table.play(self.table.view.legal_moves[0])
        await play_out(self.table)
        assert replay(await self._client.get_record(self.table.id))
        assert await self._playing
        assert self.browser.moves


async def play_both_ways(edge):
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
        for seed, way in enumerate(_WAYS_TO_A_TABLE * copies):
            client = await exits.enter_async_context(edge.connect())
            await client.sign_in_as_guest()
            bots.append(Bot(client, way, Habits(think=0.4), random.Random(seed)))
        async with asyncio.TaskGroup() as group:
            for bot in bots:
                group.create_task(bot.run())
            crowd = Crowd(bots)
            await crowd.plays_on()
            yield crowd
            await crowd.plays_on()
            for bot in bots:
                bot.leave()
        for bot in bots:
            for sitting in bot.sittings:
                await _check(bot.client, sitting)


async def _check(client, sitting):
    record = await client.get_record(sitting.table_id)
    stored = [
        recorded
        for hand in replay(record).record.hands
        for recorded in hand.moves
        if recorded.move.seat == sitting.seat
    ]
    acknowledged = [attempt for attempt in sitting.attempts if attempt.stored_at]
    assert len(stored) == len(acknowledged)
    assert "stopped" not in record or not record["hands"]
