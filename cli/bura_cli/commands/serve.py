"""bura serve. Each command imports its own service, so that none waits for the others to load."""

import asyncio
import sys
from collections.abc import Awaitable, Callable, Coroutine, Iterator, Mapping
from contextlib import AsyncExitStack, closing, contextmanager
from typing import Any

import structlog
import typer

from bura_cli.coach_loading import coach_service
from bura_cli.failure import Failure
from bura_cli.options.setting_flags import read_settings, with_settings
from bura_cli.running import run
from bura_cli.site_words import use_site_words
from bura_coach.settings import CoachPeers, CoachSettings
from bura_gateway.settings import DEFAULT_PORT, GatewayPeers, GatewaySettings
from bura_matchmaker.settings import MatchmakerPeers, MatchmakerSettings
from bura_players.settings import DEFAULT_PORT as PLAYERS_PORT
from bura_players.settings import MAX_MESSAGE_BYTES, DatabaseSettings, PlayersPeers, PlayersSettings
from bura_serving import metrics
from bura_serving.auth.tls import peer_credentials
from bura_serving.logs import announce, configure_logging, logging_stray_output
from bura_serving.redis.client import Redis
from bura_serving.redis.settings import RedisSettings
from bura_serving.runtime.collector import keep_collecting
from bura_serving.runtime.descriptors import keep_checking_descriptors
from bura_serving.server import TRANSPORT_MESSAGE_BYTES, Server, Service
from bura_serving.settings import ListenSettings, ServerSettings
from bura_serving.tracing.setup import tracing
from bura_site.settings import SiteSettings
from bura_table.settings import TablePeers, TableSettings

Given = Mapping[str, str | None]
Build = Callable[[Server, AsyncExitStack], Awaitable[Service]]

command = typer.Typer(no_args_is_help=True)


@contextmanager
def _failures_logged() -> Iterator[None]:
    """As JSON, like the rest of the log. At a terminal they are plain, like any command's."""
    configure_logging()
    try:
        yield
    except Exception as error:
        if sys.stderr.isatty():
            raise
        is_foreseen = isinstance(error, Failure | OSError)
        structlog.get_logger().critical(str(error), exc_info=not is_foreseen)
        sys.exit(1)


@command.command()
@with_settings(ServerSettings, RedisSettings, MatchmakerSettings, MatchmakerPeers)
@_failures_logged()
def matchmaker(**given: str | None) -> None:
    """The queue, invitations, the lobby and running tournaments."""
    from bura_matchmaker.service import MatchmakerService

    async def build(server: Server, exits: AsyncExitStack) -> Service:
        settings = read_settings(MatchmakerSettings, given), read_settings(MatchmakerPeers, given)
        return MatchmakerService(*settings, await _redis(given, exits), server)

    _serve("matchmaker", read_settings(ServerSettings, given), build)


@command.command()
@with_settings(ServerSettings, RedisSettings, TableSettings, TablePeers, port="50052")
@_failures_logged()
def table(**given: str | None) -> None:
    """Matches and their records. Any replica serves any table."""
    from bura_table.service import TableService

    async def build(server: Server, exits: AsyncExitStack) -> Service:
        settings = read_settings(TableSettings, given), read_settings(TablePeers, given)
        return TableService(*settings, await _redis(given, exits), server)

    _serve("table", read_settings(ServerSettings, given, port=50052), build)


@command.command()
@with_settings(ServerSettings, CoachSettings, CoachPeers, SiteSettings, port="50053")
@_failures_logged()
def coach(**given: str | None) -> None:
    """Advice, reviews and the computer's moves. It needs no Redis."""

    async def build(server: Server, exits: AsyncExitStack) -> Service:
        use_site_words(read_settings(SiteSettings, given).site_dir)
        return coach_service(
            read_settings(CoachSettings, given), read_settings(CoachPeers, given), server
        )

    _serve("coach", read_settings(ServerSettings, given, port=50053), build)


@command.command()
@with_settings(
    DatabaseSettings, PlayersSettings, PlayersPeers, ServerSettings, port=str(PLAYERS_PORT)
)
@_failures_logged()
def players(**given: str | None) -> None:
    """Accounts, ratings and past matches. It keeps all that lasts, in SQL, and needs no Redis."""
    from bura_players.service import PlayersService

    async def build(server: Server, exits: AsyncExitStack) -> Service:
        settings, where = (
            read_settings(PlayersSettings, given),
            read_settings(DatabaseSettings, given),
        )
        return PlayersService(settings, where, read_settings(PlayersPeers, given), server)

    settings = read_settings(ServerSettings, given, port=PLAYERS_PORT)
    _serve("players service", settings, build, MAX_MESSAGE_BYTES)


@command.command()
@with_settings(ListenSettings, GatewaySettings, GatewayPeers, port=str(DEFAULT_PORT))
@_failures_logged()
def gateway(**given: str | None) -> None:
    """The API over HTTP, and the web table. It needs no secret and no Redis."""
    from bura_gateway.server import Gateway

    where = read_settings(ListenSettings, given, port=DEFAULT_PORT)
    settings, peers = read_settings(GatewaySettings, given), read_settings(GatewayPeers, given)

    async def serve() -> None:
        async with AsyncExitStack() as exits:
            server = Gateway(settings, where)
            exits.callback(metrics.serve_metrics(where.host, where.metrics_port))
            await server.start(peers, peer_credentials(where))
            exits.push_async_callback(server.stop)
            announce(f"ready on {server.address}, as the gateway")
            await asyncio.gather(keep_checking_descriptors(), keep_collecting())

    _run_service("gateway", serve(), where)


async def _redis(given: Given, exits: AsyncExitStack) -> Redis:
    redis = await Redis.connect(read_settings(RedisSettings, given))
    exits.push_async_callback(redis.close)
    return redis


def _serve(
    name: str,
    settings: ServerSettings,
    build: Build,
    max_message_bytes: int = TRANSPORT_MESSAGE_BYTES,
) -> None:
    async def serve() -> None:
        async with AsyncExitStack() as exits:
            server = Server(settings, max_message_bytes=max_message_bytes)
            service = await build(server, exits)
            exits.push_async_callback(server.stop)
            await server.start([service])
            announce(f"ready on {server.address}, as the {name}")
            await keep_collecting()

    _run_service(name, serve(), settings)


def _run_service(name: str, work: Coroutine[Any, Any, None], settings: ListenSettings) -> None:
    async def traced() -> None:
        with closing(work), tracing(f"bura-{name.split()[0]}"):
            await work

    configure_logging(settings.log_level, settings.slow_seconds)
    with logging_stray_output():
        run(traced(), status_if_stopped=0)
