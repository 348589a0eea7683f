"""How a match with real cards goes on, once a hand is over."""

from typing import NamedTuple

from bura_rules.match import Match
from bura_rules.observed import Inferred, Observed


class NextHand(NamedTuple):
    winner: int | None
    """Of the hand that is over."""
    score: tuple[int, int]
    leader: int
    crawford_played: bool
    is_match_over: bool


def next_hands(observed: Observed, inferred: Inferred) -> list[NextHand]:
    """None while the hand goes on. Two if only counting the piles can say who won."""
    hand, seen = inferred.stand_in, inferred.view.hand
    if not (hand.outcome and seen):
        return []
    found = []
    for winner in [hand.outcome.winner] if seen.outcome else [0, 1]:
        ours, theirs = (
            observed.score[side] + hand.stakes.stake * (side == winner) for side in (0, 1)
        )
        ended = hand._replace(outcome=hand.outcome._replace(winner=winner))
        match = Match(observed.rules, (ours, theirs), ended)
        assert match.next_leader is not None
        crawford_played = observed.crawford_played or hand.is_crawford
        found.append(
            NextHand(winner, match.score, match.next_leader, crawford_played, match.is_over)
        )
    return found
