"""AdminService.GetStats, and the look at the services that it rests on."""

import asyncio
import time
from contextlib import suppress
from datetime import date, timedelta

from sqlalchemy import Connection

from bura.internal.v1.live_play_pb2 import ReadActivityResponse
from bura.v1 import stats_pb2 as api
from bura_players.checks import malformed
from bura_players.fair_play import queue
from bura_players.live_play import LivePlay
from bura_players.moderation import reports
from bura_players.ratings.leaderboards import VARIANTS
from bura_players.stats import counts
from bura_players.storage.database import Database
from bura_serving.calls.rpc import Call
from bura_serving.refusals import Refused

_SERVICES = "database", "matchmaker", "table", "coach"
_USUAL_DAYS, _MOST_DAYS = 30, 366
_LOOK_SECONDS = 60
_SILENCE_SECONDS = 15


class StatsServicer:
    def __init__(self, database: Database, live_play: LivePlay, heard_at: dict[str, float]) -> None:
        """`heard_at` says when each service last read the feed, by the monotonic clock."""
        self._database = database
        self._live_play = live_play
        self._heard_at = heard_at

    async def GetStats(self, request: api.GetStatsRequest, call: Call) -> api.GetStatsResponse:
        if request.days > _MOST_DAYS:
            raise malformed(f"Ask for at most {_MOST_DAYS} days.")
        stats = await self._database.read(_stored, request.days or _USUAL_DAYS)
        here, health = await self._look()
        stats.players_online = here.players_online
        stats.players_playing = here.activity.players_playing
        stats.live_tables = here.activity.live_tables
        stats.services.extend(api.ServiceHealth(name=name, up=up) for name, up in health.items())
        return stats

    async def keep_looking(self) -> None:
        missed = 0
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            here, health = await self._look()
            try:
                await self._database.write(_count, here.activity.players_playing, health, missed)
                missed = 0
            except Refused:
                missed += 1

    async def _look(self) -> tuple[ReadActivityResponse, dict[str, bool]]:
        """The coach is asked nothing, since this service has no address for it."""
        here, health = ReadActivityResponse(), dict.fromkeys(_SERVICES, False)
        health["database"] = self._database.is_reachable
        health["coach"] = time.monotonic() < self._heard_at.get("coach", 0) + _SILENCE_SECONDS
        health["table"] = await self._live_play.are_tables_ready()
        with suppress(Refused):
            here = await self._live_play.activity()
            health["matchmaker"] = True
        return here, health


def _count(connection: Connection, playing: int, health: dict[str, bool], missed: int) -> None:
    """The looks that could not be stored count against the database alone."""
    day = counts.today()
    most = counts.since(connection, day)[day, counts.MOST_PLAYING]
    added = {counts.LOOKS: 1 + missed, counts.MOST_PLAYING: max(0, playing - most)}
    for name, is_up in health.items():
        added[counts.up(name)] = is_up * (1 + missed * (name != "database"))
    counts.add(connection, {(day, name): count for name, count in added.items()})


def _stored(connection: Connection, days: int) -> api.GetStatsResponse:
    today = counts.today()
    mondays = range(counts.monday_of(today) - 7 * (counts.COHORT_WEEKS - 1), today + 1, 7)
    found = counts.since(connection, min(today - days + 1, mondays[0]))
    return api.GetStatsResponse(
        days=[_day(found, day) for day in range(today - days + 1, today + 1)],
        cohorts=[
            api.Cohort(
                week=_date(day),
                active=[found[day, counts.active_after(n)] for n in range((today - day) // 7 + 1)],
            )
            for day in mondays
        ],
        open_reports=reports.count(connection),
        unscreened_matches=queue.length(connection),
    )


def _day(found: counts.Counts, day: int) -> api.DayStats:
    looks = found[day, counts.LOOKS]
    return api.DayStats(
        date=_date(day),
        active=found[day, counts.ACTIVE],
        most_playing=found[day, counts.MOST_PLAYING],
        new_accounts=found[day, counts.NEW_ACCOUNTS],
        registered=found[day, counts.REGISTERED],
        matches=[
            api.MatchCount(variant=each, matches=found[day, counts.matches_of(each)])
            for each in VARIANTS
        ],
        uptime={name: found[day, counts.up(name)] / looks for name in _SERVICES if looks},
    )


def _date(day: int) -> str:
    return (date(1970, 1, 1) + timedelta(day)).isoformat()
