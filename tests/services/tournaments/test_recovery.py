"""Tournaments outlast the loss of Redis, and of a commit."""

import pytest

from bura.v1 import tournament_pb2 as api
from bura_client import BuraError
from bura_matchmaker.tournaments.lifecycle import LOST_REASON
from tests.support.accounts import PASSWORD, unique_name
from tests.support.deployment import deployed
from tests.support.lost_data import run_sql, wipe_redis
from tests.support.playing import refused
from tests.support.redis_servers import local_redis
from tests.support.stored_keys import on_key
from tests.support.tournaments import join_all, later
from tests.support.waiting import eventually
from tests.support.watching import id_of

pytestmark = [pytest.mark.extended, pytest.mark.database]

SOON = {"length": 600, "starts_at": later(3600)}
ENTERED = "SELECT account_id FROM scheduled_entries WHERE tournament_id = :id"


@pytest.fixture(scope="module")
async def club(layout_name, databases, tmp_path_factory):
    """Of its own, since these tests take its data away."""
    folder, url = tmp_path_factory.mktemp("recovery"), await databases.new_database()
    options = {"matchmakers": 2, "coaches": 0, "database_url": url, "retry_window": 3}
    async with (
        local_redis(layout_name, folder) as redis,
        deployed(folder, redis, **options) as deployment,
    ):
        yield deployment


async def once_back(client, code):
    return await eventually(lambda: client.tournament(code), ignoring=BuraError)


async def series_named(admin, name):
    return [each async for each in admin.tournaments.list() if each.options.name == name]


def entries_in(view):
    return [{(each.account_id, each.name) for each in entry.players} for entry in view.standings]


@pytest.mark.redis_layout
async def test_a_scheduled_one_comes_back_with_its_entries(club, guests, admin):
    maker, partner, first, second, alone, late, withdrawn = await guests(club, 7)
    await maker.register(unique_name(), PASSWORD)
    terms = {"house": {"molodka": True}, "target": 3, "clock": (20, 5), "finish": 90}
    made = await maker.create_tournament("თასი", "two-vs-two", **SOON, **terms)
    for client, code in ((first, "a"), (maker, "b"), (second, "a"), (partner, "b"), (alone, "c")):
        await client.join_tournament(made.code, partner_code=code)
    await withdrawn.join_tournament(made.code, partner_code="d")
    called_off = await maker.create_tournament("Off", **SOON)
    before = await maker.tournament(made.code)
    await withdrawn.pause_entry(made.code)
    await admin.tournaments.cancel(called_off.id, "No hall")
    await wipe_redis(club)

    after = await once_back(maker, made.code)
    assert (after.tournament, after.own_entry.place) == (before.tournament, 2)
    assert entries_in(after) == entries_in(before)
    assert not (await withdrawn.tournament(made.code)).HasField("own_entry")
    paired = await late.join_tournament(made.code, partner_code="c")
    assert (paired.place, paired.players[0].account_id) == (3, id_of(alone))
    still_off = (await once_back(maker, called_off.code)).tournament
    assert (still_off.state, still_off.cancel_reason) == (api.TOURNAMENT_STATE_CANCELLED, "No hall")
    (downloaded,) = (await first.download_data())["tournaments"]
    assert downloaded["tournament"]["id"] == made.id


async def test_a_disqualification_comes_back_with_it(club, guests, admin):
    cheat, honest = players = await guests(club, 2)
    code = (await admin.tournaments.schedule("Cup", **SOON)).code
    await join_all(players, code)
    await admin.tournaments.disqualify(code, id_of(cheat))
    await wipe_redis(club)
    view = await once_back(honest, code)
    assert (view.own_entry.place, [e.disqualified for e in view.standings]) == (1, [False, True])
    with refused("DISQUALIFIED"):
        await cheat.join_tournament(code)


@pytest.mark.parametrize("has_saved_the_next", [True, False])
async def test_a_running_one_is_cancelled_and_its_series_goes_on(
    club, guests, admin, has_saved_the_next
):
    players, name = await guests(club, 2), unique_name("Daily")
    running = await admin.tournaments.schedule(name, length=600, every=86_400)

    async def both():
        return len(found := await series_named(admin, name)) == 2 and found

    _, following = await eventually(both)
    await join_all(players, running.code)
    await players[0].join_tournament(following.code)
    for each in club.matchmakers:
        each.pause()
    await wipe_redis(club)
    if not has_saved_the_next:
        run_sql(club, "DELETE FROM scheduled_tournaments WHERE id = :id", id=following.id)
    for each in club.matchmakers:
        each.resume()

    async def recorded():
        return [each async for each in players[1].tournaments("finished", own=True)]

    (lost,) = await eventually(recorded)
    assert (lost.id, lost.state) == (running.id, api.TOURNAMENT_STATE_CANCELLED)
    assert (lost.cancel_reason, lost.entry_count) == (LOST_REASON, 2)
    with refused("TOURNAMENT_CLOSED"):
        await players[0].join_tournament(running.code)
    (upcoming,) = await series_named(admin, name)
    assert upcoming.options == following.options
    assert (upcoming.repeat_seconds, upcoming.entry_count) == (86_400, has_saved_the_next)


async def test_sql_gets_again_what_it_has_lost_or_never_had(club, guests, admin):
    stays, leaves = await guests(club, 2)
    made = await admin.tournaments.schedule("Cup", **SOON)
    await join_all([stays, leaves], made.code)
    assert len(run_sql(club, ENTERED, id=made.id)) == 2
    await leaves.delete_account()
    assert run_sql(club, ENTERED, id=made.id) == [(id_of(stays),)]

    await on_key(club.redis, "HDEL", "bura:{pairing}:tournament-versions", made.id)  # As migrated.
    run_sql(club, "DELETE FROM scheduled_tournaments", "DELETE FROM scheduled_entries")
    assert await eventually(lambda: run_sql(club, ENTERED, id=made.id)) == [(id_of(stays),)]

    await admin.tournaments.cancel(made.id)
    stored = "SELECT stored_ms FROM tournaments WHERE id = :id"
    await eventually(lambda: run_sql(club, stored, id=made.id))
    lost_rows = [
        f"DELETE FROM tournament_{each} WHERE tournament_id = :id" for each in ("entries", "lists")
    ]
    run_sql(club, "DELETE FROM tournaments WHERE id = :id", *lost_rows, id=made.id)

    async def has_left_redis():
        return not await on_key(club.redis, "HEXISTS", "bura:{pairing}:tournament-plans", made.id)

    await eventually(has_left_redis)
    assert (await stays.tournament(made.code)).own_entry.place == 1
    assert run_sql(club, ENTERED, id=made.id) == []
