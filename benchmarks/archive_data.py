"""A large archive, made quickly: some real matches, copied under new ids, players and times."""

import asyncio
import hashlib
import random
import time
from collections.abc import Sequence
from contextlib import AsyncExitStack, suppress
from typing import NamedTuple

from sqlalchemy import Engine, func, select, text

from benchmarks.rig import guests
from bura.v1.standings_pb2 import FinishedMatch
from bura_cli.hosting.separate_stack import separate_stack
from bura_client import Client, StaleMove, Table
from bura_loadtest.moves import random_move
from bura_players.matches.store import history_rows
from bura_players.storage import schema
from bura_players.storage.database_url import with_driver
from bura_players.storage.dialects import dialect_of, engine_for

MATCHES_AN_ACCOUNT = 100
BUSIEST_ACCOUNT = "b" * 20
"""A bot that has a seat in one match of every 20."""

_SEATS = {"three-card": 2, "five-card": 2, "two-vs-two": 4}
_SAMPLES_A_VARIANT = 30
_RARE_MOVE_WEIGHT = 0.02
_BATCH_SIZE = 10_000
_MS_APART = 2000


class Sample(NamedTuple):
    summary: bytes
    details: bytes


async def play_samples(url: str) -> list[Sample]:
    """Random matches to 11 in each variant, played on real services that archive them at `url`."""
    rng = random.Random(1)

    async def play(table: Table) -> None:
        async for view in table:
            if view.legal_moves:
                with suppress(StaleMove):
                    await table.play(random_move(view, rng, _RARE_MOVE_WEIGHT))

    async def seat_and_play(client: Client, variant: str) -> None:
        await play(await client.find_match(variant, clock=(600, 600)))

    async with (
        separate_stack(coaches=0, settings={"database_url": url}) as stack,
        AsyncExitStack() as exits,
    ):
        for variant, seats in _SEATS.items():
            clients = await guests(stack, seats * _SAMPLES_A_VARIANT, exits)
            await asyncio.gather(*(seat_and_play(each, variant) for each in clients))
        connection = exits.enter_context(engine_at(url).connect())
        query = select(schema.matches.c.summary, schema.match_details.c.details).where(
            schema.matches.c.position == schema.match_details.c.position
        )
        async with asyncio.timeout(120):
            while len(rows := connection.execute(query).all()) < len(_SEATS) * _SAMPLES_A_VARIANT:  # noqa: ASYNC110
                await asyncio.sleep(0.5)
        return [Sample(*row) for row in rows]


def engine_at(url: str) -> Engine:
    return engine_for(with_driver(url), connections=1)


def table_id(position: int) -> str:
    return hashlib.blake2b(b"table %d" % position, digest_size=12).hexdigest()


def account_id(number: int) -> str:
    return hashlib.blake2b(b"account %d" % number, digest_size=10).hexdigest()


def recast(match: FinishedMatch, position: int, accounts: int, rng: random.Random) -> None:
    match.table.id = table_id(position)
    match.table.rated, match.table.public = rng.random() < 0.5, rng.random() < 0.7
    for player in match.table.players:
        player.account_id = account_id(rng.randrange(accounts))
    if position % 20 == 0:
        match.table.players[0].account_id = BUSIEST_ACCOUNT
    match.rating_changes[:] = [12, -12] * (len(match.table.players) // 2) * match.table.rated


def accounts_among(count: int) -> int:
    return count * sum(_SEATS.values()) // len(_SEATS) // MATCHES_AN_ACCOUNT


def fill(url: str, samples: Sequence[Sample], count: int) -> None:
    """Into a migrated, empty PostgreSQL. Rows go in as matches would, under the real indexes."""
    rng, start_ms = random.Random(count), int(time.time() * 1000) - count * _MS_APART
    parsed = [FinishedMatch.FromString(each.summary) for each in samples]
    with engine_at(url).connect() as connection:
        connection.exec_driver_sql("SET statement_timeout = 0; SET synchronous_commit = off")
        connection.exec_driver_sql("CREATE TEMP TABLE samples (number int PRIMARY KEY, d bytea)")
        connection.exec_driver_sql(
            "INSERT INTO samples VALUES (%s, %s)", list(enumerate(s.details for s in samples))
        )
        for first in range(1, count + 1, _BATCH_SIZE):
            positions = range(first, min(first + _BATCH_SIZE, count + 1))
            summaries, entries = [], []
            for position in positions:
                match, at = parsed[position % len(parsed)], start_ms + position * _MS_APART
                recast(match, position, accounts_among(count), rng)
                match.finished_at.FromMilliseconds(at)
                summaries.append(
                    (position, match.table.id, at, at, 0, True, match.SerializeToString())
                )
                entries += history_rows(position, match)
            copy = dialect_of(connection).bulk_insert
            copy(connection, schema.matches, schema.matches.c.keys(), summaries)
            copy(connection, schema.history, list(entries[0]), [[*e.values()] for e in entries])
            connection.exec_driver_sql(
                "INSERT INTO match_details "
                "SELECT n, (SELECT d FROM samples WHERE number = mod(n, %s)) "
                "FROM generate_series(%s::int, %s::int) AS n",
                (len(samples), positions[0], positions[-1]),
            )
        connection.execute(schema.head.update().values(position=count))
        connection.exec_driver_sql("VACUUM ANALYZE")
        connection.exec_driver_sql("CHECKPOINT")
        connection.invalidate()


def bytes_a_match(url: str) -> dict[str, int]:
    """On disk, with indexes."""
    with engine_at(url).connect() as connection:
        count = connection.execute(select(schema.head.c.position)).scalar_one()
        sizes = {
            name: connection.execute(
                select(func.pg_total_relation_size(text(f"'{name}'")))
            ).scalar_one()
            for name in ("matches", "match_details", "history")
        }
    return {
        name: round(size / count) for name, size in {"all": sum(sizes.values()), **sizes}.items()
    }
