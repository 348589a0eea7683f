"""All the services in one process, behind one port. They still reach each other only by gRPC."""

import asyncio
import socket
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from ipaddress import ip_network
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from bura_cli.coach_loading import coach_service
from bura_cli.hosting.data_folder import locked, stored_secret, write_privately
from bura_cli.hosting.pausing import is_pause_asked
from bura_cli.hosting.private_redis import PrivateRedis, private_redis
from bura_cli.hosting.scrubbing import Scrubber
from bura_cli.options.setting_flags import read_settings
from bura_cli.site_words import use_site_words
from bura_coach.settings import CoachPeers, CoachSettings
from bura_gateway.settings import GatewayPeers, GatewaySettings, HttpPortSettings
from bura_matchmaker.service import MatchmakerService
from bura_matchmaker.settings import MatchmakerPeers, MatchmakerSettings
from bura_players.settings import MAX_MESSAGE_BYTES, DatabaseSettings, PlayersPeers, PlayersSettings
from bura_serving.redis.client import Redis
from bura_serving.redis.format import Unmigrated
from bura_serving.runtime.tasks import Tasks
from bura_serving.server import Server
from bura_serving.settings import ServerSettings
from bura_site.settings import SiteSettings
from bura_table.service import TableService
from bura_table.settings import TablePeers, TableSettings

if TYPE_CHECKING:
    from bura_gateway.server import Gateway


class Stack(NamedTuple):
    server: Server
    own_redis: PrivateRedis | None
    gateway: "Gateway | None"
    data: Path

    async def run_until_paused(self) -> None:
        while not is_pause_asked(self.data):
            await asyncio.sleep(0.5)
            if self.own_redis:
                self.own_redis.check_alive()


@asynccontextmanager
async def stack(
    data: Path, given: Mapping[str, Any], durable: bool = True, with_gateway: bool = False
) -> AsyncIterator[Stack]:
    # Both are slow to import.
    from bura_cli.hosting.upgrading import (
        own_database_file,
        prepare_folder,
        sqlite_url,
        stores_of,
        unmigrated_shared_redis,
    )
    from bura_players.service import PlayersService

    table_settings = read_settings(TableSettings, given)
    matchmaker_settings = read_settings(MatchmakerSettings, given)
    coach_settings = read_settings(CoachSettings, given)
    players_settings = read_settings(PlayersSettings, given)
    stores_of(data, given, None)  # A wrong setting is found before anything starts.
    async with AsyncExitStack() as exits:
        exits.enter_context(locked(data))
        secret = given.get("secret") or stored_secret(data)
        settings = read_settings(ServerSettings, given, secret=secret)
        if with_gateway:
            settings = _trusting_this_machine(settings)
        server = Server(settings, calls_itself=True, max_message_bytes=MAX_MESSAGE_BYTES)
        gateway = _gateway(given, settings) if with_gateway else None
        use_site_words(read_settings(SiteSettings, given).site_dir)
        own_redis = None
        if not given.get("redis_url"):
            own_redis = await exits.enter_async_context(private_redis(data, durable))
        own_url = own_redis.url if own_redis else None
        stores = await prepare_folder(data, given, own_url)
        own_database = own_database_file(data)
        database = read_settings(DatabaseSettings, given, database_url=sqlite_url(own_database))
        scrubber = Scrubber(data, own_url, None if given.get("database_url") else own_database)
        try:
            redis = await Redis.connect(stores.redis)
        except Unmigrated:
            raise unmigrated_shared_redis(data, given) from None
        exits.push_async_callback(redis.close)

        here, inner = server.own_address, server.inner_address
        players_peers = PlayersPeers(matchmaker_address=here, table_address=here)
        table_peers = TablePeers(coach_address=here, matchmaker_address=here, players_address=inner)
        matchmaker_peers = MatchmakerPeers(table_address=here, players_address=inner)
        coach_peers = CoachPeers(matchmaker_address=here, table_address=here, players_address=inner)
        stops = [server.stop]  # Together, so that they share one drain delay.
        exits.push_async_callback(lambda: asyncio.gather(*(stop() for stop in stops)))
        await server.start(
            [
                PlayersService(
                    players_settings,
                    database,
                    players_peers,
                    server,
                    shares_process=True,
                    on_erased=scrubber.note_erasure,
                ),
                coach_service(coach_settings, coach_peers, server, starts_at_once=with_gateway),
                TableService(table_settings, table_peers, redis, server),
                MatchmakerService(matchmaker_settings, matchmaker_peers, redis, server),
            ]
        )
        if gateway:
            peers = GatewayPeers(
                matchmaker_address=here,
                table_address=here,
                coach_address=here,
                players_address=here,
            )
            await gateway.start(peers, peer_tls=None)
            stops.append(gateway.stop)
        if durable:
            exits.push_async_callback((tasks := Tasks()).stop)
            tasks.keep_running(scrubber.keep_scrubbing)
        write_privately(data / "address", here + "\n")
        yield Stack(server, own_redis, gateway, data)


def _gateway(given: Mapping[str, Any], settings: ServerSettings) -> "Gateway":
    from bura_gateway.server import Gateway  # Slow to import, and the terminal table needs none.

    where = settings.model_copy(update={"port": read_settings(HttpPortSettings, given).http_port})
    return Gateway(read_settings(GatewaySettings, given), where, "--http-port")


def _trusting_this_machine(settings: ServerSettings) -> ServerSettings:
    """Trusts the gateway as a proxy, or the services would count all browsers as one caller."""
    own = {"127.0.0.1", "::1"}
    with suppress(OSError, UnicodeError):  # The server is about to refuse a bad host.
        own |= {str(found[4][0]) for found in socket.getaddrinfo(settings.host, None)}
    trusted = (*settings.trusted_proxies, *map(ip_network, own))
    return settings.model_copy(update={"trusted_proxies": trusted})
