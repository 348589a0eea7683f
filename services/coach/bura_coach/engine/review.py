"""Going over a match: each decision is judged on what its player could know."""

from collections.abc import Iterator
from enum import Enum
from typing import Any, NamedTuple

import numpy as np

from bura_coach.engine import model
from bura_coach.engine.advice import advise
from bura_coach.engine.equity import Equity
from bura_coach.engine.info_set import InfoSet
from bura_coach.engine.reasons import Reason
from bura_coach.engine.search import ShouldStop, never
from bura_coach.engine.staking import stake_values
from bura_rules.hand import HandEnd
from bura_rules.moves import STAKE_VERBS, Move
from bura_rules.record import Origin, Record
from bura_rules.replay import Replay
from bura_rules.variants import side_of
from bura_rules.view import View, view_of

_LEAST_SWING = 0.02


class Label(Enum):
    """Each is worth the least chance given away that earns it."""

    BLUNDER = 0.16
    MISTAKE = 0.08
    INACCURACY = 0.04


class PlayedTurn(NamedTuple):
    """A move that a player chose, and the view that they chose it from."""

    hand: int
    number: int
    view: View
    move: Move


class Decision(NamedTuple):
    turn: PlayedTurn
    best: Move
    reason: Reason
    """For the best move."""
    win_chance: float
    """Of the hand, with the best play."""
    match_chance: float
    lost_in_play: float
    lost_in_stakes: float
    """Match equity, as a share of what rides on the hand, so that it compares with play."""
    label: Label | None

    @property
    def given_away(self) -> float:
        return self.lost_in_play + self.lost_in_stakes


class SeatSummary(NamedTuple):
    seat: int
    decisions: int
    """Those with a choice."""
    given_away: float
    inaccuracies: int
    mistakes: int
    blunders: int


class SideSummary(NamedTuple):
    """In hands won above an even share. Skill and luck add up to the result."""

    result: float
    skill: float
    luck: float


class Review(NamedTuple):
    decisions: list[Decision]
    seats: list[SeatSummary]
    sides: list[SideSummary]

    def as_json(self) -> dict[str, Any]:
        return {
            "decisions": [
                {
                    "hand": decision.turn.hand,
                    "number": decision.turn.number,
                    "seat": decision.turn.move.seat,
                    "move": str(decision.turn.move),
                    "best": str(decision.best),
                    "reason": {"code": decision.reason.code.name, "text": str(decision.reason)},
                    "win_chance": decision.win_chance,
                    "match_chance": decision.match_chance,
                    "given_away": decision.given_away,
                    "label": decision.label and decision.label.name.lower(),
                }
                for decision in self.decisions
            ],
            "seats": [seat._asdict() for seat in self.seats],
            "sides": [side._asdict() for side in self.sides],
        }


def turns_of(record: Record) -> Iterator[PlayedTurn]:
    """Skips the moves that the server made for a seat."""
    match = record.opening
    for hand in record.hands:
        match = match.deal(hand.deal)
        for number, (move, origin) in enumerate(hand.moves, 1):
            if origin in (Origin.PLAYER, Origin.COMPUTER):
                yield PlayedTurn(match.hand_number, number, view_of(match, move.seat), move)
            match = match.play(move)


def judge(turn: PlayedTurn, should_stop: ShouldStop = never) -> Decision:
    """The same every time, so that a review can be quoted."""
    rng = np.random.default_rng([turn.hand, turn.number])
    advice = advise(InfoSet(turn.view, model.load(), rng), should_stop=should_stop)
    chance, best = advice.estimate.win_chance, advice.moves[0]
    played = next(ranked for ranked in advice.moves if ranked.move == turn.move)
    is_play = turn.move.verb not in STAKE_VERBS
    in_play = chance - played.estimate.win_chance if is_play else 0.0

    values = stake_values(turn.view, chance)
    best_value, own_value = (
        values[move.verb if move.verb in STAKE_VERBS else None] for move in (best.move, turn.move)
    )
    in_stakes = max(0, best_value - own_value) / max(Equity(turn.view).swing, _LEAST_SWING)
    in_stakes = min(in_stakes, 1 - in_play)

    noise = 2 * max(0, played.estimate.error**2 - advice.estimate.error**2) ** 0.5
    lost = in_play + in_stakes
    label = next((each for each in Label if lost >= max(each.value, noise)), None)
    return Decision(
        turn, best.move, best.reason, chance, advice.match_chance, in_play, in_stakes, label
    )


def summarise(replayed: Replay, decisions: list[Decision]) -> Review:
    seats = []
    for seat in range(replayed.record.rules.variant.seats):
        own = [d for d in decisions if d.turn.move.seat == seat and _had_choice(d.turn.view)]
        labels = [sum(d.label is label for d in own) for label in reversed(Label)]
        seats.append(SeatSummary(seat, len(own), sum(d.given_away for d in own), *labels))

    result = skill = 0.0  # Of side 0.
    for number, hand in enumerate(replayed.hands, 1):
        if judged := [decision for decision in decisions if decision.turn.hand == number]:
            skill += sum(-_for_side_0(d, d.lost_in_play) for d in judged)
            if hand.outcome and hand.outcome.end is not HandEnd.FOLD:
                result += {0: 0.5, None: 0, 1: -0.5}[hand.outcome.winner]
            else:  # It was not played out, so it counts as it stood.
                last = judged[-1]
                result += _for_side_0(last, last.win_chance - last.lost_in_play - 0.5)
    sides = [SideSummary(sign * result, sign * skill, sign * (result - skill)) for sign in (1, -1)]
    return Review(decisions, seats, sides)


def _had_choice(view: View) -> bool:
    return view.hand is not None and len(view.hand.legal_moves) > 1


def _for_side_0(decision: Decision, amount: float) -> float:
    return -amount if side_of(decision.turn.move.seat) else amount
