"""Judging a match's decisions, and summing them up by seat, and into skill and luck."""

from collections.abc import Generator, Iterator
from itertools import count, takewhile
from typing import Any, NamedTuple

import numpy as np

from bura_coach.engine.kernel.playouts import WAIT, try_with_networks
from bura_coach.engine.knowledge.beliefs import ShouldStop
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.networks import model
from bura_coach.engine.reviewing.judging import Decision, Label, PlayedTurn, judge, turns_of
from bura_rules.hand import Hand, HandEnd
from bura_rules.match import Match
from bura_rules.record import Record
from bura_rules.replay import Replay
from bura_rules.variants import side_of
from bura_rules.view import View, view_of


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
                    "reason": decision.reason.as_json(),
                    "played_reason": decision.played_reason.as_json(),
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


class Judgements:
    """One match's decisions. Several may judge it at once, on any threads: each takes the turns
    that no other has, and none waits for another."""

    def __init__(self) -> None:
        self._begun: dict[int, PlayedTurn] = {}
        self._judged: dict[int, Decision] = {}

    @property
    def decisions(self) -> list[Decision]:
        """From the first, as far as there is no gap."""
        return [self._judged[index] for index in takewhile(self._judged.__contains__, count())]

    def judge_all(self, record: Record, should_stop: ShouldStop) -> Generator[None, None, bool]:
        """Yields after each decision, and returns whether all are judged."""
        for index, turn in self._turns_left(record):
            decision = judge(turn, should_stop)
            if should_stop():
                return False  # That search may have been cut short.
            self._judged[index] = decision
            yield
        return True

    def _turns_left(self, record: Record) -> Iterator[tuple[int, PlayedTurn]]:
        for index, turn in enumerate(turns_of(record)):
            if self._begun.setdefault(index, turn) is turn:
                yield index, turn
        for index, turn in self._begun.items():  # Whoever began one may have stopped.
            if index not in self._judged:
                yield index, turn


def summarise(replayed: Replay, decisions: list[Decision]) -> Review:
    seats = []
    for seat in range(replayed.record.rules.variant.seats):
        own = [d for d in decisions if d.turn.move.seat == seat and _had_choice(d.turn.view)]
        labels = [sum(d.label is label for d in own) for label in reversed(Label)]
        seats.append(SeatSummary(seat, len(own), sum(d.given_away for d in own), *labels))

    result = skill = 0.0  # Of side 0.
    for number, hand in enumerate(replayed.hands, 1):
        if judged := [decision for decision in decisions if decision.turn.hand == number]:
            skill -= sum(_for_side_0(d, d.lost_in_play) for d in judged)
            won = (
                {0: 1, None: 0.5, 1: 0}[hand.outcome.winner]
                if hand.outcome
                else _chance_when_stopped(hand)
            )
            result += won - 0.5
            if hand.outcome and hand.outcome.end is HandEnd.FOLD:
                skill += won - _chance_when_stopped(
                    hand
                )  # The calls took it from there, and no card did.
            else:
                skill -= sum(_for_side_0(d, d.lost_in_stakes) for d in judged)
    sides = [SideSummary(sign * result, sign * skill, sign * (result - skill)) for sign in (1, -1)]
    return Review(decisions, seats, sides)


def _chance_when_stopped(hand: Hand) -> float:
    """Side 0's chance in a hand that was not played out, on the cards that were really held."""
    unfinished = Match(hand.rules, hand=hand._replace(outcome=None))
    info_set = InfoSet(view_of(unfinished, 0), model.load())
    deals, nets = info_set.true_state(hand)[None], info_set.model.networks
    return float(try_with_networks(nets, deals, np.array([WAIT]), 0, info_set.scratch)[0, 0, 0])


def _had_choice(view: View) -> bool:
    return view.hand is not None and len(view.hand.legal_moves) > 1


def _for_side_0(decision: Decision, amount: float) -> float:
    return -amount if side_of(decision.turn.move.seat) else amount
