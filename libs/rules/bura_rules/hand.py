"""The true state of one hand, from the deal to its result. A move returns a new hand."""

from enum import Enum
from typing import NamedTuple

from bura_rules.cards import NO_CARDS, Card, Cards, points_of
from bura_rules.deal import Deal
from bura_rules.errors import IllegalMove, Offence
from bura_rules.moves import Move, Verb
from bura_rules.stakes import Stakes
from bura_rules.trick import Trick
from bura_rules.turn import Turn
from bura_rules.variants import DECLARING_POINTS, Rules, side_of


class HandEnd(Enum):
    POINTS = "points"
    DRAW = "draw"
    BURA = "bura"
    DECLARED = "declared"
    MISDECLARED = "misdeclared"
    FOLD = "fold"

    @property
    def counts_piles(self) -> bool:
        return self not in (HandEnd.BURA, HandEnd.FOLD)


class Outcome(NamedTuple):
    end: HandEnd
    winner: int | None
    """A side."""


class Call(NamedTuple):
    """A raise, and when in the hand it was made."""

    seat: int
    stake: int
    tricks_before: int
    plays_before: int


class Hand(NamedTuple):
    rules: Rules
    deal: Deal
    held: tuple[Cards, ...]
    stock: tuple[Card, ...]
    turn: int
    """The seat to lead or answer, once any call is answered."""
    trick: Trick = Trick()
    tricks: tuple[Trick, ...] = ()
    points: tuple[int, int] = (0, 0)
    stakes: Stakes = Stakes()
    calls: tuple[Call, ...] = ()
    drawn: tuple[Cards, ...] = ()
    """By seat, the cards drawn after the latest trick."""
    trump_drawn_by: int | None = None
    last_move: Move | None = None
    outcome: Outcome | None = None
    is_crawford: bool = False

    @classmethod
    def dealt(cls, rules: Rules, deal: Deal, is_crawford: bool = False) -> "Hand":
        deal.check(rules.amended_variant)
        return cls(rules, deal, deal.hands, deal.stock, deal.leader, is_crawford=is_crawford)

    @property
    def trump_card(self) -> Card:
        return self.deal.stock[-1]

    @property
    def to_act(self) -> tuple[int, ...]:
        if self.outcome:
            return ()
        if self.stakes.unanswered:
            # Ruling: either opponent may answer a call, with a counter-call too.
            return tuple([s for s in range(len(self.held)) if side_of(s) != self.stakes.caller])
        return (self.turn,)

    def pile(self, side: int) -> Cards:
        taken = [trick.cards for trick in self.tricks if side_of(trick.winner) == side]
        return NO_CARDS.union(*taken)

    def legal_moves(self) -> list[Move]:
        """Every move open to any seat."""
        return [move for seat in self.to_act for move in self.turn_of(seat).legal_moves()]

    def turn_of(self, seat: int) -> Turn:
        trump, held, has_tricks = self.trump_card.suit, self.held[seat], bool(self.tricks)
        return Turn(
            self.rules, seat, held, trump, self.trick, self.stakes, has_tricks, self.is_crawford
        )

    def play(self, move: Move) -> "Hand":
        self._check(move)
        side = side_of(move.seat)
        match move.verb:
            case Verb.LEAD | Verb.BEAT | Verb.THROW:
                return self._lay(move)
            case Verb.MALYUTKA:
                return self._lay(move._replace(cards=self.held[move.seat]))
            case Verb.BURA:
                # Ruling: it wins even against 61 points, or in answer to a malyutka.
                shown = self._lay(move._replace(cards=self.held[move.seat]))
                return shown._replace(outcome=Outcome(HandEnd.BURA, side))
            case Verb.DECLARE:
                return self._replace(last_move=move, outcome=self._declared_by(side))
            case Verb.RAISE:
                stakes = self.stakes.raised_by(side)
                call = Call(move.seat, stakes.called, len(self.tricks), len(self.trick.plays))
                return self._replace(last_move=move, stakes=stakes, calls=(*self.calls, call))
            case Verb.ACCEPT:
                return self._replace(last_move=move, stakes=self.stakes.accepted())
            case Verb.FOLD:
                return self._replace(last_move=move, outcome=Outcome(HandEnd.FOLD, 1 - side))

    def _check(self, move: Move) -> None:
        if self.outcome:
            raise IllegalMove(Offence.HAND_OVER, "This hand is over.")
        if move.seat not in self.to_act:
            seats = " or ".join(map(str, self.to_act))
            task = "answer the call" if self.stakes.unanswered else "play"
            raise IllegalMove(
                Offence.NOT_YOUR_TURN, f"It is not your turn: seat {seats} is to {task}."
            )
        self.turn_of(move.seat).check(move)

    def _declared_by(self, side: int) -> Outcome:
        if self.points[side] >= DECLARING_POINTS:
            return Outcome(HandEnd.DECLARED, side)
        return Outcome(HandEnd.MISDECLARED, 1 - side)

    def _lay(self, play: Move) -> "Hand":
        held = list(self.held)
        held[play.seat] -= play.cards
        trick = self.trick.after(play, len(held))
        if trick.answers_due:
            turn = (play.seat + 1) % len(held)
            return self._replace(last_move=play, held=tuple(held), trick=trick, turn=turn)
        return self._take(trick, held)

    def _take(self, trick: Trick, held: list[Cards]) -> "Hand":
        seats, taker, won = len(held), trick.winner, points_of(trick.cards)
        first, second = self.points
        points = (first, second + won) if side_of(taker) else (first + won, second)
        count = min(len(self.stock), seats * (self.rules.variant.hand_size - len(held[taker])))
        order = self.rules.drawing_order(taker)
        drawn = [frozenset(self.stock[order.index(seat) : count : seats]) for seat in range(seats)]
        empties_stock = 0 < count == len(self.stock)
        return self._replace(
            last_move=trick.plays[-1],
            held=tuple([kept | new for kept, new in zip(held, drawn, strict=True)]),
            stock=self.stock[count:],
            turn=taker,
            trick=Trick(),
            tricks=(*self.tricks, trick),
            points=points,
            drawn=tuple(drawn),
            trump_drawn_by=order[-1] if empties_stock else self.trump_drawn_by,
            outcome=None if held[taker] or count else _counted(points),
        )


def _counted(points: tuple[int, int]) -> Outcome:
    if points[0] == points[1]:
        return Outcome(HandEnd.DRAW, None)  # Ruling: 60-60 scores nothing, in every variant.
    return Outcome(HandEnd.POINTS, int(points[1] > points[0]))
