"""bura serve."""

import pytest

from bura_cli.hosting.children import free_port
from tests.cli.output import one_line
from tests.support.deployment import SECRET
from tests.support.processes import bura
from tests.support.redis_servers import local_redis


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
    assert words in error
    assert "hunter2" not in error


async def test_a_wrong_redis_password_is_named(tmp_path):
    async with local_redis("single", tmp_path) as redis:
        url = f"redis://:wrong@{redis.nodes[0].address}"
        assert "password" in one_line(
            bura("serve", "matchmaker", "--port", 0, secret=SECRET, redis_url=url)
        )
