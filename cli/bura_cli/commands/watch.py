"""bura watch"""

import sys
from typing import Annotated

import typer
from rich.console import Console

from bura_cli.files.message_output import print_message
from bura_cli.hosting.data_folder import data_folder
from bura_cli.options.choices import DataOption, JsonOption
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
from bura_cli.session.sign_ins import signed_in
from bura_client import Client, Table
from bura_terminal.app import TableApp
from bura_terminal.narration import Narrator, listing_text

_MAX_LISTED = 100


def command(
    table: Annotated[str, typer.Argument(metavar="[TABLE]", help="An id from the list.")] = "",
    as_json: JsonOption = False,
    server: ServerOption = None,
    tls: TlsOption = False,
    ca: CaOption = None,
    table_server: TableServerOption = None,
    players_server: PlayersServerOption = None,
    data: DataOption = None,
) -> None:
    """A spectator sees only what all the seats know. Piped, it narrates the match line by line."""

    async def watch() -> None:
        folder = data_folder(data)
        where = Endpoints(server, tls, ca, table_server, players_server=players_server)
        async with (
            connect_to(where, folder) as (client, server_name),
            signed_in(client, folder, server_name, "Spectator"),
        ):
            if not table:
                await _list(client, as_json)
            elif as_json or not sys.stdout.isatty() or not sys.stdin.isatty():
                await _narrate(await client.watch(table.strip().lower()), as_json)
            else:
                print(
                    await TableApp(client, await client.watch(table.strip().lower())).run_async()
                    or ""
                )

    run(watch())


async def _list(client: Client, as_json: bool) -> None:
    count = 0
    async for listed in client.public_tables(page_size=_MAX_LISTED):
        print_message(listed, as_json, listing_text(listed.table))
        if (count := count + 1) == _MAX_LISTED:
            break
    if not as_json:
        activity = await client.activity()
        print("To watch one: bura watch TABLE" if count else "No public table is in play.")
        print(f"{activity.players_playing} playing, and {activity.players_waiting} waiting.")


async def _narrate(table: Table, as_json: bool) -> None:
    narrator, console = Narrator(table.info), Console(highlight=False, soft_wrap=True)
    async for update in table.updates():
        if as_json:
            print_message(update)
        elif update.HasField("snapshot"):
            print(listing_text(table.info))
            if table.view.HasField("match_result"):
                print(narrator.match_result(table.view))
        else:
            for line in narrator.lines(update.event):
                console.print(line)
