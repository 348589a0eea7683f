"""Pairing, scoring, pausing, and those who do not come."""

import asyncio
import json

import pytest

from bura.internal.v1 import access_pb2, results_pb2
from bura.internal.v1.access_pb2_grpc import AccessServiceStub
from bura.internal.v1.results_pb2_grpc import ResultsServiceStub
from bura.v1 import lobby_pb2
from bura.v1 import tournament_pb2 as api
from bura.v1.lobby_pb2_grpc import LobbyServiceStub
from bura_serving.auth.tokens import Role
from bura_serving.calls.text import ERASED_NAME
from tests.support.accounts import token_for
from tests.support.lobby import cut_off_results
from tests.support.playing import bearer, refused, seat_together
from tests.support.practising import MALYUTKA
from tests.support.tournaments import (
    entry_when,
    join_all,
    later,
    next_table_id,
    sit_down,
    view_when,
)
from tests.support.waiting import eventually
from tests.support.watching import id_of

pytestmark = pytest.mark.extended

LONG = {"length": 3600}


def points(entry):
    return [each.points for each in entry.matches]


async def test_streaks_score_double_and_a_result_counts_once(club, guests, admin, online, stub):
    nino, gio = players = await guests(club, 2)
    await online(players)
    code = (await admin.tournaments.schedule("Cup", **LONG)).code
    await join_all(players, code)
    tables = [None]
    for loser in (0, 1, 1, 1, 1, 0):
        tables = await sit_down(players, code, after=tables[0])
        await tables[loser].resign()
    await sit_down(players, code, after=tables[0])

    match = await eventually(lambda: anext(nino.history(), None))
    for process in club.matchmakers:
        await stub(ResultsServiceStub, process).RecordResult(
            results_pb2.RecordResultRequest(match=match),
            metadata=bearer(token_for(Role.SERVICE)),
        )
    view = await nino.tournament(code)
    first, second = view.standings
    assert first == view.own_entry
    assert (points(first), first.score, first.streak) == ([0, 2, 2, 4, 4, 0], 12, 0)
    assert (points(second), second.score, second.streak) == ([2, 0, 0, 0, 0, 2], 4, 1)
    assert (first.performance, second.performance) == (1666, 1333)
    assert (view.tournament.match_count, view.tournament.table_count) == (6, 1)
    assert len(await gio.live_tables()) == 1


async def test_four_change_opponents_and_performance_breaks_a_tie(club, registered, admin, online):
    players = await registered(4)
    await online(players)
    code = (await admin.tournaments.schedule("Cup", rated=True, **LONG)).code
    await join_all(players, code)
    tables = await sit_down(players, code)
    ids = [table.id for table in tables]
    early = [index for index in range(4) if ids[index] == ids[0]]
    late = [index for index in range(4) if index not in early]
    await tables[early[0]].resign()
    await entry_when(players[early[1]], code, lambda e: e.score == 2)
    await tables[late[0]].resign()

    again = [(await sit_down_at(c, code, t)) for c, t in zip(players, tables, strict=True)]
    assert again[early[0]].id == again[late[0]].id != again[early[1]].id == again[late[1]].id
    assert all(each.rating > 1500 for each in again[late[1]].info.players)
    for client in players:
        await client.pause_entry(code)
    for index in (early[0], late[1]):
        await again[index].resign()
    view = await view_when(players[0], code, lambda view: view.tournament.match_count == 4)
    order = [early[1], late[1], late[0], early[0]]
    assert [e.players[0].account_id for e in view.standings] == [id_of(players[i]) for i in order]
    assert [each.score for each in view.standings] == [4, 2, 2, 0]
    assert view.standings[1].performance > view.standings[2].performance
    assert {each.state for each in view.standings} == {api.ENTRY_STATE_PAUSED}


async def sit_down_at(client, code, after):
    return await client.join(await next_table_id(client, code, after))


