"""A proved ending between two seats with open throws: the opponent's cards, and the lines."""

from bisect import bisect_left
from typing import Any, NamedTuple

import numpy as np

from bura_coach.engine.comparing.gaps import trick_of
from bura_coach.engine.evaluating.proofs import unseen_cards
from bura_coach.engine.kernel import state as s
from bura_coach.engine.kernel.jit import Doubles
from bura_coach.engine.kernel.playouts import WAIT, try_with_networks
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_rules.cards import DECK_POINTS, Cards, points_of
from bura_rules.deal import Deal
from bura_rules.hand import Hand, Outcome
from bura_rules.match import Match
from bura_rules.moves import Move, Verb
from bura_rules.stakes import Stakes
from bura_rules.view import SeenPlay, SeenTrick, Viewer, view_of

_HANDICAPS = range(-DECK_POINTS // 2, DECK_POINTS // 2 + 1)


class LinePosition(NamedTuple):
    move: SeenPlay | None
    cards: Cards
    opponent_cards: Cards
    trick: SeenTrick
    trick_taken: bool
    points: tuple[int, int]
    stock_size: int


class Line(NamedTuple):
    positions: list[LinePosition]
    outcome: Outcome

    @property
    def moves(self) -> list[SeenPlay]:
        return [position.move for position in self.positions if position.move]

    def taken_by(self, seat: int) -> Cards:
        tricks = [each.trick for each in self.positions if each.trick_taken]
        plays = [play for trick in tricks if trick.winner == seat for play in trick.plays]
        return Cards().union(*(play.cards for play in plays))

    def as_json(self) -> dict[str, Any]:
        return {
            "moves": [str(move) for move in self.moves],
            "end": self.outcome.end.value,
            "winner": self.outcome.winner,
            "points": self.positions[-1].points,
        }


class Ending(NamedTuple):
    opponent_cards: Cards
    """All that the seat has not seen, of which `in_stock` are not yet the opponent's."""
    in_stock: int
    better: Line | None
    worse: Line | None

    def as_json(self) -> dict[str, Any]:
        return {
            "opponent_cards": [repr(card) for card in sorted(self.opponent_cards)],
            "in_stock": self.in_stock,
            "better": self.better and self.better.as_json(),
            "worse": self.worse and self.worse.as_json(),
        }


def ending_of(info_set: InfoSet, better: Move, worse: Move) -> Ending | None:
    """None unless counting the cards played tells the opponent's hand, or all but a few of it."""
    rules, seen = info_set.view.rules, info_set.hand
    if rules.variant.seats > 2 or rules.hides_throws or seen.stock_size > 2 * rules.variant.seats:
        return None
    unseen = unseen_cards(info_set) - ({seen.trump_card} if seen.stock_size else set())
    hand = _laid_out(info_set, unseen)
    lines = [_line(info_set, hand, move, unseen) for move in (better, worse)]
    return Ending(unseen, max(seen.stock_size - 1, 0), *lines)


def _laid_out(info_set: InfoSet, unseen: Cards) -> Hand:
    """One way for the unseen cards to lie, with the calls left out."""
    seen = info_set.hand
    in_stock = sorted(unseen)[: max(seen.stock_size - 1, 0)]
    held = seen.cards, unseen.difference(in_stock)
    held = held[::-1] if info_set.seat else held
    return Hand(
        info_set.view.rules,
        Deal(0, held, (seen.trump_card,)),
        held,
        (*in_stock, seen.trump_card)[: seen.stock_size],
        seen.turn,
        trick_of(seen.trick, 2),
        tuple(trick_of(trick, 2) for trick in seen.tricks),
        (seen.piles[0].points, seen.piles[1].points),
        Stakes(),
        drawn=(Cards(), Cards()),
        trump_drawn_by=seen.trump_drawn_by,
    )


def _line(info_set: InfoSet, start: Hand, move: Move, unseen: Cards) -> Line | None:
    seat, hands = info_set.seat, [start, start.play(move)]
    drawn = hands[1].held[seat] - start.held[seat]
    if hands[1].stock or drawn - {start.trump_card}:
        return None  # What comes next rests on a card that the seat cannot know yet.
    handicap = None
    while not (outcome := hands[-1].outcome):
        match = Match(start.rules, hand=hands[-1], hand_number=1)
        mover = InfoSet(view_of(match, hands[-1].turn), {start.rules.variant.name: info_set.model})
        handicap = _even_handicap(mover) if handicap is None else handicap
        hands.append(hands[-1].play(_best_move(mover, handicap)))
    first, *rest = (_position(hand, seat) for hand in hands)
    return Line([first._replace(opponent_cards=unseen), *rest], outcome)


def _solved(mover: InfoSet, moves: list[int], handicap: int) -> Doubles:
    """Side 0's result after each move, if the other side gave it `handicap` points."""
    deal, nets = mover.sample_deals(1, 0)[0], mover.model.networks
    deal[0, s.SHOWN_POINTS] += handicap
    deal[0, s.SHOWN_POINTS + 1] -= handicap
    return try_with_networks(nets, deal, np.array(moves), 0, mover.scratch)[0, :, 0]


def _even_handicap(mover: InfoSet) -> int:
    """The one at which best play draws. Holding that draw is playing for every card point, so the
    loser resists as a person would, where the solver would see no use in anything."""
    at = bisect_left(_HANDICAPS, 0.5, key=lambda handicap: _solved(mover, [WAIT], handicap)[0])
    return _HANDICAPS[min(at, len(_HANDICAPS) - 1)]


def _best_move(mover: InfoSet, handicap: int) -> Move:
    results = mover.own_share(_solved(mover, list(mover.plays), handicap))

    def liking(choice: tuple[float, Move]) -> tuple[float, ...]:
        """Among equals, the shortest line and the cheapest throw."""
        result, (_, verb, cards) = choice
        return result, verb is Verb.BURA, verb is not Verb.THROW, len(cards), -points_of(cards)

    return max(zip(results.tolist(), mover.plays.values(), strict=True), key=liking)[1]


def _position(hand: Hand, seat: int) -> LinePosition:
    is_taken = bool(hand.last_move) and not hand.trick.plays
    trick, seen = hand.tricks[-1] if is_taken else hand.trick, Viewer(seat).seen_play
    return LinePosition(
        hand.last_move and seen(hand.last_move, False),
        hand.held[seat],
        hand.held[1 - seat],
        SeenTrick(tuple(seen(play, False) for play in trick.plays), trick.winner, trick.winning),
        is_taken,
        hand.points,
        len(hand.stock),
    )
