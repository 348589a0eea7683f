"""The coach follows who is in a rated match, and helps nobody while it cannot."""

import asyncio
import time

import pytest

from bura.internal.v1 import access_pb2
from bura.v1 import table_pb2
from bura_client import BuraError
from bura_matchmaker.bookings import rated_tables as feed
from bura_serving.redis.client import Redis
from bura_serving.redis.settings import RedisSettings
from tests.services.coach.test_service import by_hand
from tests.support.playing import (
    plain_move,
    refused,
    seat_together,
    view_where,
)
from tests.support.waiting import eventually

pytestmark = [pytest.mark.extended, pytest.mark.redis_layout]


async def test_a_coach_that_has_lost_the_feed_gives_no_advice_but_moves_computers(deploy, guests):
    services = await deploy(coaches=1)
    *rated, learner = await guests(services, 3)
    (coach,), (matchmaker,) = services.coaches, services.matchmakers
    practice = await learner.play_computer("five-card", raises=False, pace=0)

    coach.pause()  # The deal waits for no coach, and what this one last heard is then too old.
    began = time.monotonic()
    table, _ = await seat_together(rated, rated=True)
    assert time.monotonic() - began >= 1
    matchmaker.pause()
    coach.resume()
    for client in (rated[0], learner):
        with refused("RATED_SEATS_UNKNOWN", "UNAVAILABLE"):
            await client.advise(by_hand())
    await practice.play(plain_move(await view_where(practice, lambda view: view.legal_moves)))
    by_coach = table_pb2.MOVE_ORIGIN_COMPUTER
    async for update in practice.updates():
        view = update.event.view
        if update.event.move_made.origin == by_coach:
            break
        if view.legal_moves:
            await practice.play(plain_move(view))

    matchmaker.resume()
    for restarts in (False, True):
        if restarts:
            coach.kill()
            await coach.start()
        await eventually(lambda: learner.advise(by_hand()), ignoring=BuraError)
        with refused("RATED_MATCH"):
            await rated[1].advisor().advise(by_hand())
    await table.resign()
    await eventually(lambda: rated[1].advise(by_hand()), ignoring=BuraError)


async def test_the_feed_lists_in_pages_and_starts_over_for_a_cursor_that_redis_lacks(
    services, guests, monkeypatch, exits
):
    monkeypatch.setattr(feed, "PAGE_SIZE", 2)
    redis = await Redis.connect(RedisSettings(redis_url=services.redis.url), serves=False)
    exits.push_async_callback(redis.close)

    async def read_on(cursor):
        seated, restarts = {}, 0
        while True:
            page = await feed.rated_tables(redis, cursor)
            seated |= {each.table_id: len(each.account_ids) for each in page.tables}
            cursor, restarts = page.cursor, restarts + page.restarted
            if not page.more:
                return seated, restarts, cursor

    async def table_for_two(**terms):
        return (await seat_together(await guests(services, 2), **terms))[0]

    first, casual = await asyncio.gather(table_for_two(rated=True), table_for_two())
    seated, restarts, cursor = await read_on(access_pb2.RatedTablesCursor())
    assert (seated[first.id], restarts) == (2, 1)
    assert casual.id not in seated

    await first.resign()
    later = [await table_for_two(rated=True) for _ in range(2)]
    seated, restarts, cursor = await read_on(cursor)
    assert [seated[table.id] for table in (first, *later)] == [0, 2, 2]
    assert restarts == 0

    seated, restarts, _ = await read_on(access_pb2.RatedTablesCursor(change_id="1-1"))
    assert (seated[later[0].id], first.id in seated, restarts) == (2, False, 1)
