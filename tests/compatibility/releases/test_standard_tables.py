"""In mid-rollout, a standard table plays on either release, whichever opened it."""

import asyncio
import json

import pytest

from bura.v1 import game_pb2 as game
from bura_rules.replay import replay
from tests.support.playing import play_out, played
from tests.support.waiting import eventually

REWRITE = """
import json, sys
from bura_matchmaker.pairing.terms import Terms
from bura_table import events
terms, bodies = json.load(sys.stdin)
bodies = [events.encode(*events.decode(bytes.fromhex(body))).hex() for body in bodies]
json.dump([Terms.decode(terms).encode(), bodies], sys.stdout)
"""


@pytest.mark.parametrize("opened_by", ["new", "old"])
async def test_one_release_opens_it_and_the_other_finishes_it(opened_by, rollout, redis, released):
    first, second = (rollout.new, rollout.old)[:: 1 if opened_by == "new" else -1]
    await rollout.start(first.table, first.matchmaker)
    clients = [await rollout.player(first.matchmaker, first.table) for _ in range(2)]
    tables = await asyncio.gather(*(client.find_match("five-card") for client in clients))
    await asyncio.gather(*(play_out(t, until=lambda view: view.hand_number == 2) for t in tables))

    node, table_id = redis.nodes[0], tables[0].id
    terms = json.loads(await node.do("HGET", "bura:{pairing}:bookings", table_id))["terms"]
    [log] = await redis.keys(f"*:{table_id}:log")
    stored = [terms, [entry[16:].hex() for entry in await node.do("LRANGE", log, 0, -1)]]
    assert json.loads(await released.output_of("-c", REWRITE, stdin=json.dumps(stored))) == stored

    first.table.kill()
    first.matchmaker.kill()
    await rollout.start(second.table, second.matchmaker)
    clients = [await rollout.player(second.matchmaker, second.table, each) for each in clients]
    tables = [await client.join(table_id) for client in clients]
    await asyncio.gather(*map(play_out, tables))
    assert replay(await clients[0].get_record(table_id)).match.winner is not None
    await eventually(lambda: played(clients[0]))


async def test_tickets_from_both_releases_meet(rollout):
    old, new = rollout.old, rollout.new
    await rollout.start(old.table, old.matchmaker, new.table, new.matchmaker)
    clients = [await rollout.player(each.matchmaker, each.table) for each in (old, new)]
    tables = await asyncio.gather(*(c.find_match(sukhoi=True, rated=True) for c in clients))
    assert tables[0].id == tables[1].id
    await asyncio.gather(*map(play_out, tables))
    assert tables[0].view.match_result == tables[1].view.match_result
    assert tables[0].view.match_result.end == game.MATCH_END_SCORE
