"""The hosts' pages name everything that they claim to."""

import re

from tests.support.manual import page
from tests.support.processes import bura


def test_every_setting_is_listed():
    commands = ("up", "serve table", "serve matchmaker", "play", "loadtest", "admin tables")
    helps = "".join(bura(*command.split(), "--help").stdout for command in commands)
    listed = set(re.findall(r"BURA_\w+", page("hosting/settings.md")))
    assert listed - {"BURA_REDIS_SERVER"} == set(re.findall(r"BURA_\w+", helps))
