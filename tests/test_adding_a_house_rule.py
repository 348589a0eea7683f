"""A copy of the project with one more house rule, added by docs/developing/changing.md."""

import json
import shlex
import shutil

import pytest

from tests.support.deployment import deployed
from tests.support.processes import ROOT
from tests.support.source_trees import SourceTree

pytestmark = pytest.mark.extended

DESCRIPTION = "One seat leads every hand."
STORED = b'"house":{"same_leader":true}'
EDITS = {
    # The definition.
    "libs/rules/bura_rules/house.py": (
        "\n    def as_json(",
        f'    same_leader: Annotated[bool, _About("{DESCRIPTION}", ("five-card",))] = False\n'
        "\n    def as_json(",
    ),
    # The line of play that it changes.
    "libs/rules/bura_rules/match.py": (
        "return following % self",
        "return self.hand.deal.leader if self.rules.house.same_leader else following % self",
    ),
    # Its typed field.
    "proto/bura/v1/game.proto": (
        "message Rules {\n",
        "message Rules {\n  bool same_leader = 99;\n",
    ),
}
PLAY = """
import asyncio, json, sys
import bura_client
from bura.v1 import matchmaker_pb2, matchmaker_pb2_grpc
import grpc

async def main(matchmaker, tables, players):
    stub = matchmaker_pb2_grpc.MatchmakerServiceStub(grpc.aio.insecure_channel(matchmaker))
    listed = (await stub.ListHouseRules(matchmaker_pb2.ListHouseRulesRequest())).house_rules
    others = {"table_server": tables, "players_server": players}
    async with bura_client.connect(matchmaker, **others) as client:
        await client.sign_in_as_guest()
        house = {"same_leader": True}
        try:
            refusal = await client.play_computer("three-card", house=house)
        except bura_client.BuraError as error:
            refusal = str(error)
        await client.play_computer("five-card", house=house, public=True)  # Left unfinished.
        table = await client.play_computer("five-card", house=house, raises=False)
        async for view in table:
            if view.legal_moves:
                await table.play(view.legal_moves[0])
        print(json.dumps({
            "listed": {rule.name: rule.description for rule in listed},
            "refusal": refusal,
            "record": await client.get_record(table.id),
        }))

asyncio.run(main(*sys.argv[1:]))
"""


@pytest.fixture(scope="module")
async def trial(tmp_path_factory):
    root = tmp_path_factory.mktemp("trial")
    for folder in [*SourceTree(ROOT).import_folders, ROOT / "proto", ROOT / "scripts"]:
        ignored = shutil.ignore_patterns("__pycache__")
        shutil.copytree(folder, root / folder.relative_to(ROOT), ignore=ignored)
    shutil.copy(ROOT / "pyproject.toml", root)
    for name, (before, after) in EDITS.items():
        text = (root / name).read_text()
        assert text.count(before) == 1, name
        (root / name).write_text(text.replace(before, after))
    tree = SourceTree(root)
    await tree.output_of("scripts/generate_api.py")
    return tree


async def test_the_servers_and_the_client_carry_it(trial, redis, tmp_path):
    async with deployed(tmp_path, redis, coaches=0, program=trial.bura) as servers:
        addresses = [
            each[0].address for each in (servers.matchmakers, servers.tables, servers.players)
        ]
        seen = json.loads(await trial.output_of("-c", PLAY, *addresses))
    assert seen["listed"]["same_leader"] == DESCRIPTION
    assert "three-card does not take same_leader=true" in seen["refusal"]
    record = seen["record"]
    assert record["house"] == {"same_leader": True}
    assert len(record["hands"]) > 1
    assert len({hand["leader"] for hand in record["hands"]}) == 1
    assert "same_leader" in await trial.output_of(
        "-m", "bura_cli", "replay", "-", stdin=json.dumps(record)
    )
    [log] = await redis.keys(f"*:{record['table_id']}:log")
    assert STORED in await redis.nodes[0].do("LINDEX", log, 0)


async def test_the_flag_carries_it(trial, redis, tmp_path):
    async with deployed(tmp_path, redis, coaches=0, program=trial.bura) as servers:
        where = {
            "server": servers.matchmakers[0].address,
            "table_server": servers.tables[0].address,
            "players_server": servers.players[0].address,
        }
        command = shlex.split(
            "-m bura_cli loadtest --tables 1 --duration 1 --variant five-card --house"
        )
        await trial.output_of(*command, "same_leader=true", **where)
        refused = await trial.run(*command, "same_leader=sometimes", **where)
    log, *_ = await redis.keys("*:log")
    assert STORED in await redis.nodes[0].do("LINDEX", log, 0)
    assert "same_leader is false or true" in refused.stderr
