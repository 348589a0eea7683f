"""Many bots in one tournament: the wait for the next seat, and a recount from the records."""

import argparse
import asyncio
import json
import os
import random
import statistics
import time
from contextlib import AsyncExitStack, suppress
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from typing import Any

import psutil
import uvloop

from benchmarks.bulk_load import engine_at
from benchmarks.rig import cpu_seconds, guests, process_of
from bura.v1 import account_pb2, game_pb2, table_pb2
from bura.v1 import tournament_pb2 as api
from bura_cli.hosting.separate_stack import separate_stack
from bura_cli.running import allow_many_connections
from bura_client import Client, StaleMove
from bura_loadtest.moves import random_move
from bura_players.storage.schema.accounts import accounts
from tests.support.recount import Played, differences

_TARGET = 3
_JOINS_PER_SECOND = 100


class _Bot:
    def __init__(self, client: Client, think: float, rng: random.Random) -> None:
        self.client = client
        self.matches: list[tuple[table_pb2.Table, game_pb2.MatchResult]] = []
        self.seated_at: list[float] = []
        self.ended_at: list[float] = []
        self._think = think
        self._rng = rng

    async def play(self, code: str, delay: float) -> None:
        await asyncio.sleep(delay)
        async for table in self.client.tournament_tables(code):
            self.seated_at.append(time.time())
            async for view in table:
                if view.legal_moves:
                    await asyncio.sleep(self._rng.uniform(0, 2 * self._think))
                    with suppress(StaleMove):
                        await table.play(random_move(view, self._rng))
            self.ended_at.append(time.time())
            self.matches.append((table.info, table.view.match_result))

    def waits(self, pairing_ends: float) -> list[float]:
        """One that the end of pairing cut short counts for as long as it had lasted."""
        seats = [*self.seated_at[1:], pairing_ends]
        waits = [seat - end for end, seat in zip(self.ended_at, seats, strict=False)]
        return [each for each in waits if each >= 0]

    @property
    def repeats(self) -> int:
        met = [{each.account_id for each in table.players} for table, _ in self.matches]
        return sum(one == other for one, other in pairwise(met))


async def tournament(bots: int = 1000, seconds: int = 180, think: float = 2) -> dict[str, Any]:
    """Three-card matches to 3, by bots that take `think` seconds over a move on average."""
    settings = {"sign_ups_per_hour": 10 * bots}
    async with separate_stack(coaches=0, settings=settings) as stack, AsyncExitStack() as exits:
        clients = await guests(stack, bots, exits)
        await _make_bots(stack.players.environment["BURA_DATABASE_URL"], clients)
        starts_at = datetime.now(UTC) + timedelta(seconds=5 + 1.5 * bots / _JOINS_PER_SECOND)
        made = await clients[0].create_tournament(
            "Bots", target=_TARGET, admission="bots", starts_at=starts_at, length=seconds
        )
        field = [_Bot(each, think, random.Random(seed)) for seed, each in enumerate(clients)]
        playing = asyncio.gather(
            *(bot.play(made.code, n / _JOINS_PER_SECOND) for n, bot in enumerate(field))
        )
        parts = {
            "matchmaker": process_of(stack.matchmaker),
            "table": process_of(stack.tables[0]),
            "players": process_of(stack.players),
            "redis": psutil.Process(stack.redis.process.pid),
            "bots": psutil.Process(),
        }
        await asyncio.sleep(starts_at.timestamp() - time.time())
        before = {name: cpu_seconds(each) for name, each in parts.items()}
        await asyncio.sleep(seconds)
        cores = {n: round((cpu_seconds(p) - before[n]) / seconds, 2) for n, p in parts.items()}
        load = round(os.getloadavg()[0], 1)
        tables = (await clients[0].tournament(made.code)).tournament.table_count
        await playing
        waits = [wait for bot in field for wait in bot.waits(starts_at.timestamp() + seconds)]
        cuts = statistics.quantiles(waits, n=100, method="inclusive")
        first_seats = [bot.seated_at[0] - starts_at.timestamp() for bot in field if bot.seated_at]
        first_ends = sorted(end for bot in field for end in bot.ended_at)[:3]
        return {
            "bots": bots,
            "bots_seated": len(first_seats),
            "last_first_seat_s": round(max(first_seats), 1),
            "tables_at_the_end": tables,
            "waits": len(waits),
            "wait_s": {"p50": round(cuts[49], 2), "p99": round(cuts[98], 2)},
            "longest_wait_s": round(max(waits), 2),
            # The first two to finish may not meet again, so they wait for the next result.
            "first_to_second_result_s": round(first_ends[2] - first_ends[0], 2),
            "same_opponent_twice": sum(bot.repeats for bot in field),
            **await _recounted(made, field),
            "cores": cores,
            "load_average": load,
        }


async def _make_bots(database_url: str, clients: list[Client]) -> None:
    """In the database, since hashing a password for each would take longer than the tournament."""
    with engine_at(database_url).connect() as connection:
        connection.execute(
            accounts.update().values(kind=account_pb2.ACCOUNT_KIND_BOT, guest_sign_in="")
        )
    for client in clients:
        assert client.credentials
        await client.sign_in_with_token(client.credentials.refresh_token)


async def _recounted(made: api.Tournament, field: list[_Bot]) -> dict[str, Any]:
    seen = {table.id: (table, result, bot) for bot in field for table, result in bot.matches}
    played = [
        Played(table, result, await bot.client.get_record(table.id))
        for table, result, bot in seen.values()
    ]
    view = await field[0].client.tournament(made.code)
    standings = await field[0].client.tournament_standings(made.code)
    return {
        "matches_played": len(played),
        "matches_counted": view.tournament.match_count,
        "places": len(standings),
        "differences_from_recount": differences(standings, played)[:10],
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.tournament", description=__doc__)
    parser.add_argument("--bots", type=int, default=argparse.SUPPRESS)
    parser.add_argument("--seconds", type=int, default=argparse.SUPPRESS, help="of pairing")
    parser.add_argument("--think", type=float, default=argparse.SUPPRESS, help="seconds a move")
    allow_many_connections()
    print(json.dumps(uvloop.run(tournament(**vars(parser.parse_args())))))
