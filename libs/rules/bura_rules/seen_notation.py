"""Reading what one player saw, as they type it: "0 lead AH; 1 throw ?"."""

from bura_notation import read_cards, read_moves
from bura_rules.cards import Cards
from bura_rules.moves import Verb
from bura_rules.notation import as_malformed, parse_card
from bura_rules.observed import named_once
from bura_rules.view import SeenPlay


@as_malformed()
def parse_cards(text: str) -> Cards:
    return named_once(map(parse_card, read_cards(text)))


@as_malformed()
def parse_seen_moves(text: str) -> tuple[SeenPlay, ...]:
    moves = []
    for number, typed in enumerate(read_moves(text), 1):
        assert typed.seat is not None
        cards = named_once(map(parse_card, typed.cards), number)
        moves.append(SeenPlay(typed.seat, Verb(typed.verb), cards, typed.unseen_count))
    return tuple(moves)
