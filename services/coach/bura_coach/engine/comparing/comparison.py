"""Comparing two legal moves: which is better, by how much, and why."""

from typing import NamedTuple

from bura_coach.engine.comparing.call_causes import call_cause
from bura_coach.engine.comparing.card_causes import card_causes, play_out
from bura_coach.engine.comparing.causes import Cause, CauseCode
from bura_coach.engine.comparing.ending import Ending, ending_of
from bura_coach.engine.comparing.facts import CHECKS
from bura_coach.engine.comparing.gaps import Gap, counterpart, gap_between
from bura_coach.engine.comparing.worth import Part
from bura_coach.engine.evaluating.evaluation import Evaluation
from bura_coach.engine.evaluating.proofs import Certainty, reaches
from bura_coach.engine.knowledge.encoding import encode_move
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_rules.moves import Move, Verb


class Comparison(NamedTuple):
    gap: Gap
    causes: list[Cause]
    """The main one first. Only a tie has none."""
    gives_up: list[Cause]
    """Those in favour of the worse move."""
    ending: Ending | None = None

    @property
    def better(self) -> Move:
        return self.gap.better

    @property
    def worse(self) -> Move:
        return self.gap.worse


def compare(
    info_set: InfoSet, evaluation: Evaluation, move: Move, other: Move | None = None
) -> Comparison:
    """With no `other`, against the best move. Both must be legal: `gaps.check_moves` says so."""
    other = other or counterpart(info_set, evaluation, move)
    return explain(info_set, evaluation, gap_between(info_set, evaluation, move, other))


def explain(info_set: InfoSet, evaluation: Evaluation, gap: Gap) -> Comparison:
    """For a gap that is already measured."""
    better, worse = gap.better, gap.worse
    if gap.is_of_match:
        if gap.is_tie:
            return Comparison(gap, [], [])
        cause = call_cause(info_set, evaluation.best.win_chance, better, worse)
        return Comparison(gap, [cause._replace(worth=gap.value)], [])
    number = encode_move(better, info_set.hand)
    estimate = evaluation.moves[number]
    is_forced = estimate.certainty is not Certainty.ESTIMATED
    ending = ending_of(info_set, better, worse) if is_forced else None
    if gap.is_tie:
        return Comparison(gap, [], [], ending)
    chances = gap.better_chance, gap.worse_chance
    if better.verb is Verb.BURA:
        return Comparison(gap, [Cause(CauseCode.WINS_AT_ONCE, gap.value, *chances)], [])
    if better.verb is Verb.DECLARE:
        return Comparison(gap, [Cause(CauseCode.HOLDS_31, gap.value, *chances)], [])
    if worse.verb is Verb.DECLARE:
        return Comparison(gap, [Cause(CauseCode.SHORT_OF_31, gap.value, *chances[::-1])], [])
    forced = []
    if is_forced and estimate.win_chance in (0.5, 1):
        code = CauseCode.FORCES_WIN if estimate.win_chance == 1 else CauseCode.FORCES_DRAW
        forced = [Cause(code, gap.value, *chances, is_exact=gap.is_proved)]
    if forced and info_set.is_solved:
        return Comparison(gap, forced, [], ending)  # The lines say it all.
    ends = play_out(info_set, evaluation.beliefs, better, worse)
    causes, gives_up = card_causes(ends[0], ends[1], gap.value)
    if not forced:
        return Comparison(gap, causes, gives_up)
    goal = CHECKS[Part.OUR_GOAL](*ends)
    if goal and reaches(info_set, number):
        return Comparison(gap, [goal._replace(worth=gap.value, is_exact=True)], [], ending)
    named = [cause for cause in causes if cause.code is not CauseCode.LATER_PLAY]
    return Comparison(gap, forced + named, gives_up, ending)
