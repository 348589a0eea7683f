"""A ban, or an operator, takes a player out of the places: during a tournament or afterwards."""

import asyncio
import re

import pytest

from bura.v1 import tournament_pb2 as api
from bura_serving.auth.tokens import Role
from tests.support.accounts import token_for
from tests.support.playing import refused
from tests.support.processes import bura
from tests.support.tournaments import join_all, later, sit_down, view_when
from tests.support.waiting import eventually
from tests.support.watching import id_of

pytestmark = pytest.mark.extended


def places(view):
    return [(e.place, e.players[0].account_id, e.score, e.disqualified) for e in view.standings]


async def win_two_of_three(winner, other, code):
    """The winner then pauses, so that no fourth begins."""
    await join_all([winner, other], code)
    tables = [None]
    for loser in (1, 1, 0):
        tables = await sit_down([winner, other], code, after=tables[0])
        if loser == 0:
            await winner.pause_entry(code)
        await tables[loser].resign()
    await view_when(other, code, lambda view: view.tournament.match_count == 3)


@pytest.mark.redis_layout
async def test_during_one_the_player_goes_last_until_it_is_taken_back(club, guests, admin, online):
    cheat, honest, stranger = await guests(club, 3)
    await online([honest])
    code = (await admin.tournaments.schedule("Cup", length=3600)).code
    await win_two_of_three(cheat, honest, code)
    earned = [(1, id_of(cheat), 4, False), (2, id_of(honest), 2, False)]
    moved = [(1, id_of(honest), 2, False), (2, id_of(cheat), 4, True)]
    assert places(await honest.tournament(code)) == earned

    with refused("ACCOUNT_NOT_FOUND"):
        await admin.tournaments.disqualify(code, id_of(stranger))
    done = await admin.tournaments.disqualify(code, id_of(cheat))
    assert (done.entry.place, done.entry.pauses) == (2, [api.PAUSE_CAUSE_REMOVED])
    assert places(await honest.tournament(code)) == moved
    await cheat.pause_entry(code)
    with refused("DISQUALIFIED"):
        await cheat.join_tournament(code)
    done = await admin.tournaments.disqualify(code, id_of(cheat), False)
    assert (done.entry.place, done.entry.pauses) == (1, [api.PAUSE_CAUSE_ASKED])

    await admin.set_ban(id_of(cheat))
    await view_when(honest, code, lambda view: places(view) == moved)
    assert (await admin.tournaments.disqualify(code, id_of(cheat), False)).entry.disqualified
    await admin.set_ban(id_of(cheat), False)
    await view_when(honest, code, lambda view: places(view) == earned)


async def test_withdrawing_before_the_start_does_not_undo_it(club, guests, admin):
    (cheat,) = await guests(club, 1)
    code = (await admin.tournaments.schedule("Cup", length=60, starts_at=later(3600))).code
    await cheat.join_tournament(code)
    await admin.tournaments.disqualify(code, id_of(cheat))
    await cheat.pause_entry(code)
    with refused("DISQUALIFIED"):
        await cheat.join_tournament(code)


@pytest.mark.database
async def test_afterwards_the_places_and_the_winner_follow(deploy, guests, operator, online):
    site = await deploy()
    admin, players = await operator(site), await guests(site, 4)
    await online(players)
    code = (await admin.tournaments.schedule("Cup", length=10, public=True)).code
    await join_all(players, code)
    tables = await sit_down(players, code)
    for each in players:
        await each.pause_entry(code)
    for table in {each.id: each for each in tables}.values():
        await table.resign()
    view = await view_when(players[0], code, lambda view: view.tournament.match_count == 2)
    first, second, third, last = (each.players[0].account_id for each in view.standings)
    reader = next(each for each in players if id_of(each) == second)

    async def check(placed, disqualified, winners):
        expected = [(each, each in disqualified) for each in placed + disqualified]
        view = await view_when(reader, code, lambda v: [e[1::2] for e in places(v)] == expected)
        assert [each.place for each in view.standings] == [1, 2, 3, 4]
        assert [each.account_id for each in view.tournament.winners] == winners
        assert view.own_entry in view.standings
        assert await listed() == [view.tournament]
        page = await reader.tournament(code, skip=1, page_size=2)
        assert list(page.standings) == view.standings[1:3]

    async def listed():
        return [each async for each in reader.tournaments("finished")]

    await admin.set_ban(first)
    await view_when(reader, code, lambda view: view.standings[3].disqualified)
    await eventually(listed)
    await check([second, third, last], [first], [second])
    await admin.set_ban(first, False)
    await check([first, second, third, last], [], [first])

    flags = "--server", site.matchmakers[0].address, "--token", token_for(Role.OPERATOR)
    command = "admin", "disqualify", code, first, *flags
    done = await asyncio.to_thread(bura, *command, players_server=site.players[0].address)
    assert re.fullmatch(rf"Disqualified: .*\({first}\).\n.* Won by .*\({second}\).\n", done.stdout)
    await check([second, third, last], [first], [second])
    await admin.tournaments.disqualify(code, second)
    await check([third, last], [first, second], [])
    for each in (first, second):
        await admin.tournaments.disqualify(code, each, False)
    await check([first, second, third, last], [], [first])
    actions = [each.action async for each in admin.audit_log()]
    assert actions[:4] == ["reinstate", "reinstate", "disqualify", "disqualify"]

    await admin.set_ban(first)
    await admin.erase(first)
    await check([second, third, last], [first], [second])
