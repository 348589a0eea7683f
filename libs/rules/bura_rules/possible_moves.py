"""What may come next in an observed hand, for all that its one player knows."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from bura_rules.cards import NO_CARDS, Cards, Rank, Suit, covers
from bura_rules.moves import VERBS_LAYING_CARDS, Verb
from bura_rules.observed import Inferred
from bura_rules.turn import Turn


class PossibleMove(NamedTuple):
    """Stands for every move by that seat with that verb."""

    seat: int
    verb: Verb
    min_cards: int = 0
    max_cards: int = 0
    cards: Cards = NO_CARDS
    """Those that can be among its cards."""
    face_down: bool = False
    one_suit: bool = False


def possible_moves(inferred: Inferred) -> list[PossibleMove]:
    """Of the other seats. Every move that they could make is one of these."""
    hand, own_seat = inferred.stand_in, inferred.view.seat
    return [
        move
        for seat in hand.to_act
        if seat != own_seat
        for move in _possible_in(hand.turn_of(seat), _unseen_for(inferred, seat))
    ]


def drawable_cards(inferred: Inferred) -> Cards:
    """What the seat's missing cards may be."""
    view, hand = inferred.view, inferred.stand_in
    if not inferred.cards_missing or view.seat is None:
        return NO_CARDS
    unseen = _unseen_for(inferred, view.seat)
    is_only_the_trump = inferred.cards_missing == 1 and hand.trump_card in unseen
    return frozenset([hand.trump_card]) if is_only_the_trump else unseen


def _unseen_for(inferred: Inferred, seat: int) -> Cards:
    """The cards that have not been seen, and that `seat` may hold."""
    hand = inferred.view.hand
    assert hand is not None
    seen = hand.cards.union(*(p.cards for trick in (*hand.tricks, hand.trick) for p in trick.plays))
    elsewhere = {hand.trump_card} if hand.trump_drawn_by != seat else set()
    return inferred.view.rules.deck - seen - elsewhere


def _possible_in(turn: Turn, unseen: Cards) -> Iterator[PossibleMove]:
    """`turn` holds made-up cards, so only their number is used."""
    suits = {suit: sorted(card for card in unseen if card.suit is suit) for suit in Suit}
    if not turn.stakes.unanswered:
        yield from _answers(turn, unseen) if turn.trick.plays else _leads(turn, unseen)
        aces = [card for card in unseen if card.rank is Rank.ACE]
        yield from _whole_hands(turn, [*map(frozenset, suits.values()), frozenset(aces)])
    for move in turn.legal_moves():
        if move.verb not in VERBS_LAYING_CARDS:
            yield PossibleMove(turn.seat, move.verb)


def _leads(turn: Turn, unseen: Cards) -> Iterator[PossibleMove]:
    longest = max(sum(card.suit is suit for card in unseen) for suit in Suit)
    yield PossibleMove(turn.seat, Verb.LEAD, 1, min(longest, len(turn.held)), unseen, one_suit=True)


def _answers(turn: Turn, unseen: Cards) -> Iterator[PossibleMove]:
    seat, size, winning = turn.seat, turn.answer_size, turn.trick.winning
    higher = sorted(c for c in unseen if any(c.beats(each, turn.trump) for each in winning))
    best = [card for suit in Suit for card in [c for c in higher if c.suit is suit][:size]]
    laid = turn.trick.laid_by(seat)
    if any(covers(laid.union(cards), winning, turn.trump) for cards in combinations(best, size)):
        yield PossibleMove(seat, Verb.BEAT, size, size, frozenset(higher if size else ()))
    is_hidden = turn.rules.hides_throws
    shown = NO_CARDS if is_hidden or not size else unseen
    yield PossibleMove(seat, Verb.THROW, size, size, shown, face_down=is_hidden)


def _whole_hands(turn: Turn, groups: list[Cards]) -> Iterator[PossibleMove]:
    """Asks the rules what a hand from each group of cards could do."""
    size = turn.rules.variant.hand_size
    for verb in (Verb.BURA, Verb.MALYUTKA) if len(turn.held) == size else ():
        fitting = [
            group
            for group in groups
            if len(group) >= size and verb in _verbs_with(turn, frozenset(sorted(group)[:size]))
        ]
        if fitting:
            one_suit = all(len({card.suit for card in group}) == 1 for group in fitting)
            cards = NO_CARDS.union(*fitting)
            yield PossibleMove(turn.seat, verb, size, size, cards, one_suit=one_suit)


def _verbs_with(turn: Turn, held: Cards) -> set[Verb]:
    return {move.verb for move in turn._replace(held=held).legal_moves()}
