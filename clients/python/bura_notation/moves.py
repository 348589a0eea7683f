"""Reading moves: "lead AS KS", "1 throw ?", "0 davi"."""

import re
from typing import NamedTuple

from bura_notation.cards import CANONICAL_CARDS, cards_in, words_of
from bura_notation.errors import NotationError, quoted, with_odd_letter
from bura_notation.vocabulary import CALL_NAMES, CALLS, VERBS, folded

_SEATS = {str(seat): seat for seat in range(4)}
_RECORDED_VERBS = dict.fromkeys(VERBS.values())
_FACE_DOWN = "?"
_BETWEEN_MOVES = re.compile(r"[;\r\n]|,(?=\s*[0-3]\s)")


class TypedMove(NamedTuple):
    seat: int | None
    verb: str
    cards: list[str]
    call: str = ""
    """The name that a raise was given, if any."""
    unseen_count: int = 0


def read_move(text: str, needs_seat: bool = False) -> TypedMove:
    words = words_of(text)
    seat = _SEATS.get(words[0]) if words else None
    if seat is not None:
        del words[0]
    if not words or (seat is None and (needs_seat or words[0].isdecimal())):
        how = 'the seat, a verb and cards: "0 ' if needs_seat else 'a verb and cards: "'
        raise NotationError(f'{quoted(text)} is not a move. Write {how}lead AS KS".')
    if words[0] in _RECORDED_VERBS and CANONICAL_CARDS.issuperset(words[1:]):
        return TypedMove(seat, words[0], words[1:])
    for length in (2, 1):
        name = folded(" ".join(words[:length])).rstrip("!")
        if name in CALLS or name in VERBS:
            cards = cards_in(words[length:])
            return TypedMove(seat, VERBS.get(name, "raise"), cards, CALLS.get(name, ""))
    raise NotationError(
        f"{with_odd_letter(words[0])} is not a verb. The verbs are "
        f"{', '.join(_RECORDED_VERBS)}, and the calls {', '.join(CALL_NAMES.values())}."
    )


def read_moves(text: str) -> list[TypedMove]:
    """A hand's moves from its first, each with its seat. Each ? is a face-down card.

    They are parted by semicolons, commas or line ends.
    """
    moves: list[TypedMove] = []
    stake = 1
    for typed in filter(words_of, _BETWEEN_MOVES.split(text)):
        try:
            move = read_move(typed.replace(_FACE_DOWN, " ").strip(), needs_seat=True)
            stake += move.verb == "raise"
            check_call(move.call, stake)
        except NotationError as error:
            raise NotationError(f"Move {len(moves) + 1}: {error}") from None
        moves.append(move._replace(unseen_count=typed.count(_FACE_DOWN)))
    return moves


def check_call(call: str, stake: int) -> None:
    """The wrong name for a raise to `stake` is a sign that a call was left out, or put in twice."""
    if call and (due := CALL_NAMES.get(stake, call)) != call:
        raise NotationError(f"The call here is {due}, for a stake of {stake}, and not {call}.")
