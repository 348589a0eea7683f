"""The end of a tournament, a matchmaker's death, and keeping what is over."""

import asyncio

import pytest

from bura.v1 import tournament_pb2 as api
from tests.support.lobby import cut_off_results
from tests.support.playing import play_out, refused
from tests.support.recount import Played, differences
from tests.support.tournaments import finished, join_all, sit_down, view_when
from tests.support.waiting import eventually
from tests.support.watching import id_of

pytestmark = pytest.mark.extended


async def play_through(client, code):
    played = []
    async for table in client.tournament_tables(code):
        await play_out(table)
        played.append(
            Played(table.info, table.view.match_result, await client.get_record(table.id))
        )
    return played


@pytest.mark.redis_layout
async def test_a_whole_one_outlives_a_matchmaker_and_goes_to_sql(deploy, guests, operator):
    site = await deploy(matchmakers=2, retry_window=1, calls_per_second=5000)
    admin, players = await operator(site), await guests(site, 5)
    made = await admin.tournaments.schedule("Cup", length=12, target=1, public=True)
    playing = asyncio.gather(*(play_through(each, made.code) for each in players))
    await view_when(players[0], made.code, lambda view: view.tournament.match_count >= 2)
    site.matchmakers[0].kill()
    site.players[0].kill()
    matches = {each.table.id: each for played in await playing for each in played}

    async def keys():
        return [*await site.redis.keys("*tournament-*"), *await site.redis.keys("*entrant-names")]

    async def has_left_redis():
        return not await keys()

    in_redis = await finished(players[0], made.code)
    assert await keys()
    await site.players[0].start()
    await eventually(has_left_redis)
    view = await players[0].tournament(made.code)
    assert (view.standings, view.own_entry) == (in_redis.standings, in_redis.own_entry)
    assert differences(view.standings, matches.values()) == []
    assert differences(view.standings, list(matches.values())[1:])
    assert view.tournament.match_count == len(matches)
    assert view.tournament.winners == view.standings[0].players
    page = await players[0].tournament(made.code, skip=3, page_size=1)
    assert list(page.standings) == [view.standings[3]]
    for own in (False, True):
        assert [e async for e in players[0].tournaments("finished", own=own)] == [view.tournament]
    (downloaded,) = (await players[0].download_data())["tournaments"]
    assert downloaded["entry"]["place"] == view.own_entry.place
    with refused("TOURNAMENT_CLOSED"):
        await admin.tournaments.cancel(made.id)


async def test_the_last_matches_have_a_time_to_finish_and_it_is_kept_for_some_days(
    deploy, guests, operator, online
):
    """No result reaches the matchmaker here, so it has to ask the tables."""
    site = await deploy(record_days=4 / 86_400, calls_per_second=5000)
    await cut_off_results(site)
    admin, players = await operator(site), await guests(site, 4)
    await online(players)
    made = await admin.tournaments.schedule("Cup", length=10, finish=3)
    await join_all(players, made.code)
    tables = await sit_down(players, made.code)
    in_time, too_late = tables[0], next(each for each in tables if each.id != tables[0].id)
    finishing = api.TOURNAMENT_STATE_FINISHING
    await view_when(players[0], made.code, lambda view: view.tournament.state == finishing)
    await in_time.resign()
    with refused("TOURNAMENT_CLOSED"):
        await players[0].join_tournament(made.code)

    view = await finished(players[0], made.code)
    await too_late.resign()
    assert view.now.ToMilliseconds() >= made.finish_by.ToMilliseconds()
    assert [(e.score, e.losses) for e in view.standings] == [(2, 0), (0, 1), (0, 0), (0, 0)]
    assert view.standings[1].players[0].account_id == id_of(players[0])

    async def listed():
        return [each async for each in players[0].tournaments("finished", own=True)]

    assert await eventually(listed) == [view.tournament]

    async def is_gone():
        return not await site.redis.keys("*tournament*")

    await eventually(is_gone)

    async def has_expired():
        return not await listed()

    await eventually(has_expired)
    with refused("TOURNAMENT_NOT_FOUND"):
        await players[0].tournament(made.code)
    assert await players[0].live_tables() == []
