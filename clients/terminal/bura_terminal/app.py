"""The Textual table."""

import asyncio
import time
from typing import ClassVar

from rich.text import Text
from textual import work
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Button, Footer, Input, RichLog, Static

from bura.v1 import coach_pb2, table_pb2
from bura.v1 import game_pb2 as game
from bura_client import BuraError, Client, Table, house_of
from bura_client.notation import verb_text
from bura_notation import CALL_NAMES
from bura_terminal import table_panels
from bura_terminal.chat import ChatLine, chat_text, send_line
from bura_terminal.claims import claim_warning
from bura_terminal.coach_panel import advice_text
from bura_terminal.drawing import plain, verb_name
from bura_terminal.hand import HandWidget
from bura_terminal.keyboards import RUSSIAN_F, on_any_keyboard, with_capitals
from bura_terminal.narration import Narrator, bura_phrase
from bura_terminal.notices import keep_telling

VERB_KEYS = {
    game.VERB_BURA: "u",
    game.VERB_LEAD: "l",
    game.VERB_BEAT: "b",
    game.VERB_THROW: "t",
    game.VERB_MALYUTKA: "m",
    game.VERB_DECLARE: "d",
    game.VERB_ACCEPT: "a",
    game.VERB_FOLD: "f",
    game.VERB_RAISE: "r",
}
_CARD_VERBS = (game.VERB_LEAD, game.VERB_BEAT, game.VERB_THROW)
_RESIGN_TWICE_WITHIN = 3


