"""Cards and moves from text, as `bura_notation` reads it. `str()` writes them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache

from bura_notation import NotationError, check_call, quoted, read_card, read_move
from bura_rules.cards import ALL_CARDS, Card, Cards
from bura_rules.errors import Malformed
from bura_rules.moves import VERBS_NAMING_CARDS, Move, Verb

_CARDS = {repr(card): card for card in ALL_CARDS}
_SEATS_AND_VERBS = {(str(seat), verb.value): (seat, verb) for seat in range(4) for verb in Verb}


@contextmanager
def as_malformed() -> Iterator[None]:
    try:
        yield
    except NotationError as error:
        raise Malformed(str(error)) from None


def parse_card(text: object) -> Card:
    if isinstance(text, str) and text in _CARDS:
        return _CARDS[text]
    with as_malformed():
        return _CARDS[read_card(text)]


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


def parse_move(text: object, seat: int | None = None) -> Move:
    """Given a `seat`, the text may leave its own out."""
    if not isinstance(text, str):
        raise Malformed(f'{quoted(text)} is not a move. Write moves like "0 lead AS KS".')
    return _parse_move(text) if seat is None else _parse_typed_move(text, seat)


def check_raise(text: str, stake: int) -> None:
    """That a raise to `stake` does not go by another call's name."""
    if not text.endswith("raise"):
        with as_malformed():
            check_call(read_move(text).call, stake)


@lru_cache(maxsize=8192)
def _parse_move(text: str) -> Move:
    words = text.split()
    try:  # Most moves are as a record writes them, and need no more than looking up.
        seat, verb = _SEATS_AND_VERBS[words[0], words[1]]
        cards = [_CARDS[word] for word in words[2:]]
    except LookupError:
        return _parse_typed_move(text, None)
    return well_formed_move(seat, verb, cards)


def _parse_typed_move(text: str, seat: int | None) -> Move:
    with as_malformed():
        typed = read_move(text, needs_seat=seat is None)
    seat = seat if typed.seat is None else typed.seat
    assert seat is not None
    return well_formed_move(seat, Verb(typed.verb), [_CARDS[card] for card in typed.cards])
