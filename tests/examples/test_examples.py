"""The guide's examples, against a real server."""

import asyncio
import json
import os
import re
import subprocess
import sys
from contextlib import aclosing

import pytest

import bura_client
from bura.v1.game_pb2 import MATCH_END_ABANDONED, MATCH_END_SCORE
from bura.v1.invitation_pb2 import DECLINE_REASON_CLOCK, DECLINE_REASON_LATER
from bura_cli.hosting.children import free_port
from bura_rules.replay import replay
from tests.support.accounts import PASSWORD, unique_name
from tests.support.playing import play_out, refused, view_where
from tests.support.processes import BURA, ROOT, Process
from tests.support.waiting import eventually

pytestmark = pytest.mark.node

EXAMPLES = ROOT / "examples"
NPM_RUN = ["npm", "--prefix", EXAMPLES / "typescript", "--silent", "run"]


@pytest.fixture(scope="module")
async def up(tmp_path_factory):
    folder, port, http_port = tmp_path_factory.mktemp("examples"), free_port(), free_port()
    command = [BURA, "up", "--port", port, "--http-port", http_port, "--data", folder / "data"]
    # Without `settled_days`, a new account's tournament would not be listed for a bot to find.
    process = Process(command, folder / "log", port, settled_days=0)
    process.url = f"http://127.0.0.1:{http_port}"
    yield await process.start()
    process.kill()


def output_of(*command):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=150)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def assert_played_out(record_json):
    match = replay(json.loads(record_json)).match
    assert max(match.score) >= 7


def test_the_python_bot_plays_a_match_in_30_lines(up):
    output = output_of(sys.executable, EXAMPLES / "bot.py", up.address)
    *score, hands = map(int, re.fullmatch(r"\[(\d+), (\d+)\] (\d+) hands\n", output).groups())
    assert max(score) >= 7
    assert hands >= 2
    assert len((EXAMPLES / "bot.py").read_text().splitlines()) <= 30


def test_curl_plays_a_match(up):
    assert_played_out(output_of(EXAMPLES / "curl.sh", up.url))


def test_grpcurl_moves_and_resigns(up):
    record = json.loads(output_of(EXAMPLES / "grpcurl.sh", up.address))
    assert any(move.startswith("0 ") for hand in record["hands"] for move in hand["moves"])
    assert replay(record).match.winner == 1


def test_googles_grpc_web_client_plays_a_match(up):
    assert_played_out(output_of(*NPM_RUN, "grpc-web", up.url))


@pytest.mark.parametrize("example", ["play.ts", "play.ts grpc-web", "raw_play.py", "websocket.mjs"])
async def test_a_match_goes_on_through_a_restart(up, tmp_path, example):
    command = {
        "play.ts": [*NPM_RUN, "start", up.url],
        "play.ts grpc-web": [*NPM_RUN, "start", up.url, "grpc-web"],
        "raw_play.py": [sys.executable, EXAMPLES / example, up.address],
        "websocket.mjs": ["node", "--experimental-websocket", EXAMPLES / example, up.url],
    }[example]
    player = await Process(command, tmp_path / "log").start(ready="Hand 1")
    up.kill()
    assert player.is_running
    await up.start()
    await eventually(lambda: not player.is_running, 120)
    assert player.popen.returncode == 0, player.output
    assert_played_out(player.output.splitlines()[-1])


def test_the_guides_own_commands_answer_as_it_says(up):
    guide = (ROOT / "docs" / "building/writing-a-client.md").read_text()
    sessions = re.findall(r"```console\n(.*?)```", guide, re.S)
    assert sessions
    for session in sessions:
        for command, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:[^$].*\n)*)", session, re.M):
            command = command.replace("http://localhost:8080", up.url)
            assert output_of("bash", "-c", command.replace("localhost:50051", up.address)) == shown


