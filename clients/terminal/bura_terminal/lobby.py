"""Waiting for friends: an invitation's seats, until its match starts."""

from collections.abc import Awaitable, Iterable
from contextlib import suppress
from typing import ClassVar

from rich.text import Text
from textual import work
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Footer, Static

from bura.v1 import invitation_pb2 as api
from bura_client import BuraError, Client, Invitation, house_of, house_text
from bura_terminal.drawing import plain
from bura_terminal.keyboards import on_any_keyboard
from bura_terminal.narration import marked_name, terms_text


class LobbyApp(App[str]):
    """Exits with nothing once the invitation closes, or else with why the player has left.

    A player who has not joined reads the terms first. Enter then takes `seat`, or any free one.
    """

    CSS = """
    #lobby { padding: 1 2; height: 1fr; background: #14532d; }
    #prompt { padding: 0 2; color: #ffb4ab; }
    """
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(str(seat + 1), f"sit({seat})", show=False) for seat in range(4)),
        Binding("enter", "accept", "Sit down"),
        Binding(on_any_keyboard("s"), "start", "Start now"),
        Binding(on_any_keyboard("q"), "leave", "Leave"),
        Binding("ctrl+c", "leave", show=False, priority=True),
    ]

    def __init__(
        self, client: Client, invitation: Invitation, join_command: str, seat: int | None = None
    ) -> None:
        super().__init__()
        self._invitation = invitation
        self._client = client
        self._account_id = client.credentials.account.id
        self._seat = seat
        self._descriptions: dict[str, str] = {}
        self._join_command = join_command

    def compose(self) -> ComposeResult:
        yield Static(self._text(self._invitation.info), id="lobby")
        yield Static(id="prompt")
        yield Footer()

    def on_mount(self) -> None:
        self._follow()
        if house_of(self._invitation.info.options.rules):
            self._describe_house_rules()

    @property
    def _has_joined(self) -> bool:
        seats = self._invitation.info.seats
        return any(seat.joined and seat.player.account_id == self._account_id for seat in seats)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "accept":
            return not self._has_joined
        return action != "start" or self._invitation.info.host_id == self._account_id

    def action_accept(self) -> None:
        self._try(self._invitation.join(self._seat))

    def action_sit(self, seat: int) -> None:
        info = self._invitation.info
        if seat >= len(info.seats):
            return
        if info.host_id == self._account_id and info.seats[seat].HasField("player"):
            self._try(self._invitation.assign_seat(self._account_id, seat))
        else:
            self._try(self._invitation.join(seat))

    def action_start(self) -> None:
        self._try(self._invitation.start())

    @work
    async def action_leave(self) -> None:
        if self._has_joined:
            await self._try(self._invitation.leave()).wait()
        self.exit("You have left.")

    @work
    async def _try(self, call: Awaitable[None]) -> None:
        try:
            await call
        except BuraError as error:
            self.query_one("#prompt", Static).update(Text(plain(str(error))))

    @work
    async def _describe_house_rules(self) -> None:
        with suppress(BuraError):  # Their names are shown already.
            offered = (await self._client.house_rules()).house_rules
            self._descriptions = {rule.name: plain(rule.description) for rule in offered}
            self.query_one("#lobby", Static).update(self._text(self._invitation.info))

    @work
    async def _follow(self) -> None:
        seats = self._invitation.info.seats
        try:
            async for info in self._invitation.changes():
                self.query_one("#lobby", Static).update(self._text(info))
                if _sitters(info.seats) != _sitters(seats):  # A refusal is then out of date.
                    self.query_one("#prompt", Static).update("")
                seats = info.seats
                self.refresh_bindings()
        except BuraError as error:
            self.exit(plain(str(error)), return_code=1)
        else:
            self.exit("")

    def _terms(self, options: api.TableOptions) -> Text:
        house = house_of(options.rules)
        heading = terms_text(options.rules, options.rated) + ", with house rules:" * bool(house)
        text = Text.assemble((heading, "bold"), "\n")
        for name, value in house.items():
            text.append(house_text({name: value}), "yellow")
            text.append(f"  {self._descriptions.get(name, '')}\n")
        return text.append("\n")

    def _text(self, info: api.Invitation) -> Text:
        text = self._terms(info.options)
        if info.host_id and self._has_joined:
            text.append("Friends join with:  ").append(
                f"{self._join_command} {info.code}\n\n", "bold yellow"
            )
        for number, seat in enumerate(info.seats):
            side = f"side {'AB'[number % 2]}  " if len(info.seats) == 4 else ""
            text.append(f"  {number + 1}  {side}", "#9db7e8")
            text.append(
                marked_name(seat.player) if seat.HasField("player") else "free",
                "bold" if seat.joined else "dim",
            )
            is_awaited = seat.HasField("player") and not seat.joined
            note = (
                " (you)"
                if seat.player.account_id == self._account_id
                else " (yet to accept)" * is_awaited
            )
            whereabouts = " (in another match)" if seat.playing else " (not here)" * seat.absent
            text.append(f"{note}{whereabouts}\n")
        if not info.host_id and info.cancellation.cause == api.CANCELLATION_CAUSE_DECLINED:
            return text.append("\nThe rematch was declined. Press Enter to offer it again.")
        if not info.host_id:
            return text.append("\nThe rematch starts when everyone has accepted.")
        if info.host_id == self._account_id:
            text.append("\nPress a number to change seats, or to swap with whoever is there.")
        elif self._has_joined:
            text.append("\nPress a number to change seats.")
        else:
            text.append("\nPress Enter to sit down on these terms.", "bold yellow")
        if info.options.start_when_full:
            text.append(" The match starts when the table is full.")
        if info.host_id == self._account_id:
            text.append("\nPress s to start now, with the computer in the free seats.")
        return text


def _sitters(seats: Iterable[api.InvitedSeat]) -> list[str]:
    return [seat.player.account_id for seat in seats]
