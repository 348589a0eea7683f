"""A few players who try every way to a table, and a model of who may be sitting where.

Only the model ends matches, so it knows which are live. It sees the service as its users do,
and so it can drive an earlier release too.
"""

import asyncio
import itertools
import random
from contextlib import suppress

import grpc

from bura.v1.account_pb2 import ACCOUNT_KIND_BOT
from bura_client import BuraError
from bura_client.errors import from_rpc_error
from tests.support.lobby import Lobby, rules
from tests.support.proxy import Proxy
from tests.support.redis_servers import PASSWORD
from tests.support.waiting import eventually
from tests.support.watching import id_of

SETTINGS = {"presence_seconds": 600, "start_timeout": 600, "abort_wait": 0}
_TERMS = ({}, {"clock": (60, 0)}, {"rated": True})
_EXPIRIES = "bura:{pairing}:expiries"


class LateScripts(Proxy):
    """Takes the scripts that could book a table off the wire, to give them to Redis later."""

    def __init__(self, node):
        super().__init__(node.port)
        self._node = node
        self.is_taking, self.taken = False, []

    async def replay(self):
        while self.taken:
            reader, writer = await asyncio.open_connection("127.0.0.1", self._node.port)
            writer.write(f"AUTH {PASSWORD}\r\n".encode() + self.taken.pop(0))
            writer.write_eof()
            await reader.read()
            writer.close()

    async def _pipe(self, reader, writer, rewrite):
        def take(data):
            if self.is_taking and b'"max_tables"' in data:
                self.taken += [data] * data.startswith(b"*")
                raise ConnectionResetError
            return rewrite(data)

        await super()._pipe(reader, writer, take)


def people_at(table):
    return {each.account_id for each in table.players if each.kind != ACCOUNT_KIND_BOT} - {""}


def hold_of(table):
    if table.HasField("tournament"):
        return "tournament"
    if table.rated:
        return "rated"
    return "clocked" if table.HasField("clock") and len(people_at(table)) > 1 else None


class Search:
    def __init__(self, lobby, request):
        self.request, self.table_id, self.refusal = request, "", ""
        self.answered, self._stream = asyncio.Event(), lobby.search(rules(), **request)
        self._reading = asyncio.create_task(self._read())

    def cancel(self):
        self._stream.cancel()
        self._reading.cancel()

    async def _read(self):
        try:
            async for response in self._stream:
                self.table_id = response.seating.table_id
                self.answered.set()
        except grpc.aio.AioRpcError as error:
            self.refusal = from_rpc_error(error, "").reason
        finally:
            self.answered.set()


