"""The last release never opens a tournament's table, or takes its result without scoring it."""

import json

import pytest

from bura_client import BuraError
from tests.support.accounts import PASSWORD, unique_name
from tests.support.playing import play_out
from tests.support.tournaments import join_all, sit_down, view_when
from tests.support.waiting import eventually


async def test_a_tournament_on_standard_rules_waits_for_new_replicas(rollout, redis, released):
    old, new = rollout.old, rollout.new
    await rollout.start(old.matchmaker, old.table, new.matchmaker, new.table)
    players = [await rollout.player(new.matchmaker, new.table) for _ in range(2)]
    await players[0].register(unique_name(), PASSWORD)
    at_old = await rollout.player(old.matchmaker, old.table, players[0])
    code = (await players[0].create_tournament("Cup", length=3600, target=7, rated=True)).code
    with pytest.raises(BuraError) as unknown:
        await at_old.tournament(code)
    assert unknown.value.code.name == "UNIMPLEMENTED"
    await join_all(players, code)
    tables = await sit_down(players, code)
    await players[0].pause_entry(code)
    assert not await at_old.live_tables()

    new.matchmaker.kill()
    await tables[0].resign()
    await play_out(await at_old.play_computer(target=7), until=lambda view: view.hand_number)
    await eventually(lambda: redis.keys("*:house-outbox"))
    await rollout.start(new.matchmaker)
    view = await view_when(players[1], code, lambda view: view.tournament.match_count)
    assert (view.own_entry.score, view.tournament.match_count) == (2, 1)

    record = json.dumps(await players[0].get_record(tables[0].id))
    replayed = await released.output_of("-m", "bura_cli", "replay", "-", "--json", stdin=record)
    assert json.loads(replayed)["score"] == [0, 0]
    assert (await anext(at_old.history())).table.id == tables[0].id
