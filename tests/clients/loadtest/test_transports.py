"""bura loadtest through a real gateway."""

import asyncio
import json
import subprocess

import pytest

from bura_cli.hosting.children import free_port
from bura_client import BuraError
from bura_loadtest.gateway.channel import connect_to_gateway
from bura_rules.replay import replay
from tests.services.gateway.conftest import start_gateway  # noqa: F401
from tests.support.playing import play_out, view_where
from tests.support.processes import ROOT, bura
from tests.support.waiting import eventually

pytestmark = pytest.mark.extended

BOTH = pytest.mark.parametrize("transport", ["websocket", "connect"])


@pytest.fixture
def start(start_gateway):  # noqa: F811
    async def start(**settings):
        gateway = await start_gateway(metrics_port=(port := free_port()), **settings)
        gateway.url, gateway.metrics = str(gateway.http.base_url), f"http://127.0.0.1:{port}"
        return gateway

    return start


async def loadtest(*flags):
    result = await asyncio.to_thread(bura, "loadtest", "--json", "--max-errors", 0, *flags)
    assert result.returncode == 0, result.stderr
    assert "Traceback" not in result.stderr
    return json.loads(result.stdout)


async def methods_called(gateway):
    page = (await gateway.http.get(gateway.metrics)).text
    calls = [line for line in page.splitlines() if line.startswith("bura_gateway_calls_total")]
    return {line.split('method="')[1].split('"')[0] for line in calls if not line.endswith(" 0.0")}


async def player(exits, gateway, transport):
    connecting = connect_to_gateway(gateway.url, uses_socket=transport == "websocket", patience=60)
    client = await exits.enter_async_context(connecting)
    await client.sign_in_as_guest()
    return client


@BOTH
async def test_every_mix_goes_through_a_gateway_with_tls(start, services, tmp_path, transport):
    subprocess.run([ROOT / "deploy" / "make-secrets.sh", "127.0.0.1", tmp_path], check=True)
    gateway = await start(tls_cert=(ca := tmp_path / "tls.crt"), tls_key=tmp_path / "tls.key")
    figures = await loadtest(
        *("--transport", transport, "--gateway", gateway.url, "--ca", ca, "--duration", 3),
        *("--tables", 2, "--computer", 0.5, "--advice", 0.2, "--spectators", 1),
        *("--reconnects", 0.2, "--metrics", f"gateway={gateway.metrics}"),
        *("--report", report := tmp_path / "report.html"),
    )
    for name in ("moves", "computer_moves", "advice", "spectator_views", "reconnections"):
        assert figures[name] > 0, name
    assert (figures["transport"], set(figures["cpu_cores"])) == (transport, {"gateway", "all"})
    assert "CPU a player-hour" in report.read_text()
    called = await methods_called(gateway)
    assert {"SignInAsGuest", "FindMatch", "PlayComputer", "Advise"} <= called
    assert called & {"Play", "WatchTable"} == {"Play" if transport == "websocket" else "WatchTable"}


async def test_a_certificate_that_is_not_trusted_is_named_as_the_cause(start, tmp_path):
    subprocess.run([ROOT / "deploy" / "make-secrets.sh", "127.0.0.1", tmp_path], check=True)
    gateway = await start(tls_cert=tmp_path / "tls.crt", tls_key=tmp_path / "tls.key")
    flags = ("--transport", "connect", "--gateway", gateway.url)
    result = await asyncio.to_thread(bura, "loadtest", *flags)
    assert result.returncode == 1
    assert "certificate" in result.stderr


@BOTH
async def test_a_move_made_while_the_gateway_is_dead_is_stored_once(start, exits, transport):
    gateway = await start()
    client = await player(exits, gateway, transport)
    table = await client.play_computer(target=1, level="easy")
    view = await view_where(table, lambda view: view.legal_moves)
    gateway.process.pause()
    moving = asyncio.create_task(table.play(view.legal_moves[0], request_id="once"))
    await asyncio.sleep(0)
    gateway.process.kill()
    await eventually(lambda: table.reconnections)
    await gateway.process.start()
    position = await moving
    assert position.version == view.position.version + 1
    assert await table.play(view.legal_moves[0], view, request_id="once") == position
    await play_out(table)
    assert table.streams_opened == 2
    assert replay(await client.get_record(table.id))


@BOTH
async def test_a_refusal_keeps_its_reason_and_a_drain_is_resumed_from(start, exits, transport):
    gateway = await start()
    client, stranger = [await player(exits, gateway, transport) for _ in range(2)]
    table = await client.play_computer(level="easy")
    with pytest.raises(BuraError) as refused:
        await stranger.join(table.id)
    assert (refused.value.reason, refused.value.code.name) == (
        "NOT_YOUR_TABLE",
        "PERMISSION_DENIED",
    )
    await gateway.process.stop()
    await gateway.process.start()
    await eventually(lambda: table.streams_opened == 2)


async def test_browsers_visit_the_lobby_and_hold_an_accounts_stream(start):
    gateway = await start()
    flags = ("--gateway", gateway.url, "--tables", 1, "--duration", 3, "--think", 0.5)
    testing = asyncio.create_task(loadtest("--transport", "websocket", "--like-browsers", *flags))

    async def has_three_streams_for_each():
        return "\nbura_gateway_streams 6.0" in (await gateway.http.get(gateway.metrics)).text

    await eventually(has_three_streams_for_each)
    await testing
    assert {"ListBots", "ListContacts", "ListTournaments"} <= await methods_called(gateway)


@pytest.mark.parametrize("rated", [False, True], ids=["casual", "rated"])
async def test_browsers_on_its_own_stack_cost_every_service(rated):
    flags = ("--tables", 2, "--duration", 3, "--think", 0.5, *["--rated"] * rated)
    if not rated:
        flags += ("--find-limit", "--max-players", 4, "--max-p99", 9999, "--plan", 1000)
        flags += ("--max-advice-p99", 9999)
    figures = await loadtest("--transport", "websocket", "--like-browsers", *flags)
    if not rated:
        assert (figures["limit_players"], figures["limited_by"]) == (4, None)
        assert (
            figures["plan"]["services"]["coach"]["memory_mb"] > figures["memory_mb"]["coach"] > 50
        )
    assert (figures["players"], figures["advice"] > 0) == (4, not rated)
    cost = figures["cpu_seconds_per_player_hour"]
    assert list(cost) == ["gateway", "table", "coach", "matchmaker", "players", "redis", "all"]
    assert min(cost["gateway"], cost["table"], cost["redis"]) > 0
