"""One gRPC port, with health and reflection, from start to drain."""

import asyncio
import errno
import socket
from collections.abc import Sequence
from ipaddress import ip_address
from typing import Protocol

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from bura_serving import metrics
from bura_serving.auth.channels import channel_to
from bura_serving.auth.feed import Feed, Fetch, Reader
from bura_serving.auth.peers import Peer
from bura_serving.auth.revocations import Revocations
from bura_serving.auth.tls import peer_credentials, server_credentials
from bura_serving.auth.tokens import Role, Tokens
from bura_serving.calls.budgets import budgets_for_calls
from bura_serving.calls.limits import TRANSPORT_MESSAGE_BYTES as TRANSPORT_MESSAGE_BYTES
from bura_serving.calls.rpc import Api, Middleware
from bura_serving.errors import CannotStart
from bura_serving.runtime.cpu import meter_this_loop
from bura_serving.runtime.descriptors import keep_checking_descriptors
from bura_serving.runtime.lag import LoopLag
from bura_serving.runtime.pacing import Pacer
from bura_serving.runtime.tasks import Tasks, every_loop_runs
from bura_serving.settings import ServerSettings

LIVENESS = "liveness"
GRACE_SECONDS = 5

_OPTIONS = (
    ("grpc.so_reuseport", 0),  # Otherwise a second server silently shares the port.
    ("grpc.keepalive_time_ms", 10_000),
    ("grpc.http2.ping_timeout_ms", 10_000),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.keepalive_permit_without_calls", 1),
    ("grpc.http2.min_ping_interval_without_data_ms", 2000),
    # Everyone reconnects at once after a restart, and by default gRPC cancels all but 1,000.
    ("grpc.server.max_pending_requests", 50_000),
    ("grpc.server.max_pending_requests_hard_limit", 60_000),
)


class Service(Protocol):
    @property
    def apis(self) -> Sequence[Api]: ...

    @property
    def is_ready(self) -> bool: ...

    async def start(self) -> None:
        """Returns once it can serve."""

    def drain(self) -> None:
        """Ends its streams, so that their clients resume elsewhere."""

    async def stop(self) -> None: ...


