"""Cards and names as styled text. Nothing here reads markup, so players' text is shown as it is."""

import unicodedata
from collections.abc import Iterable, Sequence

from rich.text import Text

from bura.v1 import game_pb2 as game
from bura_client.notation import RANK_LABELS, SUIT_SYMBOLS, cards_text, verb_text

CARD_WIDTH = 5
_RED_SUITS = (game.SUIT_HEARTS, game.SUIT_DIAMONDS)
_BACK = "#9db7e8 on #27447c"
_BURA_NAMES = {game.BURA_KIND_MOLODKA: "molodka", game.BURA_KIND_THREE_ACES: "three aces"}


def plain(words: str) -> str:
    """The text without control characters, which a terminal would interpret."""
    return "".join(c for c in words if unicodedata.category(c) != "Cc")


def inline_cards(cards: Iterable[game.Card]) -> Text:
    return Text(" ").join(
        Text(
            cards_text([card], symbols=True), "bold #ff7b72" if card.suit in _RED_SUITS else "bold"
        )
        for card in cards
    )


def verb_name(verb: game.Verb.ValueType, view: game.View) -> str:
    """A molodka and three aces are played by the verb bura, and go by their own names."""
    return _BURA_NAMES.get(view.bura_kind, "bura") if verb == game.VERB_BURA else verb_text(verb)


def inline_move(move: game.Move, view: game.View) -> Text:
    return Text.assemble(
        verb_name(move.verb, view), " " if move.cards else "", inline_cards(move.cards)
    )


def card_face(card: game.Card, is_trump: bool = False) -> list[Text]:
    """Three rows."""
    ink = "#c1121f" if card.suit in _RED_SUITS else "#111111"
    style = f"bold {ink} on {'#ffe9a8' if is_trump else '#fafaf5'}"
    rank, suit = RANK_LABELS[card.rank], SUIT_SYMBOLS[card.suit]
    rows = (f"{rank:<{CARD_WIDTH}}", f"{suit:^{CARD_WIDTH}}", f"{rank:>{CARD_WIDTH}}")
    return [Text(row, style) for row in rows]


def card_back(label: str = "") -> list[Text]:
    return [Text(f"{row:░^{CARD_WIDTH}}", _BACK) for row in ("", f"{label:^{CARD_WIDTH}}", "")]


def side_by_side(cards: Sequence[Sequence[Text]]) -> Text:
    return Text("\n").join(Text(" ").join(row) for row in zip(*cards, strict=True))


def small_cards(play: game.SeenMove) -> Text:
    """One row."""
    faces = [
        Text(f"{cards_text([card], symbols=True):>3} ", card_face(card)[0].style)
        for card in play.cards
    ]
    return Text(" ").join([*faces, *[Text("░░░░", _BACK)] * play.unseen_count])
