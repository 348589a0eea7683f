"""Tournaments under faults: each result counts once.

Short ones recur, so that they also start, finish and are shelved among the faults.
"""

import asyncio
import random
from collections import defaultdict
from contextlib import aclosing, suppress
from typing import NamedTuple

from bura.v1 import tournament_pb2 as api
from bura_serving.auth.tokens import Role
from bura_table.domain.records import record_of
from bura_table.wire.messages import finished_match
from tests.support.accounts import token_for
from tests.support.bots import Bot, Habits, expecting
from tests.support.recount import Played, differences
from tests.support.waiting import eventually

_SECONDS = 20
_TERMS = {"target": 1, "clock": (5, 5), "rated": False, "public": True, "finish": 3600}
"""No match outlasts the time to finish, so every one must count."""


class TournamentEvidence(NamedTuple):
    views: list = ()
    """Of each that was held, with all its standings."""
    unfinished: list = ()
    cancelled: str = ""
    """The last, which may just have started."""


class Contestants:
    def __init__(self, plan):
        self.bots = []
        self._plan = plan
        self._admin = None
        self._cancelled = ""

    async def gather(self, stack, exits, rng):
        if not self._plan.contestants:
            return
        operator = await exits.enter_async_context(stack.connect())
        self._admin = operator.as_operator(token_for(Role.OPERATOR)).tournaments
        await self._admin.schedule("Chaos", length=_SECONDS, every=_SECONDS, **_TERMS)
        habits = Habits(self._plan.think, cancel_rate=0.1, resign_rate=0.05)
        for number in range(self._plan.contestants):
            client = await exits.enter_async_context(stack.connect())
            await client.sign_in_as_guest(f"Contestant {number}")
            self.bots.append(Bot(client, _seat_finder(), habits, random.Random(rng.random())))

    async def leave(self):
        """Pairing stops. The bots stay until then, so that few tables wait for them in vain."""
        if not self._admin:
            return

        async def has_stopped():
            for each in [each async for each in self._admin.list("upcoming")]:
                with expecting("TOURNAMENT_CLOSED"):
                    self._cancelled = (await self._admin.cancel(each.id, stop_repeating=True)).id
                    return True
            return False

        async def is_over():
            running = [each async for each in self._admin.list("running")]
            return all(each.state != api.TOURNAMENT_STATE_RUNNING for each in running)

        with suppress(AssertionError):  # What is left is reported as stuck.
            await eventually(has_stopped, self._plan.patience)
            await eventually(is_over, _SECONDS + self._plan.patience)

    async def evidence(self):
        if not self._admin:
            return TournamentEvidence()
        unfinished = [each.id async for each in self._admin.list()]
        held = [*unfinished, *[each.id async for each in self._admin.list("finished")]]
        views = [await self._admin.inspect(each, page_size=100) for each in held]
        return TournamentEvidence(views, unfinished, self._cancelled)


def _seat_finder():
    taken = set()

    async def keep_joining(client):
        """That also ends the pause of one whom a fault kept from a table."""
        while True:
            async for each in client.tournaments():
                with expecting("TOURNAMENT_CLOSED"):
                    await client.join_tournament(each.id)
            await asyncio.sleep(2)

    async def next_table(client):
        async with aclosing(client.watch_account()) as states:
            async for state in states:
                for table_id in {each.table.id for each in state.tables} - taken:
                    taken.add(table_id)
                    with expecting("TABLE_NOT_FOUND"):  # Aborted and put away, in a long outage.
                        return await client.join(table_id)
        raise AssertionError("an account's stream ended")

    async def find_table(client):
        async with asyncio.TaskGroup() as group:
            joining = group.create_task(keep_joining(client))
            table = await next_table(client)
            joining.cancel()
        return table

    return find_table


def check_tournaments(evidence, histories, faults, counts):
    """By the tables' own logs."""
    tables = defaultdict(list)
    for history in histories.values():
        if tournament := history[-1].setup.tournament:
            tables[tournament[0]].append(history)
    tables.pop(evidence.cancelled, None)
    faults["stuck"] += [f"tournament {each} never finished" for each in evidence.unfinished]
    for view in evidence.views:
        tournament, held = view.tournament, tables.pop(view.tournament.id, [])
        played = [_played(history) for history in held if history[-1].match.is_over]
        wrong = differences(view.standings, played)
        if tournament.match_count != len(played):
            wrong.append(f"it counts {tournament.match_count} matches, of {len(played)}")
        faults["results"] += [f"tournament {tournament.id}: {each}" for each in wrong]
        counts.update({"tournaments": 1, "tournament matches": len(played)})
    faults["lost"] += [f"tournament {each} had tables, and is not kept" for each in tables]


def _played(history):
    match = finished_match(history[-1])
    return Played(match.table, match.result, record_of(history))
