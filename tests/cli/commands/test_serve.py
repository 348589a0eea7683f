"""bura serve."""

import json
import socket
import struct

import pytest

from bura_cli.hosting.children import free_port
from tests.cli.output import one_line
from tests.support.deployment import SECRET
from tests.support.processes import BURA, Process, bura
from tests.support.redis_servers import local_redis
from tests.support.waiting import eventually

pytestmark = pytest.mark.extended


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({}, "Set BURA_SECRET"),
        ({"secret": "short"}, "at least 16"),
        ({"secret": SECRET, "calls_per_second": "lots"}, "BURA_CALLS_PER_SECOND"),
        ({"secret": SECRET, "redis_url": "http://:hunter2@localhost"}, "must start with redis://"),
        ({"secret": SECRET, "redis_url": "redis+sentinel://localhost"}, "name the primary"),
        (
            {"secret": SECRET, "redis_url": "redis://:hunter2@127.0.0.1:{port}"},
            "Cannot reach Redis",
        ),
        (
            {"secret": SECRET, "redis_url": "redis+cluster://:hunter2@127.0.0.1:{port}"},
            "Cannot reach Redis",
        ),
        (
            {"secret": SECRET, "redis_url": "redis+sentinel://:hunter2@127.0.0.1:{port}/a"},
            "Cannot reach Redis",
        ),
    ],
)
def test_serve_refuses_bad_settings_in_one_line(settings, words):
    settings = {name: value.format(port=free_port()) for name, value in settings.items()}
    error = one_line(bura("serve", "table", "--port", 0, **settings))
    assert words in json.loads(error)["event"]
    assert "hunter2" not in error


async def test_a_wrong_redis_password_is_named(tmp_path):
    async with local_redis("single", tmp_path) as redis:
        url = f"redis://:wrong@{redis.nodes[0].address}"
        assert "password" in one_line(
            bura("serve", "matchmaker", "--port", 0, secret=SECRET, redis_url=url)
        )


@pytest.mark.parametrize(
    ("providers", "words"),
    [
        ("club", "BURA_OIDC_PROVIDERS (--oidc-providers) is wrong"),
        ('[{"id": "a", "name": "A", "client_id": "c", "client_secret": "hunter2"}]', "issuer:"),
        ('[{"id": "a", "name": "A", "client_id": "c", "issuer": "http://a.example"}]', "https"),
    ],
)
def test_a_bad_provider_is_named(providers, words, tmp_path):
    settings = {"secret": SECRET, "database_url": f"sqlite:///{tmp_path}/players.sqlite"}
    error = one_line(bura("serve", "players", port=0, oidc_providers=providers, **settings))
    assert words in error
    assert "hunter2" not in error


async def test_what_a_library_prints_is_json_too(exits, tmp_path):
    command = [BURA, "serve", "gateway", "--port", 0, "--metrics-port", port := free_port()]
    gateway = await Process(command, tmp_path / "log", log_level="warning").start()
    exits.callback(gateway.kill)
    with socket.create_connection(("127.0.0.1", port)) as scraper:
        scraper.send(b"GET")
        scraper.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    await eventually(lambda: "ConnectionResetError" in gateway.output)
    assert await gateway.stop() == 0
    events = [json.loads(line)["event"] for line in gateway.output.splitlines()]
    assert (events[0][:8], events[-1]) == ("ready on", "stray output")
