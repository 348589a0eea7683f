"""The line that a player types chat into, and its few commands."""

from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.widgets import Input

from bura.v1 import table_pb2
from bura_client import Table
from bura_terminal.drawing import plain
from bura_terminal.narration import Narrator

_COMMANDS = "/mute NAME, /unmute NAME and /report NAME why"


class ChatLine(Input):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close", "Back to the cards")]

    def __init__(self) -> None:
        super().__init__(
            placeholder=f"To everyone. Also {_COMMANDS}.", max_length=300, compact=True
        )
        self.display = False

    def open(self, text: str = "") -> None:
        self.display, self.value = True, text or self.value
        self.focus()

    def action_close(self) -> None:
        self.display = False
        self.blur()


def chat_text(message: table_pb2.ChatMessage, narrator: Narrator) -> Text:
    return Text.assemble(
        (f"{narrator.names[message.seat]}: ", "bold cyan"), (plain(message.text), "cyan")
    )


async def send_line(line: str, table: Table, narrator: Narrator) -> str:
    """Returns what to tell the player, if anything."""
    command, _, rest = line.strip().partition(" ")
    if (command := command.lower()) not in ("/mute", "/unmute", "/report"):
        await table.say(line)
        return ""
    others = {
        name: seat
        for seat, name in enumerate(narrator.names)
        if seat != table.seat and not table.info.players[seat].computer
    }
    named = [name for name in others if rest.casefold().startswith(name.casefold())]
    if not named and len(others) != 1:
        return f"Name one of: {', '.join(others)}." if others else "Nobody else here is a person."
    name = max(named or others, key=len)
    if command == "/report":
        await table.report(others[name], rest[len(name) :] if named else rest)
        return f"You have reported {name}."
    await table.mute(others[name], command == "/mute")
    if table.presence.seats and table.presence.seats[others[name]].blocked:
        return f"You have blocked {name}, so you do not get their chat."
    return f"You have {command[1:]}d {name}."
