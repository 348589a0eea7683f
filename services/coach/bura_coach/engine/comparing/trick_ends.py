"""How the trick ends after one move, on each of many deals: the plain facts behind every cause."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bura_coach.engine.comparing.tricks import finish_trick
from bura_coach.engine.kernel import state as s
from bura_coach.engine.kernel.jit import Doubles, Ints
from bura_coach.engine.kernel.playouts import pile_points
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_rules.cards import DECK_POINTS, Rank, Suit
from bura_rules.moves import Move, Verb
from bura_rules.variants import DECLARING_POINTS

Flags = NDArray[np.bool_]

_WAYS = np.ones((s.LONGEST_STOCK + 1, 6))
"""Binomial coefficients."""
for _drawn in range(1, 6):
    _WAYS[:, _drawn] = _WAYS[:, _drawn - 1] * (np.arange(len(_WAYS)) - _drawn + 1) / _drawn


class TrickEnds:
    """Arrays are by deal. Seats count from the one that moves, so its side has the even ones.

    Sets of cards are flags by suit and rank.
    """

    def __init__(self, info_set: InfoSet, deals: Ints, marks: Doubles, move: Move) -> None:
        hand, rules = info_set.hand, info_set.view.rules
        self.rules, self.move, self.trump_card = rules, move, hand.trump_card
        self.own_laid = hand.cards if move.verb is Verb.MALYUTKA else move.cards
        self.own_kept = hand.cards - self.own_laid
        self.stock_size = hand.stock_size
        is_answer = move.verb in (Verb.BEAT, Verb.THROW)
        self.size = len(hand.trick.winning if is_answer else self.own_laid)
        """How many cards each seat then lays in the trick."""
        self.goal = DECLARING_POINTS if rules.variant.has_declaring else DECK_POINTS // 2 + 1
        self.is_pile_known = not hand.piles[info_set.side].unseen
        self.is_settled = bool(is_answer and info_set.state[s.ANSWERS_DUE] == 1)
        """Whether the move ends the trick, so that its taker and its points are certain."""

        net, scratch = info_set.model.networks.moves, info_set.scratch
        number = info_set.suits.number_of(move, hand.cards)
        self.states, laid = finish_trick(net, deals, marks, number, scratch)
        bits = np.reshape(info_set.suits.bits, (len(Suit), len(Rank)))
        seats = np.array(rules.variant.clockwise_from(move.seat))
        self.laid: Flags = laid[:, seats, None, None] & bits != 0
        self.kept: Flags = (deals[:, s.HAND + seats, None, None] & bits != 0) & ~self.laid
        face_down = deals[:, s.STOCK + 1 : s.STOCK + hand.stock_size].sum(axis=1)
        self.stock: Flags = face_down[:, None, None] & bits != 0
        """Before the draw, and without the face-up trump."""

        self.is_cut_short: Flags = self.states[:, s.WINNING] != 0
        """By a bura, whose player counts as the taker."""
        self.taker: Ints = (self.states[:, s.TURN] - move.seat) % len(seats)
        self.is_ours: Flags = self.taker % 2 == 0
        self.stock_left: Ints = self.states[:, s.STOCK_SIZE]
        self.draws: Ints = (hand.stock_size - self.stock_left) // len(seats)
        empties = (self.draws > 0) & (self.stock_left == 0)
        self.draws_face_up: Flags = empties[:, None] & (self.states[:, [s.TRUMP_DRAWN_BY]] == seats)
        """By seat."""
        sides = info_set.side, 1 - info_set.side
        self.piles: Ints = np.stack([pile_points(self.states, side) for side in sides], axis=1)
        """Ours, then theirs."""
        before = np.stack([pile_points(deals, side) for side in sides], axis=1)
        self.points: Ints = (self.piles - before) @ np.array([1, -1])
        """The trick's, and negative if the other side takes it."""

    @property
    def is_sure_of_bura(self) -> bool:
        """Whether the seat draws the face-up trump alone, and that completes a bura."""
        after = self.own_kept | {self.trump_card}
        is_drawn = self.is_settled and self.draws_face_up[0, 0]
        return bool(is_drawn and self.rules.bura_kind(after, self.trump_card.suit))

    @cached_property
    def at_goal(self) -> Flags:
        """By side: whether it has 61, or in three-card 31 and the lead that lets it declare."""
        if not self.rules.variant.has_declaring:
            return self.piles >= self.goal
        may_declare = np.stack([self.is_ours, ~self.is_ours], axis=1) & ~self.is_cut_short[:, None]
        return np.where(may_declare, self.piles >= self.goal, False)

    @cached_property
    def full_hands(self) -> tuple[Doubles, Doubles]:
        """By seat: its chances of a bura and of a malyutka after the draw, over the stock's orders.

        Counting the orders is far steadier than waiting for so rare a draw to come up.
        """
        trump, house = self.trump_card.suit, self.rules.house
        held = self.kept.copy()
        held[:, :, trump, self.trump_card.rank] |= self.draws_face_up
        draws = self.draws[:, None] - self.draws_face_up
        orders = _WAYS[max(self.stock_size - 1, 0), draws]

        def chance_of_only(in_hand: Ints, in_stock: Ints) -> Doubles:
            fills_hand = in_hand + draws[..., None] == self.rules.variant.hand_size
            chances: Doubles = fills_hand * _WAYS[in_stock[:, None], draws[..., None]]
            chances /= orders[..., None]
            return chances

        by_suit = chance_of_only(held.sum(axis=3), self.stock.sum(axis=2))
        bura, malyutka = by_suit[..., trump], np.delete(by_suit, trump, axis=2).sum(axis=2)
        if house.three_aces:
            by_rank = chance_of_only(held.sum(axis=2), self.stock.sum(axis=1))
            bura = bura + by_rank[..., Rank.ACE]
        if house.molodka:
            bura, malyutka = bura + malyutka, 0 * malyutka
        put_down = self.taker[:, None] == np.arange(held.shape[1])
        is_over = self.is_cut_short[:, None]
        return np.where(is_over, put_down, bura), np.where(is_over, 0, malyutka)


def trick_ends(info_set: InfoSet, deals: Ints, *moves: Move) -> list[TrickEnds]:
    """Each move meets the same luck in the other seats' choices."""
    marks = info_set.rng.random((len(deals), info_set.view.rules.variant.seats))
    return [TrickEnds(info_set, deals, marks, move) for move in moves]
