"""Live tables, and stopping new ones."""

from enum import Enum
from typing import Annotated

import typer

from bura.v1 import table_pb2
from bura_cli.commands.admin.operation import ReasonOption, operation
from bura_cli.files.message_output import print_message
from bura_cli.options.choices import JsonOption
from bura_client import Admin
from bura_terminal.narration import Narrator, listing_text

TableId = Annotated[str, typer.Argument(metavar="TABLE")]


class Switch(Enum):
    ON = "on"
    OFF = "off"


@operation
async def tables(admin: Admin, as_json: JsonOption = False) -> None:
    """List the live tables, private ones included."""
    count = 0
    async for listed in admin.tables():
        print_message(listed, as_json, listing_text(listed.table))
        count += 1
    if not as_json:
        print(f"Live tables: {count}.")


@operation
async def inspect_table(admin: Admin, table: TableId, as_json: JsonOption = False) -> None:
    """Show a table as a spectator sees it, with its accounts and chat."""
    found = await admin.inspect_table(table)
    info, view = found.snapshot.table, found.snapshot.view
    ending = (
        Narrator(info).match_result(view)
        if view.HasField("match_result")
        else f"To act: seats {list(view.seats_to_act)}."
    )
    lines = [
        listing_text(info),
        f"Hand {view.hand_number}, score {view.score[0]}-{view.score[1]}. {ending}",
    ]
    for seat, (player, here) in enumerate(zip(info.players, found.presence.seats, strict=True)):
        where = "here" if here.connected else "away"
        lines.append(f"  seat {seat}  {player.account_id:20}  {where}  {player.name}")
    print_message(
        found, as_json, "\n".join([*lines, *(chat_line(each, info) for each in found.chat)])
    )


@operation
async def end_table(admin: Admin, table: TableId, reason: ReasonOption = "") -> None:
    """Cancel a match, so that it counts for nothing."""
    await admin.end_table(table, reason)
    print(f"The match at {table} is cancelled.")


@operation
async def maintenance(
    admin: Admin,
    switch: Annotated[Switch, typer.Argument(metavar="on|off", case_sensitive=False)],
    notice: Annotated[str, typer.Option(help="Players are shown it: with off, for an hour.")] = "",
) -> None:
    """Stop new matches while running ones finish, or allow them again."""
    live = await admin.set_maintenance(switch is Switch.ON, notice)
    print(f"Maintenance is {switch.value}. Live tables: {live}.")


def chat_line(message: table_pb2.ChatMessage, table: table_pb2.Table) -> str:
    return f"  | seat {message.seat}, {table.players[message.seat].name}: {message.text}"
