"""bura up."""

import re
import signal
import socket
import sys

import httpx
import psutil
import pytest

import bura_client
from bura_cli.hosting.children import free_port
from bura_rules.replay import replay
from tests.cli.output import one_line
from tests.support.playing import play_out, versions
from tests.support.processes import BURA, ROOT, Process, bura, have_ended
from tests.support.waiting import eventually

pytestmark = pytest.mark.extended


@pytest.fixture
async def up(tmp_path):
    port = free_port()
    process = Process(
        [BURA, "up", "--port", port, "--data", tmp_path / "data"], tmp_path / "log", port
    )
    yield await process.start()
    process.kill()


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "killed"])
async def test_a_match_goes_on_after_a_restart_and_no_child_is_left(up, how):
    async with bura_client.connect(up.address) as client:
        await client.sign_in_as_guest("Nino")
        table = await client.play_computer("five-card", target=7, raises=False)
        seen = await play_out(
            table, until=lambda view: view.position.version > 9 and view.legal_moves
        )
        children = psutil.Process(up.popen.pid).children(recursive=True)
        assert children
        assert await up.stop(how) == (0 if how == signal.SIGINT else -how)
        await eventually(lambda: have_ended(children))

        await up.start()
        await table.play(table.view.legal_moves[0])
        seen += await play_out(table)
        assert versions(seen) == list(range(1, table.view.position.version + 1))
        assert replay(await client.get_record(table.id)).match.is_over
    assert "Traceback" not in up.output


async def test_a_redis_that_outlived_everything_is_stopped_by_the_next_up(up):
    (redis,) = psutil.Process(up.popen.pid).children()
    for watchdog in redis.children():
        watchdog.kill()
    up.kill()
    await up.start()
    assert have_ended([redis])


async def test_a_second_up_on_the_same_folder_is_refused(up, tmp_path):
    assert "already using" in one_line(bura("up", "--port", 0, "--data", tmp_path / "data"))
    assert (tmp_path / "data" / "secret").stat().st_mode & 0o077 == 0
    assert "appendfsync always" in (tmp_path / "data" / "redis" / "redis.conf").read_text()


async def test_the_readmes_client_plays_a_match(up):
    example = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.S)[1]
    program = Process(
        [sys.executable, "-c", example.replace("localhost:50051", up.address)],
        up.log.with_name("out"),
    )
    await program.start(ready="")
    await eventually(lambda: not program.is_running)
    assert program.popen.returncode == 0, program.output
    assert "hands" in program.output


def test_a_busy_port_is_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in one_line(bura("up", "--port", port, "--data", tmp_path))
        busy = one_line(bura("up", "--port", 0, "--data", tmp_path, http_port=port))
        assert f"Port {port} is in use. Choose another with --http-port." in busy


async def test_up_serves_the_web_table_and_tells_its_visitors_apart(tmp_path):
    command = [BURA, "up", "--port", 0, "--data", tmp_path / "data"]
    up = await Process(command, tmp_path / "log", sign_ups_per_hour=1).start(ready="terminal")
    url = re.search(r"open (http://\S+)", up.output)[1]

    def sign_up_from(address):
        with httpx.Client(transport=httpx.HTTPTransport(local_address=address)) as http:
            assert "<title>Bura</title>" in http.get(url).text
            return http.post(f"{url}/api/bura.v1.AccountService/SignInAsGuest", json={}).status_code

    assert [sign_up_from(f"127.0.0.{last}") for last in (2, 2, 3)] == [200, 429, 200]
    assert "guests" not in up.output  # No other machine can reach it.
    assert await up.stop() == 0