class Server:
    """Binds its port on construction, so that a busy port is found before slow work."""

    def __init__(
        self,
        settings: ServerSettings,
        calls_itself: bool = False,
        max_message_bytes: int = TRANSPORT_MESSAGE_BYTES,
    ) -> None:
        """gRPC has one limit on a message's size for a whole port. So a server that `calls_itself`
        takes `max_message_bytes` only at `inner_address`, which other machines cannot reach."""
        others = [settings.other_secret.get_secret_value()] if settings.other_secret else []
        self.tokens = Tokens(settings.secret.get_secret_value(), others)
        self.revocations = Revocations()
        self.budgets = budgets_for_calls(settings)
        self._pacer = Pacer()
        self.lag = LoopLag(self._pacer)
        self._settings = settings
        self._services: list[Service] = []
        self._peers: list[Peer] = []
        self._peer_tls = None if calls_itself else peer_credentials(settings)
        self._tasks = Tasks()
        self._health = health.aio.HealthServicer()
        self._host = f"[{settings.host}]" if ":" in settings.host else settings.host
        age_ms = int(settings.max_connection_age * 1000)
        ageing = [("grpc.max_connection_age_ms", age_ms)] if age_ms else []
        public_bytes = TRANSPORT_MESSAGE_BYTES if calls_itself else max_message_bytes
        self._grpc = _grpc_server(public_bytes, *ageing)
        self._ports = [self._grpc]
        tls = server_credentials(settings)
        self.port = self._listen(self._grpc, settings.port, "--port", tls)
        self.address = f"{self._host}:{self.port}"
        self.is_open_in_clear = not tls and not _is_loopback(settings.host)
        """Whether other machines can call it without TLS."""
        loopback = {"0.0.0.0": "127.0.0.1", "[::]": "[::1]"}.get(self._host, self._host)
        self.own_address = f"{loopback}:{self.port}"
        """Where this machine reaches the server."""
        if calls_itself:
            self._ports.append(inner := _grpc_server(max_message_bytes))
            self.inner_address = f"127.0.0.1:{inner.add_insecure_port('127.0.0.1:0')}"
            if tls:  # Its certificate does not name the loopback address.
                self.own_address = self.inner_address
        self._probes = None
        if settings.probe_port:
            self._probes = _grpc_server(TRANSPORT_MESSAGE_BYTES)
            self._listen(self._probes, settings.probe_port, "--probe-port")
            health_pb2_grpc.add_HealthServicer_to_server(self._health, self._probes)
        self._stop_metrics = metrics.serve_metrics(settings.host, settings.metrics_port)

    def peer(self, address: str, own_name: str) -> Peer:
        """It is closed when the server stops."""
        self._peers.append(Peer(channel_to(address, self._peer_tls), self.tokens, own_name))
        return self._peers[-1]

    def follow_feed(self, fetch: Fetch, *readers: Reader) -> Feed:
        """It keeps this server's revocations up to date, besides what the `readers` do."""
        feed = Feed(fetch, self.revocations.read, *readers)
        self._tasks.keep_running(feed.keep_following)
        return feed

    async def start(self, services: Sequence[Service]) -> None:
        meter_this_loop()
        middleware = Middleware(
            self._settings, self.tokens, self.revocations, self._pacer, self.budgets
        )
        apis = [api for service in services for api in service.apis]
        handlers = [middleware.handler(api) for api in apis]
        listed = [api.descriptor.full_name for api in apis if api.role is not Role.SERVICE]
        for port in self._ports:
            port.add_generic_rpc_handlers(handlers)
            health_pb2_grpc.add_HealthServicer_to_server(self._health, port)
            reflection.enable_server_reflection(
                [*listed, health.SERVICE_NAME, reflection.SERVICE_NAME], port
            )
        for service in services:
            self._services.append(service)
            await service.start()
        await self._report_health()
        for port in reversed(self._ports):
            await port.start()
        if self._probes:
            await self._probes.start()
        self._tasks.keep_running(self.lag.keep_measuring)
        self._tasks.keep_running(keep_checking_descriptors)
        self._tasks.keep_running(self._keep_reporting_health)

    async def stop(self) -> None:
        await self._tasks.stop()
        await self._report_health(draining=True)
        await asyncio.sleep(self._settings.drain_delay)
        stopped = asyncio.gather(*(port.stop(GRACE_SECONDS) for port in self._ports))
        await asyncio.sleep(0)  # Reject new calls first, or clients would resume right here.
        for service in self._services:
            service.drain()
        await stopped
        for service in self._services:
            await service.stop()
        for peer in self._peers:
            await peer.close()
        if self._probes:
            await self._probes.stop(0)
        self._stop_metrics()

    def _listen(
        self,
        server: grpc.aio.Server,
        port: int,
        flag: str,
        tls: grpc.ServerCredentials | None = None,
    ) -> int:
        check_port(self._settings.host, port, flag)
        address = f"{self._host}:{port}"
        try:
            return (
                server.add_secure_port(address, tls) if tls else server.add_insecure_port(address)
            )
        except RuntimeError:
            raise CannotStart(f"Cannot listen on {address}.") from None

    async def _keep_reporting_health(self) -> None:
        reported = None
        while True:
            state = [every_loop_runs(), *(service.is_ready for service in self._services)]
            if state != reported:
                reported = state
                await self._report_health()
            await asyncio.sleep(0.1)

    async def _report_health(self, draining: bool = False) -> None:
        ready = {
            api.descriptor.full_name: service.is_ready and not draining
            for service in self._services
            for api in service.apis
        }
        metrics.READY.set(all(ready.values()))
        response = health_pb2.HealthCheckResponse
        for name, is_up in {**ready, "": all(ready.values()), LIVENESS: every_loop_runs()}.items():
            await self._health.set(name, response.SERVING if is_up else response.NOT_SERVING)


def _grpc_server(max_message_bytes: int, *options: tuple[str, int]) -> grpc.aio.Server:
    limit = ("grpc.max_receive_message_length", max_message_bytes)
    return grpc.aio.server(options=[*_OPTIONS, limit, *options])


def _is_loopback(host: str) -> bool:
    return all(ip_address(found[4][0]).is_loopback for found in socket.getaddrinfo(host, None))


def check_port(host: str, port: int, flag: str) -> None:
    """gRPC's own failure is several lines that do not name the cause."""
    try:
        family, kind, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        with socket.socket(family, kind) as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind(address)
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise CannotStart(f"Port {port} is in use. Choose another with {flag}.") from None
        cause = getattr(error, "strerror", None) or error
        raise CannotStart(f"Cannot listen on {host!r}, port {port}: {cause}.") from None