def test_the_guide_quotes_the_examples_as_they_are():
    guide = (ROOT / "docs" / "building/writing-a-client.md").read_text()
    quoted = re.findall(r"```(python|ts|bash)\n(.*?)```", guide, re.S)
    files = {"python": "bot.py", "ts": "typescript/play.ts", "bash": "curl.sh"}
    assert {language for language, _ in quoted} == set(files)
    for language, code in quoted:
        assert code in (EXAMPLES / files[language]).read_text()


async def test_the_online_bot_plays_several_tables_through_a_restart(up, tmp_path):
    command = ["env", "BURA_PASSWORD=a bot's own", sys.executable, EXAMPLES / "online_bot.py"]
    bot = await Process([*command, "Thrifty", up.address], tmp_path / "log").start(
        ready="is online"
    )
    try:
        async with bura_client.connect(up.address) as client:
            await client.sign_in_as_guest()

            async def listed():
                return [each.account.name async for each in client.bots()]

            assert await eventually(listed) == ["Thrifty"]
            tables = [
                await (await client.challenge(name="thrifty", target=3)).table() for _ in range(8)
            ]
            with refused("INVITATION_CLOSED"):
                await (ninth := await client.challenge(name="thrifty")).table()
            assert ninth.info.cancellation.decline_reason == DECLINE_REASON_LATER
            up.kill()
            await up.start()
            await asyncio.gather(*map(play_out, tables))
            rematch = await (await client.rematch(tables[0].id)).table()
            await play_out(rematch)
            assert {each.view.match_result.end for each in (*tables, rematch)} == {MATCH_END_SCORE}
    finally:
        bot.kill()


async def test_the_online_bot_claims_eight_abandoned_challenges_and_goes_on(exits, tmp_path):
    port = free_port()
    command = [BURA, "up", "--port", port, "--data", tmp_path / "data"]
    exits.callback((up := Process(command, tmp_path / "up", port, claim_after=1)).kill)
    await up.start()
    command = [sys.executable, EXAMPLES / "online_bot.py", "Thrifty", up.address]
    exits.callback((bot := Process(command, tmp_path / "log", password=PASSWORD)).kill)
    await bot.start(ready="is online")
    client = await exits.enter_async_context(bura_client.connect(up.address))
    await client.sign_in_as_guest()
    with refused("INVITATION_CLOSED"):
        await (slow := await client.challenge(name="Thrifty", clock=(600, 1800))).table()
    assert slow.info.cancellation.decline_reason == DECLINE_REASON_CLOCK
    tables = [await (await client.challenge(name="Thrifty")).table() for _ in range(8)]
    for table in tables:
        await view_where(table, lambda view: view.legal_moves)
        await table.close()

    async def has_no_tables():
        return not await client.live_tables()

    await eventually(has_no_tables)
    for table in tables:
        result = (await client.join(table.id)).view.match_result
        assert (result.end, result.winning_side) == (MATCH_END_ABANDONED, 1)
    await play_out(ninth := await (await client.challenge(name="Thrifty", target=1)).table())
    assert ninth.view.match_result.end == MATCH_END_SCORE


async def test_the_online_bot_enters_a_tournament_and_plays(up):
    async with bura_client.connect(up.address) as client:
        await client.register(unique_name(), PASSWORD)
        terms = {"length": 600, "target": 1, "admission": "both", "public": True}
        code = (await client.create_tournament("Open", **terms)).code
        assert code in [each.code async for each in client.tournaments()]
        command = sys.executable, EXAMPLES / "online_bot.py", unique_name("Bot"), up.address
        bot = await asyncio.create_subprocess_exec(
            *command, env=os.environ | {"BURA_PASSWORD": PASSWORD}
        )
        try:
            async with aclosing(client.tournament_tables(code)) as tables:
                for _ in range(2):
                    await play_out(table := await anext(tables))
                    assert table.view.match_result.end == MATCH_END_SCORE
        finally:
            bot.kill()
            await bot.wait()
