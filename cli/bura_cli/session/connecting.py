"""Connecting to a server: the one named, the one running on this machine, or a new one."""

import logging
import socket
import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Annotated, NamedTuple

import grpc
import typer

import bura_client
from bura_cli.failure import Failure
from bura_cli.hosting.data_folder import running_address
from bura_client.client import DEFAULT_SERVER
from bura_terminal.drawing import plain

ServerOption = Annotated[
    str | None, typer.Option(envvar="BURA_SERVER", metavar="HOST:PORT", help="The service to use.")
]
TlsOption = Annotated[bool, typer.Option("--tls", envvar="BURA_TLS", help="Reach it over TLS.")]
CaOption = Annotated[
    Path | None,
    typer.Option(
        envvar="BURA_CA",
        metavar="FILE",
        exists=True,
        dir_okay=False,
        help="Reach it over TLS, trusting this authority.",
    ),
]
TableServerOption = Annotated[
    str | None,
    typer.Option(
        envvar="BURA_TABLE_SERVER", metavar="HOST:PORT", help="Its tables, if no proxy is in front."
    ),
]
CoachServerOption = Annotated[
    str | None,
    typer.Option(
        envvar="BURA_COACH_SERVER", metavar="HOST:PORT", help="Its coach, if no proxy is in front."
    ),
]
PlayersServerOption = Annotated[
    str | None,
    typer.Option(
        envvar="BURA_PLAYERS_SERVER",
        metavar="HOST:PORT",
        help="Its players service, if no proxy is in front.",
    ),
]

_DEFAULT_PORT = 50051


class Endpoints(NamedTuple):
    server: str | None
    tls: bool = False
    ca: Path | None = None
    table_server: str | None = None
    coach_server: str | None = None
    players_server: str | None = None

    @property
    def credentials(self) -> grpc.ChannelCredentials | bool:
        return grpc.ssl_channel_credentials(self.ca.read_bytes()) if self.ca else self.tls


class Connection(NamedTuple):
    client: bura_client.Client
    name: str
    """The key under which sign-ins to this server are saved."""


@asynccontextmanager
async def connect_to(
    where: Endpoints, data: Path, may_start: bool = False, patience: float = 300
) -> AsyncIterator[Connection]:
    async with AsyncExitStack() as exits:
        address, name, tls = where.server, where.server, where.credentials
        if not address and (address := running_address(data)):
            name, tls = "own", False
        elif not address and (_is_listening(_DEFAULT_PORT) or not may_start):
            address = name = DEFAULT_SERVER
        elif not address:
            address, name, tls = await _start_own_stack(data, exits), "own", False
        connecting = bura_client.connect(
            address,
            table_server=where.table_server,
            coach_server=where.coach_server,
            players_server=where.players_server,
            tls=tls,
            patience=patience,
        )
        try:
            yield Connection(await exits.enter_async_context(connecting), name or address)
        except bura_client.BuraError as error:
            raise Failure(plain(str(error))) from None


async def _start_own_stack(data: Path, exits: AsyncExitStack) -> str:
    from bura_cli.hosting.stack import stack
    from bura_serving.logs import configure_logging

    print(
        "No server is running here, so starting one for as long as it is needed.", file=sys.stderr
    )
    configure_logging(logging.CRITICAL)  # The table is about to take over the screen.
    return (await exits.enter_async_context(stack(data, {}))).server.own_address


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
