"""The player's own cards, which they pick by key or by mouse."""

from rich.text import Text
from textual import events
from textual.widget import Widget

from bura.v1 import game_pb2 as game
from bura_terminal.drawing import CARD_WIDTH, card_face, side_by_side


class HandWidget(Widget):
    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self._cards: list[game.Card] = []
        self._trump = game.SUIT_UNSPECIFIED
        self.picked: list[game.Card] = []

    def show(self, view: game.View) -> None:
        if list(view.cards) != self._cards:
            self.picked = []
        self._cards, self._trump = list(view.cards), view.trump_card.suit
        sets = {str(move.cards) for move in view.legal_moves if move.cards}
        if len(sets) == 1:  # There is only one set to lay, so it is picked already.
            self.picked = next(list(move.cards) for move in view.legal_moves if move.cards)
        self.refresh()

    def pick(self, cards: list[game.Card]) -> None:
        self.picked = cards
        self.refresh()

    def toggle(self, place: int) -> None:
        if place < len(self._cards):
            chosen = self._cards[place]
            self.pick([card for card in self._cards if (card in self.picked) != (card == chosen)])

    def on_click(self, event: events.Click) -> None:
        self.toggle(event.x // (CARD_WIDTH + 1))

    def render(self) -> Text:
        gap, columns = Text(" " * CARD_WIDTH), []
        for place, card in enumerate(self._cards, 1):
            face, key = (
                card_face(card, card.suit == self._trump),
                Text(f"{place:^{CARD_WIDTH}}", "dim"),
            )
            columns.append([*face, gap, key] if card in self.picked else [gap, *face, key])
        return side_by_side(columns)