async def test_a_table_knows_its_tournament_and_help_is_closed(club, guests, admin, online, stub):
    *players, spectator = await guests(club, 3)
    streams = await online(players)
    terms = {"target": 3, "house": {"molodka": True}}
    made = await admin.tournaments.schedule("თასი", "five-card", **terms, **LONG)
    await join_all(players, made.code)
    table, _ = await sit_down(players, made.code)
    assert (table.info.tournament.id, table.info.tournament.name) == (made.id, "თასი")
    assert (table.info.rules.target, table.info.rules.molodka, table.info.rated) == (3, True, False)
    state = await streams[0].until(lambda state: state.tables and state)
    assert state.tables[0].table.tournament.id == state.tournaments[0].tournament.id == made.id
    assert state.tournaments[0].entry.table_id == table.id

    request = lobby_pb2.WatchAccountRequest(tournament={"tournament": made.code})
    stream = stub(LobbyServiceStub, club.matchmakers[0]).WatchAccount(
        request, metadata=bearer(spectator)
    )
    view = await anext(each.tournament async for each in stream if each.HasField("tournament"))
    stream.cancel()
    assert (await spectator.watch(view.tables[0].table.id)).info == table.info
    assert table.id not in [each.table.id async for each in spectator.public_tables()]
    assert made.code not in str(table.info)

    rated = await stub(AccessServiceStub, club.matchmakers[0]).ListRatedTables(
        access_pb2.ListRatedTablesRequest(), metadata=bearer(token_for(Role.SERVICE))
    )
    assert any(id_of(players[0]) in each.account_ids for each in rated.tables)
    with refused("RATED_MATCH"):
        await players[0].play_from(MALYUTKA)
    await admin.tournaments.cancel(made.id)
    await streams[0].until(lambda state: not state.tournaments)
    await table.resign()
    await streams[0].until(lambda state: not state.tables)
    assert (await spectator.tournament(made.code)).tournament.match_count == 0
    assert (await spectator.get_record(table.id))["tournament_id"] == made.id
    with refused("NO_REMATCH"):
        await players[0].rematch(table.id)


@pytest.mark.redis_layout
async def test_who_does_not_sit_down_loses_and_is_paused(club, guests, admin, online):
    came, stayed_away = players = await guests(club, 2)
    await online(players)
    code = (await admin.tournaments.schedule("Cup", **LONG)).code
    await join_all(players, code)
    table = await came.join(await next_table_id(came, code))
    absent = await entry_when(stayed_away, code, lambda entry: entry.losses)
    assert (absent.state, absent.pauses) == (api.ENTRY_STATE_PAUSED, [api.PAUSE_CAUSE_NO_SHOW])
    winner = (await came.tournament(code)).own_entry
    assert (winner.state, winner.score) == (api.ENTRY_STATE_WAITING, 2)
    assert winner.matches[0].walkover

    await stayed_away.join_tournament(code)
    table = await came.join(await next_table_id(came, code, table))
    await table.resign()
    left = await entry_when(came, code, lambda entry: entry.losses)
    assert left.pauses == [api.PAUSE_CAUSE_NO_SHOW]

    await came.join_tournament(code)
    table, _ = await sit_down(players, code, table)
    await admin.end_table(table.id)
    await sit_down(players, code, table)
    assert (await came.tournament(code)).tournament.match_count == 2


async def test_nobody_is_paired_who_has_gone_or_is_playing_elsewhere(
    club, guests, registered, admin, online
):
    (gone, here, latecomer), (busy, rival) = await guests(club, 3), await registered(2)
    await online([here, latecomer, busy])
    code = (await admin.tournaments.schedule("Cup", **LONG)).code
    (stream,) = await online([gone])
    await gone.join_tournament(code)
    await view_when(here, code, lambda view: view.standings[0].state == api.ENTRY_STATE_WAITING)
    await stream.close()
    await view_when(here, code, lambda view: view.standings[0].state == api.ENTRY_STATE_ABSENT)
    rated, _ = await seat_together([busy, rival], rated=True)
    await join_all([busy, here, latecomer], code)
    one, other = await sit_down([here, latecomer], code)
    assert one.id == other.id

    await online([gone])
    await rated.resign()
    one, other = await sit_down([gone, busy], code)
    assert one.id == other.id


