"""How often changes to one large tournament conflict, and what each costs, on Redis alone."""

import asyncio
import tempfile
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import Any

import psutil
from prometheus_client import REGISTRY
from redis.asyncio import Redis as PlainRedis

from benchmarks.rig import cpu_seconds
from bura.v1 import account_pb2, game_pb2
from bura.v1 import tournament_pb2 as api
from bura.v1.standings_pb2 import FinishedMatch
from bura_cli.hosting.private_redis import private_redis
from bura_matchmaker.bookings.booking import Booking, Entrant
from bura_matchmaker.bookings.store import BookingStore
from bura_matchmaker.tournaments import entering, lifecycle, scoring
from bura_matchmaker.tournaments.draft import Draft
from bura_matchmaker.tournaments.plan import Plan
from bura_matchmaker.tournaments.store import TournamentStore
from bura_serving.auth.tokens import Identity, Role
from bura_serving.redis.client import Redis
from bura_serving.redis.settings import RedisSettings
from bura_wire.times import time_to_proto

_ENTRANTS, _MATCHMAKERS, _AT_ONCE = 1000, 4, 200
_ID = "0" * 12

_Change = Callable[[TournamentStore], Awaitable[object]]


async def tournament_contention() -> dict[str, Any]:
    """Everyone enters, and then every match ends: alone, and as both its players ask to pause."""
    async with AsyncExitStack() as exits:
        folder = Path(exits.enter_context(tempfile.TemporaryDirectory()))
        server = await exits.enter_async_context(private_redis(folder))
        settings = RedisSettings.model_validate({"redis_url": server.url, "redis_wait_replicas": 0})
        stores = []
        for _ in range(_MATCHMAKERS):
            exits.push_async_callback((redis := await Redis.connect(settings)).close)
            stores.append(TournamentStore(redis, bookings := BookingStore(redis, 1)))
        measure = partial(_measured, stores, psutil.Process(server.process.pid))
        players = {
            each: Entrant(each, "", account_pb2.ACCOUNT_KIND_GUEST, 1500)
            for each in (f"{number:024x}" for number in range(_ENTRANTS))
        }
        async with PlainRedis.from_url(server.url) as plain:
            await plain.hset("bura:{pairing}:feed", "rebuilt_at", "1")
            await plain.zadd("bura:{pairing}:present", dict.fromkeys(players, 2**50))
        options = api.TournamentOptions(
            name="Cup",
            rules=game_pb2.Rules(variant=game_pb2.VARIANT_THREE_CARD),
            length_seconds=3600,
        )
        plan = Plan.asked_for(options, Identity(Role.OPERATOR, ""), _ID * 2, time.time())
        await stores[0].change(_ID, lifecycle.create, if_missing=plan)

        figures = {"entries": await measure(list(map(_entry, players.values())))}
        tables = await _seat_all(stores[0], bookings, players)
        figures["results"] = await measure(list(map(_result, tables)))
        tables = await _seat_all(stores[0], bookings, players)
        crossing = [e for table in tables for e in (_result(table), *map(_pause, table.people))]
        figures["results_and_pauses"] = await measure(crossing)
        found = await stores[0].round_of(_ID)
        assert found
        entries = await stores[0].placed(found.plan) or []
        assert [each.wins + each.losses for each in entries] == [2] * _ENTRANTS
        assert all(each.players[0].pause for each in entries)
        return figures


async def _measured(
    stores: Sequence[TournamentStore], redis: psutil.Process, changes: Sequence[_Change]
) -> dict[str, int]:
    def read() -> tuple[float, float, float]:
        conflicts = REGISTRY.get_sample_value(
            "bura_tournament_changes_total", {"outcome": "conflict"}
        )
        return conflicts or 0, time.process_time(), cpu_seconds(redis)

    async def make(change: _Change, store: TournamentStore) -> None:
        async with turns:
            await change(store)

    turns, before = asyncio.Semaphore(_AT_ONCE), read()
    await asyncio.gather(*map(make, changes, cycle(stores)))
    retries, own, in_redis = (new - old for new, old in zip(read(), before, strict=True))
    return {
        "changes": len(changes),
        "retries": round(retries),
        "matchmaker_us": round(1e6 * own / len(changes)),
        "redis_us": round(1e6 * in_redis / len(changes)),
    }


async def _seat_all(
    store: TournamentStore, bookings: BookingStore, players: dict[str, Entrant]
) -> list[Booking]:
    tables: list[Booking] = []
    while (found := await store.round_of(_ID)) and (entries := list(found.entries.values())):
        for sides in zip(entries[::2], entries[1::2], strict=True):
            seated = tuple(players[each.accounts[0]] for each in sides)
            table = Booking(
                f"{found.plan.match_count + len(tables):024x}", found.plan.terms, seated
            )
            scoring.seat(draft := Draft(found.plan, list(sides)), table)
            if await store.swap(draft):
                await bookings.confirm(table.table_id, "opened")
                tables.append(table)
    return tables


def _entry(player: Entrant) -> _Change:
    join = partial(entering.join, player=player, code="")
    return lambda store: store.change(_ID, join, player.id, partner_code="")


def _pause(account_id: str) -> _Change:
    return lambda store: store.change(
        _ID, partial(entering.pause, account_id=account_id), account_id
    )


def _result(table: Booking) -> _Change:
    result, now = game_pb2.MatchResult(winning_side=0), time_to_proto(time.time())
    match = FinishedMatch(table=table.as_table(), result=result, finished_at=now)
    return lambda store: store.count(match)
