"""What the archive service, the matchmaker and the tables once took."""

import pytest

from bura_cli.failure import Failure
from bura_cli.options.moved import refuse_moved
from tests.cli.output import one_line
from tests.support.processes import bura

NOW_THE_PLAYERS = (
    "token_seconds",
    "guest_days",
    "sign_ups_per_hour",
    "oidc_providers",
    "record_days",
)


@pytest.mark.parametrize(
    ("line", "environment", "replacement"),
    [
        ("serve archive --port 1", {}, "bura serve players"),
        ("serve table --archive-address a:1", {}, "--players-address"),
        ("admin backup x --archive-address=a:1", {}, "--players-address"),
        ("admin results --archive-server a:1", {}, "--players-server"),
        ("serve coach", {"BURA_ARCHIVE_ADDRESS": "a:1"}, "BURA_PLAYERS_ADDRESS"),
        ("admin results", {"BURA_ARCHIVE_SERVER": "a:1"}, "BURA_PLAYERS_SERVER"),
        ("serve table --record-days=7", {}, "bura serve players"),
        ("serve matchmaker --token-seconds 60", {}, "bura serve players"),
    ],
)
def test_what_has_moved_names_its_replacement(line, environment, replacement):
    with pytest.raises(Failure, match=replacement):
        refuse_moved(line.split(), environment)


def test_an_empty_or_a_shared_variable_is_harmless_and_the_players_service_takes_the_flags():
    shared = {f"BURA_{name.upper()}": "1" for name in NOW_THE_PLAYERS}
    refuse_moved(["serve", "matchmaker"], shared | {"BURA_ARCHIVE_ADDRESS": ""})
    usage = bura("serve", "players", "--help").stdout
    for name in NOW_THE_PLAYERS:
        flag = "--" + name.replace("_", "-")
        assert flag in usage
        refuse_moved(["serve", "players", flag, "1"], {})
        refuse_moved(["up", flag, "1"], {})
        with pytest.raises(Failure, match=flag):
            refuse_moved(["serve", "matchmaker", flag, "1"], {})


def test_the_command_fails_in_one_line():
    assert "BURA_PLAYERS_ADDRESS" in one_line(bura("serve", "table", archive_address="a:1"))