async def test_a_clocked_match_holds_a_person_until_it_ends_though_its_result_lags(
    deploy, guests, operator, online
):
    site = await deploy(calls_per_second=5000)
    await cut_off_results(site)
    admin, (busy, rival, *others) = await operator(site), await guests(site, 5)
    await online([busy, *others])
    casual, _ = await seat_together([busy, rival])
    code = (await admin.tournaments.schedule("Cup", **LONG)).code
    await join_all([busy, *others[:2]], code)
    one, other = await sit_down(others[:2], code)
    assert one.id == other.id

    await casual.resign()
    await others[2].join_tournament(code)
    one, other = await sit_down([busy, others[2]], code)
    assert one.id == other.id


@pytest.mark.redis_layout
async def test_a_clock_stepped_back_before_the_start_loses_no_result(club, guests, admin, online):
    nino, gio = players = await guests(club, 2)
    await online(players)
    made = await admin.tournaments.schedule("Cup", **LONG)
    await join_all(players, code := made.code)
    tables = await sit_down(players, code)
    await tables[1].resign()
    tables = await sit_down(players, code, after=tables[0])

    # To its scripts, a start that is now ahead is a clock that has stepped back.
    for node in await club.redis.primaries():
        for key in await node.do("KEYS", "*:tournament-plans"):
            plan = json.loads(await node.do("HGET", key, made.id))
            ahead = {name: plan[name] + 600_000 for name in ("starts", "ends", "finish_by")}
            await node.do("HSET", key, made.id, json.dumps(plan | ahead))
    paused = await nino.pause_entry(code)
    assert (paused.score, paused.pauses) == (2, [api.PAUSE_CAUSE_ASKED])
    await tables[1].resign()
    view = await view_when(gio, code, lambda view: view.tournament.match_count == 2)
    assert view.now.seconds < view.tournament.options.starts_at.seconds
    assert view.tournament.state == api.TOURNAMENT_STATE_RUNNING
    assert [points(each) for each in view.standings] == [[2, 2], [0, 0]]


async def test_a_partner_changes_until_the_pair_has_a_match(club, guests, admin, online):
    a, b, c, d, e = players = await guests(club, 5)
    await online(players)
    code = (await admin.tournaments.schedule("Pairs", "two-vs-two", **LONG)).code

    async def enter(client, partner_code):
        entry = await client.join_tournament(code, partner_code=partner_code)
        return [each.account_id for each in entry.players]

    for client, partner_code in ((a, "old"), (b, "old"), (c, "new")):
        await enter(client, partner_code)
    assert await enter(a, "new") == [id_of(c), id_of(a)]
    left = (await b.tournament(code)).own_entry
    assert (left.state, len(left.players)) == (api.ENTRY_STATE_AWAITING_PARTNER, 1)
    with refused("PARTNER_CODE_IN_USE"):
        await enter(b, "new")
    assert await enter(d, "old") == [id_of(b), id_of(d)]

    await enter(e, "spare")
    tables = await sit_down(players[:4], code)
    with refused("PARTNER_FIXED") as caught:
        await enter(a, "spare")
    assert "in play" in str(caught.value)
    await a.pause_entry(code)
    await tables[0].resign()
    await entry_when(a, code, lambda entry: entry.losses)
    with refused("PARTNER_FIXED") as caught:
        await enter(a, "spare")
    assert "counted" in str(caught.value)
    assert await enter(a, "new") == [id_of(c), id_of(a)]


async def test_those_who_enter_at_once_get_one_entry_and_one_partner(club, guests, admin):
    players = await guests(club, 6)
    terms = {"starts_at": later(3600), **LONG}
    code = (await admin.tournaments.schedule("Pairs", "two-vs-two", **terms)).code
    joins = [each.join_tournament(code, partner_code="ours") for each in players * 2]
    answers = await asyncio.gather(*joins, return_exceptions=True)
    refusals = [each.reason for each in answers if isinstance(each, Exception)]
    assert refusals == ["PARTNER_CODE_IN_USE"] * 8
    (pair,) = (await players[0].tournament(code)).standings
    assert len({each.account_id for each in pair.players}) == 2


