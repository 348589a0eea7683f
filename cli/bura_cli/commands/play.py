"""bura play"""

import getpass
import sys
from typing import Annotated

import typer

from bura_cli.choices import (
    DataOption,
    LevelOption,
    SukhoiOption,
    TargetOption,
    VariantName,
)
from bura_cli.data_folder import data_folder
from bura_cli.failure import Failure
from bura_cli.reaching import ServerOption, TlsOption, reach
from bura_cli.running import run
from bura_cli.sign_ins import signed_in
from bura_client import Client, Table
from bura_client.notation import variant_text
from bura_rules.levels import Level
from bura_terminal.app import TableApp


def command(
    variant: Annotated[
        VariantName | None,
        typer.Option(case_sensitive=False, help="Which game. Default: three-card."),
    ] = None,
    target: TargetOption = 11,
    sukhoi: SukhoiOption = False,
    queue: Annotated[bool, typer.Option("--queue", help="Wait for other people.")] = False,
    level: LevelOption = Level.NORMAL,
    pace: Annotated[
        float, typer.Option(min=0, max=10, help="The computer's seconds a move.")
    ] = 1.2,
    new: Annotated[
        bool, typer.Option("--new", help="Do not return to an unfinished match.")
    ] = False,
    name: Annotated[
        str | None, typer.Option(envvar="BURA_NAME", help="What others call you.")
    ] = None,
    server: ServerOption = None,
    tls: TlsOption = False,
    data: DataOption = None,
) -> None:
    """Against the computer, unless you ask for people. With no server, it starts its own."""
    if not sys.stdin.isatty() or not sys.stdout.isatty():
        raise Failure("bura play needs a terminal. For a match without one, try bura demo.")

    async def find_table(client: Client) -> Table:
        for seating in [] if new else await client.live_tables():
            if variant is None or variant_text(seating.rules.variant) == variant.value:
                table = await client.join(seating.table_id)
                has_others = sum(not player.computer for player in table.info.players) > 1
                if not table.view.HasField("match_result") and (has_others or not queue):
                    return table
                await table.close()
        game = (variant or VariantName.THREE_CARD).value
        if not queue:
            return await client.play_computer(
                game, target=target, sukhoi=sukhoi, level=level.value, pace=pace
            )
        print(f"Waiting for others who want {game} to {target}. Ctrl-C leaves the queue.")
        return await client.find_match(game, target=target, sukhoi=sukhoi)

    async def play() -> None:
        folder = data_folder(data)
        async with (
            reach(server, tls, folder) as (client, server_name),
            signed_in(client, folder, server_name, name or _own_name()),
        ):
            print(await TableApp(client, await find_table(client)).run_async() or "")

    run(play())


def _own_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "Guest"
