"""Makes a command of work on the account that this machine plays as."""

from collections.abc import Awaitable, Callable
from typing import Annotated, Any

import typer

from bura_cli.hosting.data_folder import data_folder
from bura_cli.options.choices import DataOption
from bura_cli.options.shared_flags import with_flags_of
from bura_cli.running import run
from bura_cli.session.connecting import (
    CaOption,
    Endpoints,
    PlayersServerOption,
    ServerOption,
    TlsOption,
    connect_to,
)
from bura_cli.session.sign_ins import own_name, resume_saved


def own_account_command(work: Callable[..., Awaitable[None]]) -> Callable[..., None]:
    """`work` takes a `Client` first, which is signed in."""

    def sign_in_and_work(
        *,
        name: Annotated[
            str | None, typer.Option(envvar="BURA_NAME", help="The name that you play under.")
        ] = None,
        sign_in: Annotated[
            bool, typer.Option("--sign-in", help="Ask for that name's password.")
        ] = False,
        server: ServerOption = None,
        tls: TlsOption = False,
        ca: CaOption = None,
        players_server: PlayersServerOption = None,
        data: DataOption = None,
        **own: Any,
    ) -> None:
        folder, who = data_folder(data), name or own_name()
        password = sign_in and typer.prompt(f"Password for {who}", hide_input=True, err=True)

        async def connect_and_work() -> None:
            where = Endpoints(server, tls, ca, players_server=players_server)
            has_played_here = (folder / "secret").is_file()
            async with connect_to(where, folder, has_played_here, 15) as (client, server_name):
                if password:
                    await client.sign_in(who, password)
                else:
                    await resume_saved(client, folder, server_name, who)
                await work(client, **own)

        run(connect_and_work())

    return with_flags_of(work, sign_in_and_work)
