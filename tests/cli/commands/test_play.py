"""bura play, on a real terminal."""

import json
import os
import pty
import subprocess
from contextlib import contextmanager, suppress

import pytest

from tests.clients.expiry import until_expired
from tests.support.deployment import target
from tests.support.processes import BURA, clean_environment
from tests.support.waiting import eventually

pytestmark = pytest.mark.extended


@contextmanager
def playing(*flags, **settings):
    """Yields a function that gives all that has been drawn so far, with `process` and `type`."""
    ours, theirs = pty.openpty()
    os.set_blocking(ours, False)
    environment = clean_environment(name="Nino", **settings) | {"TERM": "xterm", "COLUMNS": "100"}
    pipes = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    drawn = bytearray()

    def screen():
        with suppress(BlockingIOError):
            while True:
                drawn.extend(os.read(ours, 65536))
        return drawn.decode(errors="replace")

    command = [BURA, "play", *flags]
    with subprocess.Popen(command, env=environment, start_new_session=True, **pipes) as play:
        screen.process, screen.type = play, lambda keys: os.write(ours, keys)
        try:
            yield screen
        finally:
            play.kill()
            os.close(ours)
            os.close(theirs)


async def test_a_player_keeps_their_seat_and_sign_in_through_outages(deploy, tmp_path):
    deployment = await deploy("single", token_seconds=3, coaches=1)
    [players], data = deployment.players, tmp_path / "data"
    settings = {
        "server": target(deployment.matchmakers),
        "table_server": target(deployment.tables),
        "coach_server": deployment.coach_target,
        "players_server": players.address,
        "data": data,
    }

    def saved():
        [path] = data.glob("sign-ins/*.json")
        return json.loads(path.read_text())

    with playing(**settings) as screen:
        await eventually(lambda: "Computer" in screen())
    before = saved()
    players.kill()
    await until_expired(before["credentials"]["accessToken"])

    own_database = players.settings
    players.settings = own_database | {"database_url": f"sqlite:///{tmp_path}/empty.sqlite"}
    await players.start()
    with playing("--new", **settings) as screen:
        await eventually(lambda: "do not belong together" in screen())
    players.kill()
    players.settings = own_database

    with playing(**settings) as screen:
        await eventually(lambda: "Computer" in screen())
        assert saved() == before
        await players.start()
        await deployment.redis.nodes[0].do("FLUSHALL")
        await eventually(lambda: "lost that match" in screen())
        await eventually(lambda: screen() and screen.process.poll() is not None)
        assert screen.process.returncode == 1
        assert saved()["table_id"] == ""

    with playing(**settings) as screen:
        await eventually(lambda: "Computer" in screen())
        assert "may have been one of them" not in screen()
    await deployment.redis.nodes[0].do("FLUSHALL")
    with playing(**settings) as screen:
        await eventually(lambda: "Press Enter" in screen())
        assert "may have been one of them" in screen()
        assert saved()["table_id"] == ""
        screen.type(b"\n")
        await eventually(lambda: "Computer" in screen())


async def test_a_player_who_must_finish_a_match_is_told_how_to_return(deploy, guests, tmp_path):
    deployment = await deploy()
    (rival,) = await guests(deployment, 1)
    settings = {
        "server": target(deployment.matchmakers),
        "table_server": target(deployment.tables),
        "players_server": target(deployment.players),
        "data": tmp_path,
    }
    with playing("--rated", **settings) as screen:
        await rival.find_match(rated=True)
        await eventually(lambda: "Player 0" in screen())
    with playing("--queue", "--variant", "five-card", **settings) as screen:
        await eventually(lambda: "run bura play --queue" in screen())
    with playing("--queue", **settings) as screen:
        await eventually(lambda: "Player 0" in screen())
