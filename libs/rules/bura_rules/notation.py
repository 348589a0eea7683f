"""Reading cards and moves as people type them. `str()` writes them."""

import re
import reprlib
from collections.abc import Sequence
from functools import lru_cache

from bura_rules.cards import ALL_CARDS, Card, Cards, Rank
from bura_rules.errors import Malformed
from bura_rules.moves import VERBS_NAMING_CARDS, Move, Verb

_SPELLINGS = {
    rank + suit: card
    for card in ALL_CARDS
    for rank in (("10", "T") if card.rank is Rank.TEN else (card.rank.label,))
    for suit in (card.suit.letter, card.suit.symbol, "♤♡♢♧"[card.suit])
}
_VERBS = {verb.value: verb for verb in Verb}
_EMOJI_SELECTORS = re.compile("[\ufe0e\ufe0f]")


def quoted(value: object) -> str:
    """Someone's input, short and with control characters escaped, for an error message."""
    return reprlib.repr(value)


def parse_card(text: object) -> Card:
    if isinstance(text, str):
        card = _SPELLINGS.get(text) or _SPELLINGS.get(
            "".join(_EMOJI_SELECTORS.sub("", text).upper().split())
        )
        if card:
            return card
    raise Malformed(f"{quoted(text)} is not a card. Write cards like AS, 10H or Q♦.")


def distinct(cards: Sequence[Card]) -> Cards:
    unique = frozenset(cards)
    if len(unique) < len(cards):
        repeated = next(card for card in cards if cards.count(card) > 1)
        raise Malformed(f"{repeated.pretty} is named twice.")
    return unique


def well_formed_move(seat: int, verb: Verb, cards: Sequence[Card]) -> Move:
    if cards and verb not in VERBS_NAMING_CARDS:
        raise Malformed(f"The move {verb.value} names no cards.")
    return Move(seat, verb, distinct(cards))


def parse_move(text: object) -> Move:
    if not isinstance(text, str):
        raise Malformed(f'{quoted(text)} is not a move. Write moves like "0 lead AS KS".')
    return _parse_move(text)


@lru_cache(maxsize=8192)
def _parse_move(text: str) -> Move:
    words = text.split()
    if len(words) < 2 or words[0] not in ("0", "1", "2", "3"):
        raise Malformed(
            f'{quoted(text)} is not a move. Write the seat, a verb and cards: "0 lead AS KS".'
        )
    verb = _VERBS.get(words[1].lower())
    if verb is None:
        raise Malformed(f"{quoted(words[1])} is not a verb. The verbs are {', '.join(_VERBS)}.")
    return well_formed_move(int(words[0]), verb, [parse_card(word) for word in words[2:]])
