"""Many finished matches, made quickly: some real ones, copied under new ids, players and times."""

import asyncio
import hashlib
import random
import tempfile
import time
from collections.abc import Sequence
from contextlib import AsyncExitStack, suppress
from typing import NamedTuple

from sqlalchemy import select

from benchmarks.bulk_load import batches, copy, engine_at, loading
from benchmarks.rig import guests
from bura.v1.standings_pb2 import FinishedMatch
from bura_cli.hosting.separate_stack import separate_stack
from bura_client import Client, StaleMove
from bura_loadtest.moves import random_move
from bura_players.matches.store import history_rows
from bura_players.storage.schema.matches import history, match_details, matches
from bura_players.storage.schema.store import head

ACCOUNTS_A_REGULAR = 100
"""The first hundredth of the accounts are regulars, who take half of all seats."""
BUSIEST = 0
"""The account that also has a seat in one match of every 20."""

_SEATS = {"three-card": 2, "five-card": 2, "two-vs-two": 4}
_RARE_MOVE_WEIGHT = 0.02
_MS_APART = 2000


class Sample(NamedTuple):
    summary: bytes
    details: bytes
    """Compressed, as they are stored."""


async def play_samples(per_variant: int = 30) -> list[Sample]:
    """Random matches to 11 in each variant, played on real services."""
    rng = random.Random(1)

    async def play(client: Client, variant: str) -> None:
        table = await client.find_match(variant, clock=(600, 600))
        async for view in table:
            if view.legal_moves:
                with suppress(StaleMove):
                    await table.play(random_move(view, rng, _RARE_MOVE_WEIGHT))

    async with AsyncExitStack() as exits:
        url = f"sqlite:///{exits.enter_context(tempfile.TemporaryDirectory())}/samples.sqlite"
        stack = await exits.enter_async_context(
            separate_stack(coaches=0, settings={"database_url": url})
        )
        for variant, seats in _SEATS.items():
            clients = await guests(stack, seats * per_variant, exits)
            await asyncio.gather(*(play(each, variant) for each in clients))
        connection = exits.enter_context(engine_at(url).connect())
        query = select(matches.c.summary, match_details.c.details).where(
            matches.c.position == match_details.c.position
        )
        async with asyncio.timeout(120):
            while len(rows := connection.execute(query).all()) < len(_SEATS) * per_variant:  # noqa: ASYNC110
                await asyncio.sleep(0.5)
        return [Sample(*row) for row in rows]


def table_id(position: int) -> str:
    return hashlib.blake2b(b"table %d" % position, digest_size=12).hexdigest()


def account_id(number: int) -> str:
    return hashlib.blake2b(b"account %d" % number, digest_size=10).hexdigest()


def recast(match: FinishedMatch, position: int, accounts: int, rng: random.Random) -> None:
    """Gives it that position's id, and other players."""
    players, seated = match.table.players, {BUSIEST} if position % 20 == 0 else set()
    while len(seated) < len(players):
        seated.add(rng.randrange(accounts // rng.choice((1, ACCOUNTS_A_REGULAR))))
    match.table.id = table_id(position)
    for player, number in zip(players, seated, strict=True):
        player.account_id = account_id(number)


def fill_matches(url: str, samples: Sequence[Sample], count: int, accounts: int) -> None:
    """Into a PostgreSQL that has the tables, and no match."""
    rng, start_ms = random.Random(count), int(time.time() * 1000) - count * _MS_APART
    parsed = [FinishedMatch.FromString(each.summary) for each in samples]
    with loading(url, matches, match_details, history) as connection:
        for positions in batches(range(1, count + 1)):
            summaries, entries = [], []
            for position in positions:
                match, at = parsed[position % len(parsed)], start_ms + position * _MS_APART
                recast(match, position, accounts, rng)
                match.table.rated, match.table.public = rng.random() < 0.5, rng.random() < 0.7
                sides = len(match.table.players) // 2
                match.rating_changes[:] = [12, -12] * sides * match.table.rated
                match.finished_at.FromMilliseconds(at)
                summaries.append(
                    {"position": position, "table_id": match.table.id, "is_result": True}
                    | {"finished_ms": at, "archived_ms": at, "keep_until_ms": 0}
                    | {"summary": match.SerializeToString()}
                )
                entries += history_rows(position, match)
            copy(connection, matches, summaries)
            copy(connection, history, entries)
        connection.exec_driver_sql(
            "INSERT INTO match_details (position, details) "
            "SELECT n, (%s::bytea[])[mod(n, %s) + 1] FROM generate_series(1, %s::int) AS n",
            ([each.details for each in samples], len(samples), count),
        )
        connection.execute(head.update().values(position=count))
