"""One HTTP port, from start to drain."""

import asyncio
import logging
from ipaddress import ip_address
from types import ModuleType

import grpc
import structlog
import uvicorn
from google.protobuf.descriptor import ServiceDescriptor

from bura.v1 import (
    account_pb2,
    admin_pb2,
    archive_pb2,
    coach_pb2,
    invitation_pb2,
    lesson_pb2,
    lobby_pb2,
    matchmaker_pb2,
    progress_pb2,
    puzzle_pb2,
    replay_pb2,
    standings_pb2,
    table_pb2,
    tournament_pb2,
)
from bura.v1.socket_pb2 import SocketRequest, SocketResponse
from bura_gateway.app import RESPONSE_HEADERS, build_app
from bura_gateway.connections import RequestTimeoutProtocol, listen
from bura_gateway.framing import Framing
from bura_gateway.metering import Metering
from bura_gateway.relay import Relay
from bura_gateway.settings import GatewayPeers, GatewaySettings
from bura_gateway.site.routes import site_routes
from bura_gateway.sockets.coaches import Coaches
from bura_gateway.sockets.frames import SocketEndpoint
from bura_gateway.sockets.play_socket import PlaySocket
from bura_gateway.sockets.protocol import BoundedSocketProtocol
from bura_gateway.sockets.shared_socket import SharedSocket
from bura_gateway.sockets.streams import Services
from bura_gateway.staff import is_admin
from bura_gateway.tls import https_context
from bura_gateway.upstreams import OpenStreams, Upstream
from bura_serving import metrics
from bura_serving.auth.channels import channel_to
from bura_serving.calls.limits import TRANSPORT_MESSAGE_BYTES
from bura_serving.refusals import players_unavailable
from bura_serving.runtime.cpu import meter_this_loop
from bura_serving.runtime.lag import LoopLag
from bura_serving.runtime.tasks import Tasks
from bura_serving.server import GRACE_SECONDS
from bura_serving.settings import ListenSettings
from bura_site.site import read_site

log = structlog.get_logger()

IDLE_SECONDS = 120
"""Longer than proxies keep an idle connection, so that they never reuse one that is closing."""
PING_SECONDS = 20
"""Between pings on a WebSocket, and then for the answer."""


def _services_in(*files: ModuleType) -> tuple[ServiceDescriptor, ...]:
    return tuple(each for file in files for each in file.DESCRIPTOR.services_by_name.values())


# Internal services are left out, so nothing here can reach them.
_ADMIN, _TABLE_ADMIN = _services_in(admin_pb2)
_PLAYERS = (*_services_in(account_pb2, standings_pb2, archive_pb2), _ADMIN)
_TABLES = (*_services_in(table_pb2), _TABLE_ADMIN)
_MATCHMAKER = _services_in(matchmaker_pb2, invitation_pb2, lobby_pb2, tournament_pb2)
_COACH = _services_in(coach_pb2, lesson_pb2, puzzle_pb2, replay_pb2, progress_pb2)


class Gateway:
    """Binds its port on construction, so that a busy port is found before slow work."""

    def __init__(
        self, settings: GatewaySettings, where: ListenSettings, port_flag: str = "--port"
    ) -> None:
        self._settings = settings
        self._where = where
        self._tasks = Tasks()
        self._streams = OpenStreams()
        self._is_ready = True
        self._pages = site_routes(read_site(settings.site_dir), settings.console)
        self._tls = https_context(where)
        self._listener = listen(where.host, where.port, port_flag)
        bound, port = self._listener.getsockname()[:2]
        host = f"[{where.host}]" if ":" in where.host else where.host
        self.address = f"{host}:{port}"
        is_open_to_all = ip_address(bound).is_unspecified
        scheme = "https" if self._tls else "http"
        self.url = f"{scheme}://{'localhost' if is_open_to_all else host}:{port}"

    async def start(self, peers: GatewayPeers, peer_tls: grpc.ChannelCredentials | None) -> None:
        self._upstreams = matchmaker, tables, coach, _ = [
            Upstream(
                name,
                channel_to(address, peer_tls),
                tuple(each for each in services if self._settings.console or not is_admin(each)),
                away,
            )
            for name, address, services, away in (
                ("matchmaker", peers.matchmaker_address, _MATCHMAKER, None),
                ("table service", peers.table_address, _TABLES, None),
                ("coach", peers.coach_address, _COACH, None),
                ("players service", peers.players_address, _PLAYERS, players_unavailable),
            )
        ]
        origins = self._settings.origins
        relay = Relay(self._upstreams, self._streams, over_tls=bool(self._tls))
        self._coaches = Coaches(peers.coach_address, peer_tls, coach, self._tasks)
        play = PlaySocket(tables, self._streams).converse
        shared = SharedSocket(Services(tables, matchmaker, self._coaches), self._streams).converse
        sockets = {
            "play": SocketEndpoint(table_pb2.PlayRequest, table_pb2.PlayResponse, play, origins),
            "socket": SocketEndpoint(SocketRequest, SocketResponse, shared, origins),
        }
        meter_this_loop()
        app = build_app(relay, sockets, origins, lambda: self._is_ready, self._pages)
        self.metering = Metering(Framing(app, self._settings.ancestors), self._where)
        config = uvicorn.Config(
            self.metering,
            headers=RESPONSE_HEADERS,
            http=RequestTimeoutProtocol,
            ws=BoundedSocketProtocol,
            ws_max_size=TRANSPORT_MESSAGE_BYTES,
            ws_per_message_deflate=False,
            ws_ping_interval=PING_SECONDS,
            ws_ping_timeout=PING_SECONDS,
            lifespan="off",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            limit_concurrency=self._settings.http_connections + 1,  # It counts the new connection.
            timeout_keep_alive=IDLE_SECONDS,
            timeout_graceful_shutdown=GRACE_SECONDS,
        )
        _log_failures_of_uvicorn()
        # `Server.serve` would install its own signal handlers.
        config.load()
        config.ssl = self._tls
        self._http = uvicorn.Server(config)
        self._http.lifespan = config.lifespan_class(config)
        await self._http.startup([self._listener])
        self._tasks.start(self._http.main_loop())
        self._tasks.keep_running(LoopLag().keep_measuring)
        self._tasks.keep_running(self._coaches.keep_finding)
        metrics.READY.set(1)

    async def stop(self) -> None:
        self._is_ready = False
        metrics.READY.set(0)
        await asyncio.sleep(self._where.drain_delay)
        await self._tasks.stop()
        stopped = asyncio.create_task(self._http.shutdown())
        await asyncio.sleep(0)  # Reject new calls first, or browsers would resume right here.
        self._streams.drain()
        await stopped
        await self._coaches.close()
        for upstream in self._upstreams:
            await upstream.channel.close()


class _StructlogHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # A text frame that is not UTF-8 is the client's fault, and closes its socket.
        if record.funcName != "send_receive_event_to_app":
            log.error("http server failed", cause=record.getMessage(), exc_info=record.exc_info)


def _log_failures_of_uvicorn() -> None:
    """Not its warnings: any client can cause as many of those as they like."""
    logger = logging.getLogger("uvicorn.error")
    logger.handlers, logger.propagate = [_StructlogHandler()], False
    logger.setLevel(logging.ERROR)
