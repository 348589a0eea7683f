"""bura up"""

import os
import shutil
import sys
from urllib.parse import urlsplit

from bura_cli.hosting.data_folder import data_folder
from bura_cli.hosting.pausing import offering_to_pause, until_resumed
from bura_cli.hosting.stack import stack
from bura_cli.options.choices import DataOption
from bura_cli.options.setting_flags import read_settings, with_settings
from bura_cli.running import run
from bura_coach.settings import CoachSettings
from bura_gateway.settings import GatewaySettings, HttpPortSettings
from bura_matchmaker.settings import MatchmakerSettings
from bura_players.settings import DatabaseSettings, PlayersSettings
from bura_serving.logs import configure_logging
from bura_serving.redis.settings import RedisSettings
from bura_serving.runtime.collector import collecting
from bura_serving.server import Server
from bura_serving.settings import ListenSettings, ServerSettings
from bura_serving.tracing.setup import tracing
from bura_table.settings import TableSettings

_GUESTS_ONLY = (
    "Players on other machines can only be guests, since without TLS their passwords and tokens "
    "would cross the network in clear.\n"
    "To let them sign in, give --tls-cert and --tls-key, or put a TLS proxy in front and list it "
    "in --trusted-proxies."
)


@with_settings(
    ServerSettings,
    HttpPortSettings,
    GatewaySettings,
    RedisSettings,
    TableSettings,
    MatchmakerSettings,
    CoachSettings,
    DatabaseSettings,
    PlayersSettings,
    database_url="a SQLite file in the data folder",
    redis_url="a private redis-server, with its data in the data folder",
    secret="one that is made, and kept in the data folder",
)
def command(
    data: DataOption = None,
    **given: str | None,
) -> None:
    """Prints a line starting "ready" when it serves. Ctrl-C stops it, and matches are kept."""

    async def serve() -> None:
        folder, is_first = data_folder(data), True
        while True:
            await until_resumed(folder)
            async with stack(folder, given, with_gateway=True) as running, collecting():
                assert running.gateway
                with offering_to_pause(folder, given):
                    print(f"ready on {running.server.address}, with data in {folder}")
                    if is_first:
                        _say_how_to_play(running.server, running.gateway.url)
                    await running.run_until_paused()
                print("Pausing while an earlier release's backup is restored.")
                given["port"] = str(running.server.port)
                given["http_port"] = str(urlsplit(running.gateway.url).port)
            is_first = False

    async def traced() -> None:
        with tracing("bura"):
            await serve()

    settings = read_settings(ListenSettings, given)
    configure_logging(settings.log_level, settings.slow_seconds)
    run(traced(), status_if_stopped=0)


def _say_how_to_play(server: Server, url: str) -> None:
    elsewhere = "" if server.port == 50051 else f" --server {server.own_address}"
    if server.is_open_in_clear:
        print(_GUESTS_ONLY)
    print(f"To play, open {url}")
    print(f"Or run this in another terminal: {_own_command()} play{elsewhere}")


def _own_command() -> str:
    is_on_path = shutil.which("bura") == sys.argv[0] or not sys.argv[0].endswith("bura")
    return "bura" if is_on_path else os.path.relpath(sys.argv[0])
