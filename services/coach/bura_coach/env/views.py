"""From the rules' views to observations and masks, and between actions and moves.

Nothing here is compiled, so a player's first move does not wait for a compiler.
"""

import operator
from collections.abc import Iterable
from typing import SupportsIndex

import numpy as np
from numpy.typing import NDArray

from bura_coach.engine.knowledge.suits import SuitOrder
from bura_coach.env import layout
from bura_rules.cards import NO_CARDS, Card, Rank, Suit
from bura_rules.moves import Move, Verb
from bura_rules.variants import side_of
from bura_rules.view import HandView, View

_FIRST_ACTIONS = {verb: layout.Action[verb.name].value for verb in Verb}
_CARD_NUMBERS = {
    trump: [bit.bit_length() - 1 for bit in SuitOrder.as_written(trump).bits] for trump in Suit
}


def observation_of(view: View) -> NDArray[np.int8]:
    """What the view's seat knows, laid out as `FIELDS` says."""
    seat, hand = _seat_and_hand(view)
    trump, seats, side = hand.trump_card.suit, len(hand.hand_sizes), side_of(seat)
    numbers, seen = _CARD_NUMBERS[trump], bytearray(layout.OBSERVATION_SIZE)

    def put_cards(field: int, cards: Iterable[Card], row: int = 0) -> None:
        for card in cards:
            seen[field + row * layout.CARDS + numbers[card]] = 1

    def place_of(other: int) -> int:
        return (other - seat) % seats

    put_cards(layout.HAND, hand.cards)
    for slot, card in enumerate(_slots(hand)):
        start = layout.SLOT_CARDS + slot * layout.SLOT_SIZE
        seen[start + Rank.SIX - card.rank] = 1
        seen[start + layout.RANKS + (card.suit - trump - 1) % len(Suit)] = 1
    put_cards(layout.TRUMP_CARD, [hand.trump_card])
    plays = [play for trick in (*hand.tricks, hand.trick) for play in trick.plays]
    under_stock = {hand.trump_card} if hand.stock_size else NO_CARDS
    known = hand.cards.union(under_stock, *[play.cards for play in plays])
    known |= hand.piles[0].cards | hand.piles[1].cards  # A count shows the face-down cards.
    put_cards(layout.UNSEEN, view.rules.deck - known)
    put_cards(layout.WINNING, hand.trick.winning)
    for play in hand.trick.plays:
        put_cards(layout.TRICK, play.cards, place_of(play.seat))
        seen[layout.TAKEN_OVER] |= play.verb is Verb.MALYUTKA
    for play in plays:
        put_cards(layout.PLAYED, play.cards, place_of(play.seat))
    for row, pile in enumerate((hand.piles[side], hand.piles[1 - side])):
        put_cards(layout.PILES, pile.cards, row)
        seen[layout.POINTS + row] = pile.points
        seen[layout.SCORE + row] = view.score[side ^ row]
    seen[layout.FACE_DOWN] = hand.piles[side].unseen
    seen[layout.STOCK_SIZE] = hand.stock_size
    for other, size in enumerate(hand.hand_sizes):
        seen[layout.HAND_SIZES + place_of(other)] = size
    seen[layout.TURN + place_of(hand.turn)] = 1
    if hand.trick.plays:
        seen[layout.TRICK_WINNER + place_of(hand.trick.winner)] = 1
    if hand.trump_drawn_by is not None:
        seen[layout.TRUMP_DRAWN_BY + place_of(hand.trump_drawn_by)] = 1
    seen[layout.STAKE] = hand.stakes.stake
    if hand.stakes.caller is not None:
        seen[layout.CALLER + (hand.stakes.caller ^ side)] = 1
    seen[layout.UNANSWERED] = hand.stakes.unanswered
    seen[layout.TARGET] = view.rules.target
    seen[layout.CRAWFORD], seen[layout.CRAWFORD + 1] = hand.is_crawford, view.crawford_played
    return np.frombuffer(seen, np.int8)


def mask_of(view: View) -> NDArray[np.bool_]:
    """True at each legal action. It is all false when the view's seat may not move."""
    mask = np.zeros(layout.ACTION_COUNT, np.bool_)
    for action in _legal_moves(view):
        mask[action] = True
    return mask


def move_of(view: View, action: SupportsIndex) -> Move:
    """Raises `ValueError` unless the action is legal."""
    if isinstance(action, bool) or not isinstance(action, SupportsIndex):
        raise TypeError(f"An action is a whole number, not {type(action).__name__}.")
    number = operator.index(action)
    if (move := _legal_moves(view).get(number)) is None:
        raise ValueError(layout.refusal(number, mask_of(view)))
    return move


def action_of(view: View, move: Move) -> int:
    """Raises `ValueError` unless the move is legal."""
    for action, legal in _legal_moves(view).items():
        if legal == move:
            return action
    raise ValueError(f'"{move}" is not one of the view\'s legal moves.')


def _seat_and_hand(view: View) -> tuple[int, HandView]:
    if view.seat is None:
        raise ValueError("This is a spectator's view. Only a seat has observations and actions.")
    if view.hand is None:
        raise ValueError("The cards have not been dealt yet.")
    return view.seat, view.hand


def _slots(hand: HandView) -> list[Card]:
    return sorted(hand.cards, key=_CARD_NUMBERS[hand.trump_card.suit].__getitem__)


def _legal_moves(view: View) -> dict[int, Move]:
    hand = _seat_and_hand(view)[1]
    bits = {card: 1 << slot for slot, card in enumerate(_slots(hand))}
    return {
        _FIRST_ACTIONS[move.verb] + sum([bits[card] for card in move.cards]): move
        for move in hand.legal_moves
    }
