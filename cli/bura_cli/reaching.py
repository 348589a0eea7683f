"""Reaching a server for a player: the one named, the one running here, or one of our own."""

import logging
import socket
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

import bura_client
from bura_cli.data_folder import running_address
from bura_cli.failure import Failure
from bura_client.client import DEFAULT_SERVER
from bura_terminal.drawing import plain

ServerOption = Annotated[
    str | None, typer.Option(envvar="BURA_SERVER", metavar="HOST:PORT", help="The service to use.")
]
TlsOption = Annotated[bool, typer.Option("--tls", envvar="BURA_TLS", help="Reach it over TLS.")]

_USUAL_PORT = 50051


class Reached(NamedTuple):
    client: bura_client.Client
    name: str
    """What its sign-ins are saved under."""


@asynccontextmanager
async def reach(server: str | None, tls: bool, data: Path) -> AsyncIterator[Reached]:
    async with AsyncExitStack() as exits:
        address, name = server, server
        if not server:
            address, name = running_address(data), "own"
            if not address and _is_listening(_USUAL_PORT):
                address = name = DEFAULT_SERVER
        if not address:
            address = await _start_own_stack(data, exits)
        try:
            client = await exits.enter_async_context(bura_client.connect(address, tls=tls))
            yield Reached(client, name or address)
        except bura_client.BuraError as error:
            raise Failure(plain(str(error))) from None


async def _start_own_stack(data: Path, exits: AsyncExitStack) -> str:
    from bura_cli.stack import stack
    from bura_serving.logs import configure_logging

    print("No server is running here, so starting one for as long as you play.")
    configure_logging(logging.CRITICAL)  # The table is about to take over the screen.
    return (await exits.enter_async_context(stack(data, {}))).server.own_address


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
