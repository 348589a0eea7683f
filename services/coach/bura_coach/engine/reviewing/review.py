"""Judging a match's decisions, and summing them up by seat, and into skill and luck."""

from collections.abc import Generator, Iterable
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np

from bura_coach.engine.comparing.wording import comparison_as_json
from bura_coach.engine.kernel.playouts import WAIT, try_with_networks
from bura_coach.engine.knowledge.beliefs import ShouldStop
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.networks import model
from bura_coach.engine.reviewing.judging import Decision, PlayedTurn, judge
from bura_coach.engine.reviewing.verdicts import Label, Verdict
from bura_rules.hand import Hand, HandEnd
from bura_rules.match import Match
from bura_rules.replay import Replay
from bura_rules.variants import side_of
from bura_rules.view import view_of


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
            "decisions": list(map(_decision_as_json, self.decisions)),
            "seats": [seat._asdict() for seat in self.seats],
            "sides": [side._asdict() for side in self.sides],
        }


class Judgements:
    """One match's decisions. Several may judge it at once, on any threads: each takes the turns
    that no other has, and none waits for another. Each method yields after each decision."""

    def __init__(self) -> None:
        self._begun: dict[tuple[int, int], object] = {}
        self._judged: dict[tuple[int, int], Decision] = {}

    def of(self, turns: list[PlayedTurn]) -> list[Decision]:
        """From the first, as far as there is no gap."""
        return [self._judged[at] for at in takewhile(self._judged.__contains__, map(_place, turns))]

    def judge_new(
        self, turns: list[PlayedTurn], should_stop: ShouldStop
    ) -> Generator[None, None, None]:
        """Those that nobody has begun."""
        mine = object()
        untaken = (turn for turn in turns if self._begun.setdefault(_place(turn), mine) is mine)
        return self._judge(untaken, should_stop)

    def judge_rest(
        self, turns: list[PlayedTurn], should_stop: ShouldStop
    ) -> Generator[None, None, None]:
        """Those that nobody has finished: whoever began one may have stopped."""
        return self._judge(turns, should_stop)

    def _judge(
        self, turns: Iterable[PlayedTurn], should_stop: ShouldStop
    ) -> Generator[None, None, None]:
        for turn in turns:
            if _place(turn) not in self._judged:
                decision = judge(turn, should_stop)
                if should_stop():
                    return  # That search may have been cut short.
                self._judged[_place(turn)] = decision
                yield


def summarise(replayed: Replay, decisions: list[Decision]) -> Review:
    seats = []
    for seat in range(replayed.record.rules.variant.seats):
        own = [d for d in decisions if d.turn.move.seat == seat and d.turn.had_choice]
        given = [verdict.label for d in own for verdict in d.verdicts.given]
        labels = [given.count(label) for label in Label]
        seats.append(SeatSummary(seat, len(own), sum(d.given_away for d in own), *labels))

    result = skill = 0.0  # Of side 0.
    for number, hand in enumerate(replayed.hands, 1):
        if judged := [decision for decision in decisions if decision.turn.hand == number]:
            skill -= sum(_for_side_0(d, d.verdicts.card) for d in judged)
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
                skill -= sum(_for_side_0(d, d.verdicts.call) for d in judged)
    sides = [SideSummary(sign * result, sign * skill, sign * (result - skill)) for sign in (1, -1)]
    return Review(decisions, seats, sides)


def _chance_when_stopped(hand: Hand) -> float:
    """Side 0's chance in a hand that was not played out, on the cards that were really held."""
    unfinished = Match(hand.rules, hand=hand._replace(outcome=None))
    info_set = InfoSet(view_of(unfinished, 0), model.load())
    deals, nets = info_set.true_state(hand)[None], info_set.model.networks
    return float(try_with_networks(nets, deals, np.array([WAIT]), 0, info_set.scratch)[0, 0, 0])


def _place(turn: PlayedTurn) -> tuple[int, int]:
    return turn.hand, turn.number


def _for_side_0(decision: Decision, verdict: Verdict | None) -> float:
    amount = verdict.in_hands if verdict else 0.0
    return -amount if side_of(decision.turn.move.seat) else amount


def _decision_as_json(decision: Decision) -> dict[str, Any]:
    card, call = (each and _verdict_as_json(decision, each) for each in decision.verdicts)
    return {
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
        "card": card,
        "call": call,
    }


def _verdict_as_json(decision: Decision, verdict: Verdict) -> dict[str, Any]:
    cost, comparison = verdict.cost, decision.comparisons.get(verdict)
    return {
        "best": str(verdict.best),
        "measure": cost.measure,
        "best_chance": cost.best_chance,
        "chance": cost.chance,
        "given_away": cost.given_away,
        "label": verdict.label and verdict.label.name.lower(),
        "impossible_declaration": verdict.is_impossible_declaration,
        "comparison": comparison and comparison_as_json(comparison),
    }