class SeatingModel:
    def __init__(self, exits, site, late, admin, people, bot, seed):
        self._site, self._late, self._admin = site, late, admin
        self._people, self._players = people, [*people, bot]
        self._random, self._numbers = random.Random(seed), itertools.count()
        self._lobbies = {
            player: [Lobby(exits, each, player) for each in site.matchmakers]
            for player in self._players
        }
        self._searches, self._search_routes, self._offers, self._routes = {}, {}, [], {}
        self._live, self._ended = {}, set()
        self.steps, self.faults = [], {}
        """Each fault, as the hold and the route that got round it, with the step that showed it."""
        exits.callback(lambda: [each.cancel() for each in self._searches.values()])

    async def walk(self, steps):
        weights = {
            self.search: 14,
            self.cancel: 3,
            self.search_late: 5,
            self.repeat_search: 6,
            self.deliver: 5,
            self.invite: 4,
            self.list_table: 6,
            self.challenge: 8,
            self.join: 18,
            self.join_late: 2,
            self.enter_tournament: 5,
            self.finish: 16,
        }
        for _ in range(steps):
            (step,) = self._random.choices(list(weights), list(weights.values()))
            player = self._random.choice(self._players)
            self.steps.append(f"{self._players.index(player)} {step.__name__}")
            with suppress(BuraError):
                await step(player)
            await self._observe()

    async def search(self, player):
        search = await self._start_search(player, "search", self._new_request())
        if search.refusal == "SEATED_ELSEWHERE":  # No match that has ended may be the reason.
            await eventually(lambda: self._is_held(player))

    async def cancel(self, player):
        if search := self._searches.pop(player, None):
            search.cancel()

    async def search_late(self, player):
        """Its client gives up, and the script is still on its way."""
        self._late.is_taking = True
        await self._start_search(player, "late search", self._new_request())
        self._late.is_taking = False
        await self.cancel(player)
        await self.search(player)

    async def repeat_search(self, player):
        """Its network was down for longer than a ticket lasts, and it heard nothing."""
        if not (lost := self._searches.get(player)):
            return
        lost.cancel()
        await self._site.redis.nodes[0].do("ZADD", _EXPIRIES, "XX", 0, id_of(player))
        search = await self._start_search(player, "repeated search", lost.request)
        if lost.table_id and lost.table_id not in self._ended and search.table_id != lost.table_id:
            self.faults.setdefault(("its own table", "repeated search"), len(self.steps))

    async def deliver(self, _):
        for player in self._players:
            if any(id_of(player).encode() in each for each in self._late.taken):
                self._search_routes[id_of(player)] = "late search"
        await self._late.replay()

    async def invite(self, player, route="invitation"):
        presence = self._random.choice([None, False])
        terms = self._random.choice(_TERMS) | {"needs_presence": presence}
        invitation = await player.invite(listed=route == "listing", **terms)
        self._offers.append((route, invitation.code, self._another(player)))

    async def list_table(self, player):
        await self.invite(player, "listing")

    async def challenge(self, player):
        other = self._another(player)
        invitation = await player.challenge(id_of(other), **self._random.choice(_TERMS))
        self._offers.append(("challenge", invitation.code, other))

    async def join(self, _):
        if self._offers:
            route, code, guest = self._offers.pop(self._random.randrange(len(self._offers)))
            with suppress(grpc.aio.AioRpcError):
                joined = await self._random.choice(self._lobbies[guest]).join(code)
                self._routes[joined.seating.table_id] = route

    async def join_late(self, player):
        self._late.is_taking = True
        await self.join(player)
        self._late.is_taking = False

    async def enter_tournament(self, _):
        """Two who are free must get a table."""
        pair = self._random.sample(self._people, 2)
        code = (await self._admin.tournaments.schedule("Cup", length=3600)).code
        for player in pair:
            await player.join_tournament(code)

        async def is_one_held():
            return any([await self._is_held(player) for player in pair])

        await eventually(is_one_held)

    async def finish(self, player):
        """Ends every match of theirs."""
        for table in (each.table for each in self._live.values()):
            if any(each.account_id == id_of(player) for each in table.players):
                if table.HasField("tournament"):
                    await self._admin.tournaments.cancel(table.tournament.id)
                self._ended.add(table.id)
                await self._admin.end_table(table.id)

    def _new_request(self):
        return {
            "request_id": f"search {next(self._numbers)}",
            "rated": self._random.random() < 0.6,
            "avoid_bots": False,
            "end_when_rated": self._random.choice([None, False]),
        }

    async def _start_search(self, player, route, request):
        await self.cancel(player)
        self._search_routes[id_of(player)] = route
        search = self._searches[player] = Search(
            self._random.choice(self._lobbies[player]), request
        )
        await search.answered.wait()
        return search

    def _another(self, player):
        return self._random.choice([each for each in self._players if each is not player])

    async def _is_held(self, player):
        await self._observe()
        tables = (each.table for each in self._live.values())
        return any(hold_of(each) and id_of(player) in people_at(each) for each in tables)

    async def _observe(self):
        listed = [each async for each in self._admin.tables() if each.table.id not in self._ended]
        listed.sort(key=lambda each: each.opened_at.ToMilliseconds())
        for first, second in itertools.combinations(listed, 2):
            if not (first.table.id in self._live and second.table.id in self._live):
                self._check(first, second)
        self._live = {each.table.id: each for each in listed}

    def _check(self, earlier, later):
        first, second = earlier.table, later.table
        is_barred = hold_of(second) or (
            len(people_at(second)) > 1 and earlier.opened_at != later.opened_at
        )
        for account_id in people_at(first) & people_at(second):
            if hold_of(first) and is_barred:
                route = self._search_routes[account_id] if second.public else "invitation"
                route = "tournament" if second.HasField("tournament") else route
                route = self._routes.get(second.id, route)
                self.faults.setdefault((hold_of(first), route), len(self.steps))
