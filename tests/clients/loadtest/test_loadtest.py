"""bura loadtest, against real services."""

import asyncio
import json
import re
import signal

import psutil
import pytest

from bura_cli.hosting import load_worker
from bura_cli.hosting.children import free_port
from bura_client import house_of
from bura_loadtest.plan import Plan, Target, portion
from bura_loadtest.results import Results
from bura_loadtest.runner import run_load
from bura_loadtest.tally import Tally
from bura_serving.auth.tokens import Role
from tests.cli.in_process import bura_in_this_process
from tests.support.accounts import token_for
from tests.support.deployment import target
from tests.support.processes import BURA, Process, bura, have_ended
from tests.support.waiting import eventually

pytestmark = pytest.mark.extended


async def loadtest(services, *flags):
    where = ("--server", target(services.matchmakers), "--table-server", target(services.tables))
    where += ("--players-server", target(services.players))
    arguments = ("loadtest", "--json", *where, "--coach-server", services.coach_target, *flags)
    result = await asyncio.to_thread(bura, *arguments)
    return result, json.loads(result.stdout)


async def test_every_mix_at_once_with_a_report(services, guests, tmp_path):
    mixes = ["--computer", 0.5, "--advice", 0.2, "--spectators", 1, "--reconnects", 0.2]
    report = tmp_path / "report.html"
    result, figures = await loadtest(
        services, "--tables", 4, "--duration", 4, "--workers", 2, "--report", report, *mixes
    )
    assert (result.returncode, figures["tables"], figures["errors"]) == (0, 4, 0)
    for name in ("moves", "computer_moves", "advice", "spectator_views", "reconnections"):
        assert figures[name] > 0, name
    assert 0 < figures["latency_ms"]["p50"] <= figures["latency_ms"]["p99"]
    assert figures["moves_per_second"] == pytest.approx(figures["moves"] / figures["seconds"], 0.02)
    page = report.read_text()
    assert len(re.findall(r'<polyline [^>]*points="\d', page)) >= 10
    assert not re.search(r"<script|<link|src=", page)


async def test_a_missing_coach_never_looks_like_success(deploy):
    flags = ("--tables", 2, "--duration", 3, "--computer", 1, "--advice", 1, "--max-shed", 0)
    result, figures = await loadtest(await deploy(), *flags)
    assert figures["computer_moves"] >= figures["fallback_moves"] > 0
    assert figures["advice_unavailable"] > figures["advice"] == figures["advice_shed"] == 0
    assert result.returncode == 1
    assert "advice not given, and fallback moves" in result.stderr


async def test_the_coach_alone(services):
    result, figures = await loadtest(services, "--advice-rate", 10, "--duration", 2)
    assert (result.returncode, figures["tables"], figures["moves"]) == (0, 0, 0)
    assert figures["advice"] > 0


async def test_a_token_lifts_the_sign_up_limit_and_no_table_is_left(deploy, operator):
    services = await deploy(sign_ups_per_hour=4)
    result, figures = await loadtest(services, "--tables", 3, "--duration", 1, "--max-errors", 0)
    assert (result.returncode, list(figures["errors_by_reason"])) == (1, ["TOO_MANY_SIGN_UPS"])
    assert "--role load-tester" in result.stderr

    flags = ("--tables", 3, "--duration", 1, "--think", 1, "--variant", "two-vs-two")
    _, figures = await loadtest(services, *flags, "--token", token_for(Role.LOAD_TESTER))
    assert (figures["errors"], figures["tables_playing"]) == (0, 3)
    admin = await operator(services)

    async def is_empty():
        return not [table async for table in admin.tables()]

    await eventually(is_empty)


