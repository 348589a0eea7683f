"""How each bot of a chaos run finds its tables."""

import asyncio
from collections.abc import Callable
from typing import NamedTuple

TERMS = {"target": 7, "clock": (5, 5)}
"""Short matches, which end soon even if a seat is abandoned."""


class TableFinder(NamedTuple):
    find_table: Callable
    group: str = ""
    """Bots in the same group must always sit together, and partners on one side."""


def against_computer(variant, **changes):
    terms = TERMS | {"level": "easy", "pace": 0.2, "public": True} | changes
    return [TableFinder(lambda client: client.play_computer(variant, **terms))]


def from_queue(variant, seats, rated=False):
    return [TableFinder(lambda client: client.find_match(variant, rated=rated, **TERMS))] * seats


def as_partners(code):
    def find_table(client):
        return client.find_match("two-vs-two", rated=True, partner_code=code, **TERMS)

    return [TableFinder(find_table, f"partners {code}")] * 2


def by_invitation(name):
    codes = asyncio.Queue()

    async def host(client):
        invitation = await client.invite("five-card", **TERMS)
        codes.put_nowait(invitation.code)
        return await invitation.table()

    async def friend(client):
        return await (await client.join_invitation(await codes.get())).table()

    return [TableFinder(host, f"friends {name}"), TableFinder(friend, f"friends {name}")]


def table_finders(tables):
    """Four tables in ten are of people alone, and the rest against the computer."""
    mix = [
        lambda number: from_queue("three-card", 2, rated=True),
        lambda number: against_computer("five-card", clock=None),
        lambda number: against_computer("five-card", clock=(1, 0)),  # Moves race the clock.
        lambda number: from_queue("five-card", 2),
        lambda number: against_computer("two-vs-two"),
        lambda number: as_partners(str(number)) + from_queue("two-vs-two", 2, rated=True),
        lambda number: against_computer("three-card"),
        by_invitation,
        lambda number: against_computer("five-card"),
        lambda number: against_computer("three-card", clock=None),
    ]
    return [finder for number in range(tables) for finder in mix[number % len(mix)](number)]