class TableApp(App[str]):
    """For a seat or a spectator. Exits with a line to leave on the screen."""

    CSS_PATH = "table.tcss"
    TITLE = "Bura"
    AUTO_FOCUS = None
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(str(place + 1), f"toggle_card({place})", show=False) for place in range(5)),
        *(
            Binding(on_any_keyboard(key), f"move({verb})", show=False)
            for verb, key in VERB_KEYS.items()
        ),
        Binding(with_capitals(RUSSIAN_F), "name_the_letter", show=False),
        Binding("enter", "lay", "Play picked"),
        Binding(on_any_keyboard("h"), "pick_advice", "Pick best"),
        Binding(on_any_keyboard("c"), "toggle_coach", "Coach"),
        Binding(on_any_keyboard("z"), "take_back", "Undo"),
        Binding("slash,full_stop", "chat", "Chat"),  # A Russian keyboard has a stop there.
        Binding(on_any_keyboard("x"), "resign", "Resign"),
        Binding(on_any_keyboard("w"), "claim", "Claim win"),
        Binding(on_any_keyboard("n"), "rematch", "Rematch"),
        Binding(on_any_keyboard("q"), "leave", "Leave"),
        Binding("ctrl+c", "leave", show=False, priority=True),
    ]

    def __init__(self, client: Client, table: Table, result_seconds: float = 3) -> None:
        super().__init__()
        self.table = table
        self.advice: coach_pb2.Advice | None = None
        self._client = client
        self._result_seconds = result_seconds
        self._narrator = Narrator(table.info)
        self._viewed_at = time.monotonic()
        self._moved_at: game.Position | None = None
        self._resign_asked_at = -float("inf")
        self._hand = HandWidget()
        self._chat = ChatLine()
        self._is_seated = table.view.HasField("seat")
        self.wants_rematch = False
        self.failure: BuraError | None = None
        self.fork: Table | None = None
        """Where to play on, after a take-back."""
        self._is_taking_back = False

    def compose(self) -> ComposeResult:
        yield Static(id="scoreboard")
        with Horizontal():
            with Vertical(id="felt"):
                yield from (Static(id=part) for part in ("seats", "centre", "taken"))
                yield self._hand
                yield Static(id="prompt")
                with Horizontal(id="moves"):
                    for verb in VERB_KEYS:
                        yield Button(id=verb_text(verb), compact=True, action=f"app.move({verb})")
            with Vertical(id="side"):
                yield Static(id="house")
                yield Static(id="coach")
                yield RichLog(id="log", wrap=True, min_width=20, max_lines=2000)
        yield self._chat
        yield Footer()

    def on_mount(self) -> None:
        self._panel("house").border_title = "House rules"
        self._panel("house").display = bool(house_of(self.table.info.rules))
        self._panel("coach").border_title = "Coach"
        self.query_one(RichLog).border_title = "Match"
        for widget in self.query("Button, RichLog"):
            widget.can_focus = False
        self._panel("coach").display = self._has_coach
        self._hand.display = self._is_seated
        self._show_view()
        self.set_interval(0.25, self._show_seats)
        self._follow()
        self.run_worker(keep_telling(self._client, self.query_one(RichLog).write), group="notices")

    @property
    def _has_coach(self) -> bool:
        return self._is_seated and not self.table.info.rated

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        is_over = self.table.view.HasField("match_result")
        if action in ("pick_advice", "toggle_coach"):
            return self._has_coach and not is_over
        if action == "claim":
            opponents = range(1 - self.table.seat % 2, len(self.table.info.players), 2)
            return self._is_seated and any(self.table.claim_in(s) is not None for s in opponents)
        if action == "take_back":
            return self._is_seated and sum(not p.computer for p in self.table.info.players) == 1
        if action in ("toggle_card", "move", "lay", "resign", "chat", "rematch"):
            return self._is_seated and is_over == (action == "rematch")
        return True

    def action_chat(self) -> None:
        self._chat.open()

    @work
    async def on_input_submitted(self, event: Input.Submitted) -> None:
        self._chat.clear()
        self._chat.action_close()
        try:
            if event.value.strip() and (
                answer := await send_line(event.value, self.table, self._narrator)
            ):
                self._prompt(answer)
        except BuraError as error:
            self._chat.open(event.value)
            self._prompt(str(error), refused=True)

    def action_rematch(self) -> None:
        self.wants_rematch = True
        self.action_leave()

    @work
    async def action_take_back(self) -> None:
        if self._is_taking_back:
            return
        self._is_taking_back = True
        try:
            self.fork = await self._client.take_back(self.table.id)
        except BuraError as error:
            self._is_taking_back = False
            self._prompt(str(error), refused=True)
        else:
            self.exit("")

    def action_toggle_card(self, place: int) -> None:
        self._hand.toggle(place)

    def action_lay(self) -> None:
        """Leads, or beats if the picked cards can, or else throws."""
        legal = [move for move in self.table.view.legal_moves if move.verb in _CARD_VERBS]
        fitting = [move for move in legal if list(move.cards) == self._hand.picked]
        if legal:
            self.action_move(fitting[0].verb if fitting else legal[-1].verb)

    def action_move(self, verb: game.Verb.ValueType) -> None:
        view = self.table.view
        if view.position != self._moved_at and not view.HasField("hand_result"):
            self._moved_at = view.position
            self._send(
                game.Move(verb=verb, cards=self._hand.picked if verb in _CARD_VERBS else []), view
            )

    def action_name_the_letter(self) -> None:
        if any(move.verb == game.VERB_FOLD for move in self.table.view.legal_moves):
            words = f"That is the Cyrillic {RUSSIAN_F}. Click accept or fold, or type in Latin."
            self._prompt(words, refused=True)

    def action_pick_advice(self) -> None:
        if self.advice and self.advice.moves:
            best = self.advice.moves[0].move
            self._hand.pick(list(best.cards))
            action = verb_text(best.verb)
            if best.verb == game.VERB_BURA:
                action = f"put down {bura_phrase(self.table.view)}"
            self._prompt(f"Press {VERB_KEYS[best.verb]} to {action}.")

    def action_toggle_coach(self) -> None:
        self._panel("coach").display = not self._panel("coach").display
        self._ask_coach()

    @work
    async def action_resign(self) -> None:
        asked_at, self._resign_asked_at = self._resign_asked_at, time.monotonic()
        if self._resign_asked_at - asked_at > _RESIGN_TWICE_WITHIN:
            self._prompt("Press x again to resign the whole match.", refused=True)
            return
        try:
            await self.table.resign()
        except BuraError as error:
            self._prompt(str(error), refused=True)

    @work
    async def action_claim(self) -> None:
        try:
            await self.table.claim_win()
        except BuraError as error:
            wait = f" Try in {error.retry_after:.0f} s." * bool(error.retry_after)
            self._prompt(f"{error}{wait}", refused=True)

    def action_leave(self) -> None:
        view = self.table.view
        if view.HasField("match_result"):
            self.exit(self._narrator.match_result(view))
        else:
            self.exit(
                "The match goes on." + " Run bura play to return to your seat." * self._is_seated
            )

    @work
    async def _follow(self) -> None:
        try:
            async for update in self.table.updates():
                await self._show_update(update)
        except BuraError as error:
            self.failure = error
            self.exit(plain(str(error)), return_code=1)

    async def _show_update(self, update: table_pb2.Update) -> None:
        if update.HasField("presence"):
            self.refresh_bindings()
            return
        if update.HasField("chat"):
            self.query_one(RichLog).write(chat_text(update.chat, self._narrator))
            return
        if self._is_taking_back and update.event.HasField("match_stopped"):
            return
        for line in self._narrator.lines(update.event):
            self.query_one(RichLog).write(line)
        self._viewed_at = time.monotonic()
        self._moved_at = None
        self._show_view()
        self._ask_coach()
        if update.event.view.HasField("hand_result"):
            await asyncio.sleep(self._result_seconds)

    @work
    async def _send(self, move: game.Move, view: game.View) -> None:
        try:
            await self.table.play(move, view)
        except BuraError as error:
            self._moved_at = None
            self._prompt(str(error), refused=True)

    @work(exclusive=True, group="coach")
    async def _ask_coach(self) -> None:
        view, panel, self.advice = self.table.view, self._panel("coach"), None
        if not panel.display or not view.seats_to_act:
            panel.update("")
            return
        try:
            self.advice = await self._client.advise(view)
        except BuraError as error:
            panel.update(Text(plain(str(error)), "dim"))
        else:
            panel.update(advice_text(self.advice, view))

    def _show_view(self) -> None:
        view = self.table.view
        self._panel("scoreboard").update(table_panels.scoreboard(view, self._narrator))
        self._panel("house").update(table_panels.house_rules(view))
        self._panel("centre").update(table_panels.centre(view, self._narrator))
        self._panel("taken").update(table_panels.taken(view, self._narrator))
        self._show_seats()
        self._hand.show(view)
        open_verbs = {move.verb for move in view.legal_moves}
        for verb, key in VERB_KEYS.items():
            button = self.query_one(f"#{verb_text(verb)}", Button)
            button.label = Text.assemble((key, "bold yellow"), f" {verb_name(verb, view)}")
            button.display = verb in open_verbs
        self._prompt(self._instruction(view))
        if view.HasField("match_result"):
            self.refresh_bindings()

    def _show_seats(self) -> None:
        view, elapsed = self.table.view, time.monotonic() - self._viewed_at
        rows = table_panels.seat_rows(view, self._narrator, self.table.presence, elapsed)
        if warning := claim_warning(self.table, self._narrator):
            rows.append(f"\n{warning}", "bold #ffb4ab")
        if not self.table.is_connected and not view.HasField("match_result"):
            rows.append("  reconnecting…", "bold #ff7b72")
        for seats in self.query("#seats").results(Static):  # None once the app is closing.
            seats.update(rows)

    def _instruction(self, view: game.View) -> str:
        if view.HasField("match_result"):
            keys = "n for a rematch, or " * self._is_seated + "q to leave"
            return f"{self._narrator.match_result(view)} Press {keys}."
        if view.HasField("hand_result"):
            return self._narrator.hand_result(view)
        if not view.legal_moves:
            waited_for = " or ".join(self._narrator.names[seat] for seat in view.seats_to_act)
            return f"Waiting for {waited_for}." if waited_for else ""
        if view.call_unanswered:
            call = view.calls[-1]
            caller = self._narrator.names[call.seat]
            return f"{caller} calls {CALL_NAMES[call.stake]}: play on for {call.stake}?"
        sizes = [len(move.cards) for move in view.legal_moves if move.verb == game.VERB_THROW]
        if not view.HasField("trick"):
            return "Your lead: pick cards by number, then Enter."
        if not sizes:
            return f"You hold {bura_phrase(view)}!"
        return f"Your answer: pick {sizes[0]}, then beat or throw."

    def _prompt(self, words: str, refused: bool = False) -> None:
        self._panel("prompt").set_class(refused, "refused").update(Text(plain(words)))

    def _panel(self, name: str) -> Static:
        return self.query_one(f"#{name}", Static)
