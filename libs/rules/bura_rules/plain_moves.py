"""Moves that need no search: for a seat that is out of time, or a computer without its coach."""

from bura_rules.cards import Suit
from bura_rules.moves import Move, Verb
from bura_rules.variants import DECLARING_POINTS, side_of
from bura_rules.view import HandView

_TRUMP_COST = 100


def safest_move(hand: HandView) -> Move:
    """Risks as little as it can: it never raises or declares, and it folds to a call."""
    return _move_with(hand, Verb.FOLD) or _cheapest_play(hand)


def simple_move(hand: HandView) -> Move:
    """Plays to win, plainly: it accepts a call, and declares on 31 points that it has seen."""
    declare = _move_with(hand, Verb.DECLARE)
    if declare and hand.piles[side_of(declare.seat)].points >= DECLARING_POINTS:
        return declare
    return _move_with(hand, Verb.ACCEPT) or _cheapest_play(hand)


def _move_with(hand: HandView, verb: Verb) -> Move | None:
    return next((move for move in hand.legal_moves if move.verb is verb), None)


def _cheapest_play(hand: HandView) -> Move:
    partner_is_winning = side_of(hand.trick.winner) == side_of(hand.turn)
    answers = (Verb.THROW, Verb.BEAT) if partner_is_winning else (Verb.BEAT, Verb.THROW)
    preference = (Verb.BURA, Verb.LEAD, *answers)
    return min(
        (move for move in hand.legal_moves if move.verb in preference),
        key=lambda move: (preference.index(move.verb), _cost(move, hand.trump_card.suit)),
    )


def _cost(move: Move, trump: Suit) -> int:
    return sum(9 - card.rank + _TRUMP_COST * (card.suit is trump) for card in move.cards)