async def test_a_service_that_stalls_to_the_end_cannot_hide(deploy):
    services = await deploy()
    results = Results(Plan(tables=2, duration=3, think=0.05))

    def stall_while_measured():
        if results.is_measuring:
            services.tables[0].resume() if results.seconds >= 3 else services.tables[0].pause()

    where = Target(
        target(services.matchmakers),
        [target(services.tables)],
        players_server=target(services.players),
    )
    await run_load(where, results, load_worker.__name__, stall_while_measured)
    assert results.wait_ms("move", 50) > 1000


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "killed"])
async def test_its_own_stack_ends_with_it(tmp_path, how):
    command = [BURA, "loadtest", "--tables", 2, "--duration", 150]
    tester = await Process(command, tmp_path / "log").start(ready="of 150 s")
    children = psutil.Process(tester.popen.pid).children(recursive=True)
    assert sum("serve" in child.cmdline() and child.name() != "sh" for child in children) == 4
    await tester.stop(how)
    await eventually(lambda: have_ended(children))
    assert ("Matches finished" in tester.output) == (how == signal.SIGINT)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--tables", 0], "nothing to do"),
        (["--think", "nan"], "--think"),
        (["--computer", 2], "--computer"),
        (["--report", "/no/such/folder/report.html"], "Cannot write"),
        (["--transport", "pigeon"], "--transport"),
        (["--transport", "websocket", "--server", "127.0.0.1:{port}"], "needs --gateway"),
        (["--gateway", "http://127.0.0.1:{port}"], "--transport websocket or connect"),
        (["--transport", "connect", "--gateway", "127.0.0.1:{port}"], "takes a URL"),
        (["--transport", "connect", "--gateway", "http://127.0.0.1:{port}/api"], "no path"),
        (["--transport", "connect", "--gateway", "http://127.0.0.1:{port}", "--tls"], "https://"),
        (["--transport", "connect", "--gateway", "https://127.0.0.1", "--ca", __file__], "PEM"),
        (["--rated", "--computer", 1], "A rated match has no"),
        (["--like-browsers", "--advice", 1], "Leave out --advice"),
        (["--metrics", "table=http://127.0.0.1:{port}"], "goes with --server"),
        (["--server", "127.0.0.1:{port}", "--metrics", "table"], "SERVICE=URL"),
    ],
)
def test_bad_input_names_its_cause(flags, words):
    flags = [str(flag).format(port=free_port()) for flag in flags]
    result = bura_in_this_process("loadtest", *flags)
    assert result.returncode in (1, 2)
    assert words in result.stderr


@pytest.mark.parametrize(
    "flags", ["--server 127.0.0.1:{port}", "--transport connect --gateway http://127.0.0.1:{port}"]
)
def test_an_address_where_nothing_listens_is_named_as_the_cause(flags):
    result = bura("loadtest", *flags.format(port=free_port()).split())
    assert result.returncode == 1
    assert "Cannot reach" in result.stderr
    assert "Traceback" not in result.stderr


def test_shares_are_dealt_out_evenly():
    assert sum(portion(0.25, number) for number in range(100)) == 25
    assert {portion(2.5, number) for number in range(100)} == {2, 3}


@pytest.mark.parametrize(
    ("busy", "lag_us", "warns"), [(0.3, 500, False), (0.95, 500, True), (0.3, 80_000, True)]
)
def test_a_slow_tester_blames_itself(busy, lag_us, warns):
    results = Results(Plan(tables=1, duration=1))
    results.is_measuring = True
    results.add(Tally(waits={"move": [90_000], "tester_lag": [lag_us]}, busy=busy), 1)
    assert any("tester is the bottleneck" in each for each in results.warnings()) == warns


async def test_every_table_has_the_house_rules(services, operator):
    admin = await operator(services)
    flags = ("--tables", 2, "--computer", 0.5, "--think", 0.05, "--duration", 2)
    before = {listed.table.id async for listed in admin.tables()}
    load, houses = asyncio.create_task(loadtest(services, *flags, "--house", "deck=36")), {}

    async def has_finished():
        async for listed in admin.tables():
            if listed.table.id not in before:
                houses[listed.table.players[1].computer] = house_of(listed.table.rules)
        return load.done()

    await eventually(has_finished)
    _, figures = await load
    assert (figures["house"], figures["errors"]) == ({"deck": 36}, 0)
    assert houses == {True: {"deck": 36}, False: {"deck": 36}}
