"""A match: hands played until one side has the score, or until it is stopped."""

from enum import Enum
from typing import NamedTuple

from bura_rules.deal import Deal
from bura_rules.errors import IllegalDeal, IllegalMove, Offence
from bura_rules.hand import Hand
from bura_rules.moves import Move
from bura_rules.variants import Rules, side_of


class StopReason(Enum):
    RESIGNED = "resigned"
    FORFEITED = "forfeited"
    ABANDONED = "abandoned"
    ABORTED = "aborted"
    CANCELLED = "cancelled"

    @property
    def has_loser(self) -> bool:
        return self not in (StopReason.ABORTED, StopReason.CANCELLED)


class Stop(NamedTuple):
    """How a match ended short of its target."""

    reason: StopReason
    seat: int | None = None
    """The seat whose side loses by it."""


class Match(NamedTuple):
    rules: Rules
    score: tuple[int, int] = (0, 0)
    hand: Hand | None = None
    """The latest hand, finished or not."""
    hand_number: int = 0
    stop: Stop | None = None
    crawford_played: bool = False
    """Whether the Crawford hand came before `hand`."""

    @property
    def winner(self) -> int | None:
        if self.stop and self.stop.seat is not None:
            return 1 - side_of(self.stop.seat)
        return self.rules.winner_at(self.score)

    @property
    def is_over(self) -> bool:
        return self.stop is not None or self.rules.winner_at(self.score) is not None

    @property
    def to_act(self) -> tuple[int, ...]:
        return self.hand.to_act if self.hand and not self.stop else ()

    @property
    def next_leader(self) -> int | None:
        """Who must lead the hand after this finished one. The first hand's leader is free."""
        if not (self.hand and self.hand.outcome):
            return None
        # Ruling: the first lead passes clockwise to the next seat on the side that lost, or just
        # to the next seat after a draw.
        following, winner = self.hand.deal.leader + 1, self.hand.outcome.winner
        winner_leads = self.rules.house.next_lead == "winner"
        if winner is not None and (side_of(following) == winner) != winner_leads:
            following += 1
        return following % self.rules.variant.seats

    def legal_moves(self) -> list[Move]:
        return self.hand.legal_moves() if self.hand and not self.stop else []

    def deal(self, deal: Deal) -> "Match":
        if self.is_over:
            raise IllegalDeal("The match is already over.")
        if self.hand and not self.hand.outcome:
            raise IllegalDeal("The hand before this one is unfinished.")
        if self.next_leader not in (None, deal.leader):
            raise IllegalDeal(f"Seat {self.next_leader} leads this hand.")
        played = self.crawford_played or bool(self.hand and self.hand.is_crawford)
        hand = Hand.dealt(self.rules, deal, not played and self.rules.is_crawford_score(self.score))
        return Match(self.rules, self.score, hand, self.hand_number + 1, None, played)

    def play(self, move: Move) -> "Match":
        self._check_not_over()
        if self.hand is None:
            raise IllegalMove(Offence.NOT_YOUR_TURN, "The cards have not been dealt yet.")
        hand = self.hand.play(move)
        score = self.score
        if hand.outcome and hand.outcome.winner == 0:
            score = (score[0] + hand.stakes.stake, score[1])
        elif hand.outcome and hand.outcome.winner == 1:
            score = (score[0], score[1] + hand.stakes.stake)
        return Match(self.rules, score, hand, self.hand_number, None, self.crawford_played)

    def stopped(self, stop: Stop) -> "Match":
        self._check_not_over()
        return self._replace(stop=stop)

    def _check_not_over(self) -> None:
        if self.is_over:
            raise IllegalMove(Offence.MATCH_OVER, "The match is over.")
