"""bura recover"""

from typing import Annotated

import typer

from bura_cli.hosting.data_folder import data_folder
from bura_cli.options.choices import DataOption
from bura_cli.running import run
from bura_cli.session.connecting import (
    CaOption,
    Endpoints,
    PlayersServerOption,
    ServerOption,
    TlsOption,
    connect_to,
)
from bura_cli.session.sign_ins import own_name, show_recovery_code, signed_in


def command(
    name: Annotated[
        str | None, typer.Option(envvar="BURA_NAME", help="The name that you play under.")
    ] = None,
    new_code: Annotated[
        bool, typer.Option("--new-code", help="You know the password, and want a new code.")
    ] = False,
    server: ServerOption = None,
    tls: TlsOption = False,
    ca: CaOption = None,
    players_server: PlayersServerOption = None,
    data: DataOption = None,
) -> None:
    """This machine is signed in afterwards."""
    folder, who = data_folder(data), name or own_name()
    code = "" if new_code else typer.prompt(f"Recovery code for {who}", err=True)
    password = typer.prompt(
        f"Password for {who}" if new_code else "New password",
        hide_input=True,
        confirmation_prompt=not new_code,
        err=True,
    )

    async def recover() -> None:
        where = Endpoints(server, tls, ca, players_server=players_server)
        has_played_here = (folder / "secret").is_file()
        async with connect_to(where, folder, has_played_here, 15) as (client, server_name):
            if not new_code:
                await client.recover_account(who, code, password)
                print("Your password is changed, and your other devices are signed out.")
                show_recovery_code(client.recovery_code)
            async with signed_in(client, folder, server_name, who, password):
                if new_code:
                    show_recovery_code(await client.renew_recovery_code(password))

    run(recover())