async def test_partners_enter_together_and_sit_opposite(club, guests, admin, online):
    *players, stranger = await guests(club, 5)
    await online(players)
    code = (await admin.tournaments.schedule("Pairs", "two-vs-two", **LONG)).code
    with refused("INVALID_TERMS"):
        await stranger.join_tournament(code)
    for client, partner_code in zip(players, ("ა", "typo", "b", None), strict=True):
        if partner_code:
            entry = await client.join_tournament(code, partner_code=partner_code)
            assert (entry.state, entry.place) == (api.ENTRY_STATE_AWAITING_PARTNER, 0)
    assert (await stranger.tournament(code)).tournament.entry_count == 0
    await players[1].join_tournament(code, partner_code=" ა")
    await players[3].join_tournament(code, partner_code="B")
    with refused("PARTNER_CODE_IN_USE"):
        await stranger.join_tournament(code, partner_code="b")

    tables = await sit_down(players, code)
    sides = [table.seat % 2 for table in tables]
    assert sides[0] == sides[1] != sides[2] == sides[3]
    await players[3].pause_entry(code)
    await tables[0].resign()
    entry = await entry_when(players[2], code, lambda entry: entry.score)
    assert (entry.state, entry.pauses) == (api.ENTRY_STATE_PAUSED, [0, api.PAUSE_CAUSE_ASKED])
    await players[3].join_tournament(code)
    assert len({table.id for table in await sit_down(players, code, tables[0])}) == 1


async def test_a_banned_or_erased_player_loses_and_leaves(club, registered, admin, online):
    rude, other = players = await registered(2)
    await online([other])
    own = await rude.create_tournament("Theirs", starts_at=later(3600), **LONG)
    code = (await admin.tournaments.schedule("Cup", **LONG)).code
    await join_all(players, code)
    await sit_down(players, code)
    await admin.set_ban(id_of(rude))
    view = await view_when(other, code, lambda view: view.own_entry.score == 2)
    assert view.standings[1].pauses == [api.PAUSE_CAUSE_REMOVED]
    assert (await other.tournament(own.code)).tournament.state == api.TOURNAMENT_STATE_CANCELLED
    await admin.erase(id_of(rude))
    await view_when(other, code, lambda view: view.standings[1].players[0].name == ERASED_NAME)
    await view_when(other, own.code, lambda view: view.tournament.maker.name == ERASED_NAME)


async def test_ones_own_entry_and_the_standings_are_of_one_moment(club, guests, admin, online):
    (player,) = await guests(club, 1)
    await online([player])
    code = (await admin.tournaments.schedule("Cup", **LONG)).code
    await player.join_tournament(code)
    await entry_when(player, code, lambda entry: entry.state == api.ENTRY_STATE_WAITING)
    states = set()
    for change in (player.pause_entry, player.join_tournament) * 20:
        reads = [player.tournament(code) for _ in range(6)]
        *views, _ = await asyncio.gather(*reads, change(code))
        assert [list(view.standings) for view in views] == [[view.own_entry] for view in views]
        states |= {view.own_entry.state for view in views}
    assert states == {api.ENTRY_STATE_WAITING, api.ENTRY_STATE_PAUSED}


@pytest.mark.redis_layout
async def test_maintenance_holds_pairing(club, registered, admin, online, exits):
    players = await registered(2)
    await online(players)
    await admin.set_maintenance(True, "Back soon")
    exits.push_async_callback(admin.set_maintenance, False)
    with refused("MAINTENANCE"):
        await players[0].create_tournament("Cup", **LONG)
    code = (await admin.tournaments.schedule("Cup", starts_at=later(1), **LONG)).code
    await join_all(players, code)
    view = await view_when(
        players[0],
        code,
        lambda view: view.now.seconds > view.tournament.options.starts_at.seconds + 1,
    )
    assert (view.maintenance, view.tournament.table_count) == (True, 0)
    await admin.set_maintenance(False)
    await sit_down(players, code)
