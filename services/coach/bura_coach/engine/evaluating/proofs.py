"""What is certain. Only what is proved here is ever given as 0% or 100%."""

from enum import Enum, auto
from itertools import groupby
from typing import NamedTuple

import numpy as np

from bura_coach.engine.kernel import state as s
from bura_coach.engine.kernel.playouts import WAIT, try_with_networks
from bura_coach.engine.kernel.proofs import UNPROVED
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.knowledge.suits import verb_of
from bura_rules.cards import DECK_POINTS, Cards, Rank
from bura_rules.moves import Verb
from bura_rules.variants import DECLARING_POINTS

_ERRORS_IN_A_MARGIN = 1.645


class Certainty(Enum):
    ESTIMATED = auto()
    PROVED = auto()
    PROVED_WITH_BEST_PLAY = auto()


class Estimate(NamedTuple):
    win_chance: float
    """A draw counts as half."""
    draw_chance: float
    error: float
    """One standard error, which is 0 only for a proof."""
    certainty: Certainty = Certainty.ESTIMATED

    @property
    def margin(self) -> float:
        """The true chance is within this of `win_chance` nine times in ten."""
        return _ERRORS_IN_A_MARGIN * self.error


WON, LOST = Estimate(1, 0, 0, Certainty.PROVED), Estimate(0, 0, 0, Certainty.PROVED)


class Decided(NamedTuple):
    """One side has more than half of the points."""

    is_ours: bool
    points: int
    bura_can_change_it: bool


class Reached(NamedTuple):
    """A side that a trick takes to its goal."""

    is_ours: bool
    points: int
    """The fewest that it can then have."""


def decided(info_set: InfoSet) -> Decided | None:
    if info_set.view.rules.variant.has_declaring:
        return None  # The other side may yet declare.
    ours, theirs = info_set.prior.least_points, info_set.hand.piles[1 - info_set.side].points
    if max(ours, theirs) <= DECK_POINTS // 2:
        return None
    losers_may_hold = unseen_cards(info_set) | (info_set.hand.cards if theirs > ours else Cards())
    return Decided(ours > theirs, max(ours, theirs), _has_bura_in(losers_may_hold, info_set))


def proofs(info_set: InfoSet, moves: list[int]) -> dict[int, Estimate]:
    """For those of `moves`, or for `WAIT`, whose result is certain."""
    points, proved = decided(info_set), {}
    if points and not points.bura_can_change_it:
        return dict.fromkeys(moves, WON if points.is_ours else LOST)
    if info_set.is_solved:
        proved = _solved(info_set, moves, Certainty.PROVED_WITH_BEST_PLAY)
    for move, (result, total) in _over_every_layout(info_set, moves).items():
        # Nobody can spoil 61 points, but 31 must still be declared, and an ending played well.
        certainty = Certainty.PROVED_WITH_BEST_PLAY
        if total and not (info_set.view.rules.variant.has_declaring and _goes_on(info_set, move)):
            certainty = Certainty.PROVED
        share = 1 - result / 2 if info_set.side else result / 2
        proved[move] = Estimate(share, float(result == s.DRAWN), 0, certainty)
    if info_set.is_last_play and (last := [m for m in moves if verb_of(m) is not Verb.MALYUTKA]):
        proved |= _solved(info_set, last, Certainty.PROVED)
    for move in moves:
        if move != WAIT and (proof := _immediate_result(info_set, move)):
            proved[move] = proof
    return proved


def reaches(info_set: InfoSet, move: int) -> Reached | None:
    """If the trick of this move is sure to give a side 31 to declare, or 61 for good."""
    result, total = _over_every_layout(info_set, [move]).get(move, (UNPROVED, 0))
    return Reached((result == s.SIDE_1_WON) == info_set.side, total) if total else None


def unseen_cards(info_set: InfoSet) -> Cards:
    """Those that another seat may hold, now or later."""
    hand = info_set.hand
    laid = [play.cards for trick in (*hand.tricks, hand.trick) for play in trick.plays]
    return info_set.view.rules.deck.difference(hand.cards, *laid)


def _over_every_layout(info_set: InfoSet, moves: list[int]) -> dict[int, list[int]]:
    plays = [move for move in moves if move >> s.VERB_SHIFT < s.DECLARE]
    return {move: row for move, row in info_set.prove(plays).items() if row[0] != UNPROVED}


def _goes_on(info_set: InfoSet, move: int) -> bool:
    """Whether any card is left after the trick of this move."""
    state, cards = info_set.state, 0 if move == WAIT else move & s.CARDS_MASK
    size = max(int(state[s.WINNING]).bit_count(), cards.bit_count())
    return bool(state[s.STOCK_SIZE] or size < state[s.HAND_SIZE])


def _immediate_result(info_set: InfoSet, move: int) -> Estimate | None:
    verb, prior = verb_of(move), info_set.prior
    if verb is Verb.BURA or (verb is Verb.DECLARE and prior.least_points >= DECLARING_POINTS):
        return WON
    return LOST if verb is Verb.DECLARE and prior.most_points < DECLARING_POINTS else None


def _solved(info_set: InfoSet, moves: list[int], certainty: Certainty) -> dict[int, Estimate]:
    deals, nets = info_set.sample_deals(1, 0)[0], info_set.model.networks
    wins, draws = try_with_networks(nets, deals, np.array(moves), 0, info_set.scratch)[0].T
    results = zip(moves, info_set.own_share(wins).tolist(), draws.tolist(), strict=True)
    return {move: Estimate(win, draw, 0, certainty) for move, win, draw in results}


def _has_bura_in(cards: Cards, info_set: InfoSet) -> bool:
    rules, hand = info_set.view.rules, info_set.hand
    size = rules.variant.hand_size
    if not hand.stock_size and max(hand.hand_sizes) < size:
        return False
    groups = [list(suit) for _, suit in groupby(sorted(cards), lambda card: card.suit)]
    groups.append([card for card in cards if card.rank is Rank.ACE])
    return any(rules.bura_kind(Cards(group[:size]), hand.trump_card.suit) for group in groups)
