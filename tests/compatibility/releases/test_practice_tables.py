"""The last release never deals, serves or counts a practice table as if it were a standard one."""

import json

from tests.support.playing import play_out, played, refused, view_where
from tests.support.practising import MALYUTKA, own_turns
from tests.support.waiting import eventually


async def test_an_old_matchmaker_refuses_to_start_one_and_never_counts_one(rollout, redis):
    old, new = rollout.old, rollout.new
    await rollout.start(old.matchmaker, new.matchmaker, new.table)
    client = await rollout.player(new.matchmaker, new.table)
    at_old = await rollout.player(old.matchmaker, new.table, client)
    table = await client.play_from(MALYUTKA | {"target": 7})
    with refused("NO_PRACTICE"):
        await at_old.play_from(MALYUTKA)
    with refused("NO_PRACTICE"):
        await at_old.take_back(table.id)
    assert not await at_old.live_tables()

    new.matchmaker.kill()
    await play_out(table)
    with refused("TABLES_UNAVAILABLE"):
        await rollout.lobby(old.matchmaker, client).open_rematch(table.id)
    assert await redis.keys("*:house-outbox")
    await rollout.start(new.matchmaker)

    async def is_in_history():
        return [match async for match in client.history()]

    await eventually(is_in_history)
    assert await played(client) == 0


async def test_an_old_replicas_table_is_forked_by_a_new_one_and_its_record_is_read(
    rollout, released
):
    old, new = rollout.old, rollout.new
    await rollout.start(old.table, new.matchmaker)
    at_old = await rollout.player(new.matchmaker, old.table)
    table = await at_old.play_computer("five-card", target=7)
    await own_turns(table, 1)

    await rollout.start(new.table)
    client = await rollout.player(new.matchmaker, new.table, at_old)
    fork = await client.take_back(table.id)
    await view_where(table, lambda view: view.HasField("match_result"))
    assert (await at_old.get_record(table.id))["stopped"]["reason"] == "cancelled"
    with refused("INTERNAL"):
        await at_old.join(fork.id)
    assert "stored in format 2" in old.table.output

    await play_out(fork)
    record = json.dumps(await client.get_record(fork.id))
    replayed = await released.output_of("-m", "bura_cli", "replay", "-", "--json", stdin=record)
    assert json.loads(replayed)["score"] == list(fork.view.score)
    assert "fair_deal" not in json.loads(replayed)
