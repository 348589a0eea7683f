"""A program on the last release's Python client, against these services behind one address."""

import asyncio
import json

import pytest

import bura_client
from bura_cli.hosting.children import free_port
from bura_rules.house import HOUSE_RULES
from bura_rules.replay import replay
from tests.support.lobby import Lobby, rules
from tests.support.playing import play_out
from tests.support.processes import BURA, Process
from tests.support.source_trees import last_release

pytestmark = pytest.mark.extended

PLAY = """
import asyncio, json, random, sys
import bura_client

server, *codes = sys.argv[1:]

async def play(code):
    rng = random.Random(1)
    async with bura_client.connect(server) as client:
        await client.sign_in_as_guest()
        table = await (await client.join_invitation(code)).table()
        async for view in table:
            if view.legal_moves:
                try:
                    await table.play(rng.choice(view.legal_moves))
                except bura_client.StaleMove:
                    pass
        return await client.get_record(table.id)

async def main():
    print(json.dumps(await asyncio.gather(*map(play, codes))))

asyncio.run(main())
"""
TABLES = [
    rules("three-card", target=21, deck=36, three_aces=True, molodka=True, crawford=True),
    rules(target=4, throws="THROWS_CLOSED", draw="DRAW_ORDER_TAKER_LAST", no_raises=True),
    rules("two-vs-two", target=3, malyutka="MALYUTKA_RULE_LEAD_ONLY", next_lead="NEXT_LEAD_WINNER"),
]


async def test_it_plays_whole_matches_under_every_house_rule(exits, tmp_path):
    port = free_port()
    server = Process([BURA, "up", "--port", port, "--data", tmp_path], tmp_path / "log", port)
    exits.push_async_callback((await server.start()).stop)
    host = await exits.enter_async_context(bura_client.connect(server.address))
    await host.sign_in_as_guest()
    lobby = Lobby(exits, server, host)
    codes = [(await lobby.invite(asked)).code for asked in TABLES]

    async def host_plays(code):
        await play_out(await (await host.join_invitation(code)).table())

    seats = [*codes, codes[-1], codes[-1]]  # Two-vs-two takes three.
    output, *_ = await asyncio.gather(
        last_release().output_of("-c", PLAY, server.address, *seats),
        *map(host_plays, codes),
    )
    records = json.loads(output)
    assert {name for record in records for name in record["house"]} == set(HOUSE_RULES)
    for record in records:
        assert max(replay(record).match.score) >= record["target"]
