"""Reading what one player saw, as they type it: "0 lead AH; 1 throw ?"."""

import re

from bura_rules.cards import Cards
from bura_rules.errors import Malformed
from bura_rules.notation import parse_card, parse_move
from bura_rules.observed import named_once
from bura_rules.view import SeenPlay

_FACE_DOWN = "?"
_BLANKS = re.compile(r"[\s,\ufeff]+")
_BETWEEN_MOVES = re.compile(r"[;\r\n]|,(?=\s*\d\s)")


def parse_cards(text: str) -> Cards:
    return named_once(map(parse_card, _words(text)))


def parse_seen_moves(text: str) -> tuple[SeenPlay, ...]:
    """Moves are parted by semicolons, commas or line ends. Each ? is a face-down card."""
    moves: list[SeenPlay] = []
    for words in filter(None, map(_words, _BETWEEN_MOVES.split(text.replace("?", " ? ")))):
        try:
            seat, verb, _ = parse_move(" ".join(words[:2]))
            named = [parse_card(word) for word in words[2:] if word != _FACE_DOWN]
        except Malformed as error:
            raise Malformed(f"Move {len(moves) + 1}: {error}") from None
        cards = named_once(named, len(moves) + 1)
        moves.append(SeenPlay(seat, verb, cards, words.count(_FACE_DOWN)))
    return tuple(moves)


def _words(text: str) -> list[str]:
    return [word for word in _BLANKS.split(text) if word]
