"""Makes a command of a call to the operators' API."""

from collections.abc import Awaitable, Callable
from typing import Annotated, Any

import typer

from bura_cli.commands.admin.tokens import SecretOption, make_token
from bura_cli.hosting.data_folder import (
    data_folder,
)
from bura_cli.options.choices import DataOption
from bura_cli.options.shared_flags import with_flags_of
from bura_cli.running import run
from bura_cli.session.connecting import (
    CaOption,
    Endpoints,
    PlayersServerOption,
    ServerOption,
    TableServerOption,
    TlsOption,
    connect_to,
)
from bura_serving.auth.tokens import Role

TokenOption = Annotated[
    str | None,
    typer.Option(
        envvar="BURA_TOKEN",
        help="From bura admin token or sign-in. Default: one made from the secret.",
    ),
]
ReasonOption = Annotated[str, typer.Option(help="For the audit log. Staff must give one.")]
Operation = Callable[..., Awaitable[None]]

_TIMEOUT_SECONDS = 15


def operation(operate: Operation) -> Callable[..., None]:
    """Makes a command of a coroutine that takes an `Admin` first, adding the flags to reach one."""

    def connect_and_operate(
        *,
        server: ServerOption = None,
        tls: TlsOption = False,
        ca: CaOption = None,
        table_server: TableServerOption = None,
        players_server: PlayersServerOption = None,
        token: TokenOption = None,
        secret: SecretOption = None,
        data: DataOption = None,
        **own: Any,
    ) -> None:
        async def work() -> None:
            where = Endpoints(server, tls, ca, table_server, players_server=players_server)
            async with connect_to(where, data_folder(data), patience=_TIMEOUT_SECONDS) as (
                client,
                _,
            ):
                await operate(client.as_operator(credential), **own)

        credential = token or make_token(Role.OPERATOR, 1, secret, data)
        run(work())

    return with_flags_of(operate, connect_and_operate)
