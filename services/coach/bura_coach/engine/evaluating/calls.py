"""What the network of the calls makes of a view, checked against the match equity."""

import math
from typing import NamedTuple

import numpy as np

from bura_coach.engine.evaluating.equity import Equity, Standing
from bura_coach.engine.kernel import calls as c
from bura_coach.engine.kernel import state as s
from bura_coach.engine.kernel.jit import Doubles, Ints
from bura_coach.engine.knowledge.beliefs import Beliefs
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_rules.moves import Verb
from bura_rules.view import HandView


class CallJudgement(NamedTuple):
    evidence: float
    """What the calls made, and those not made, add to the log-odds of winning the hand."""
    gains: dict[Verb, float]
    """Of raising and of folding, over playing on, as a share of what rides on the hand. A choice
    that the score rules out, or makes for nothing, is left out."""


NO_JUDGEMENT = CallJudgement(0, {})

DEAREST_CHOICE = 0.03
"""No call is made that gains this much less than the best, as a share of what rides on the hand."""
_DEALS_FOR_ANSWERS, _ANSWERS, _PLAYS_READ = 96, 64, 2


def judge_calls(info_set: InfoSet, chance_by_cards: float) -> CallJudgement:
    standing = Standing.seen_in(info_set.view)
    if not (standing.allows_raises and info_set.model.has_learned_calls):
        return NO_JUDGEMENT
    evidence, raising, folding, is_free = c.judge_calls(
        info_set.model.networks.calls,
        info_set.state,
        info_set.seat,
        chance_by_cards,
        _calls_in(info_set.hand),
        np.array(standing.outcomes()),
        info_set.scratch,
    )
    chance = 1 / (1 + (1 / chance_by_cards - 1) * math.exp(-evidence))
    equity, gains = Equity(info_set.view), {}
    if raising > c.CLOSED and not is_free:
        gains[Verb.RAISE] = _checked_raise(info_set, equity, chance, raising)
    if folding > c.CLOSED:
        gains[Verb.FOLD] = _checked_fold(equity, chance, folding)
    return CallJudgement(evidence, gains)


def _checked_raise(info_set: InfoSet, equity: Equity, chance: float, learned: float) -> float:
    """No raise gains more than a sure fold, nor a bluff more than the coach's own answers give."""
    most = equity.most_after_raise(chance)
    if learned > -DEAREST_CHOICE and equity.gain_from_one_more(chance) < 0:
        most = equity.of_raise_answered(chance, answerers_chances(info_set))
    return min(learned, (most - equity.of_turn(chance).play_on) / equity.swing)


def _checked_fold(equity: Equity, chance: float, learned: float) -> float:
    values = equity.of_call(chance)
    by_equity = (values.fold - values.accept) / equity.swing
    return min(max(learned, by_equity - DEAREST_CHOICE), by_equity + DEAREST_CHOICE)


def answerers_chances(info_set: InfoSet) -> Doubles:
    """What the next seat would make of its own chance after our raise, on deals that fit."""
    beliefs = Beliefs.of(info_set, _DEALS_FOR_ANSWERS, _PLAYS_READ)
    calls = _calls_in(info_set.hand)
    calls[c.COUNTERED], calls[c.UNANSWERED] = calls[c.UNANSWERED], True
    calls[c.CALLED] += 1
    calls[c.CALLER], calls[c.TRICKS_AT_CALL] = info_set.seat, info_set.state[s.TRICKS]
    wins, losses = Standing.seen_in(info_set.view).outcomes()
    return c.chances_of_answerer(
        info_set.model.networks,
        beliefs.deals[beliefs.picks(_ANSWERS, info_set.rng)],
        info_set.view.rules.variant.clockwise_from(info_set.seat)[1],
        calls,
        1 - np.array([losses, wins]),
        info_set.scratch,
    )


def _calls_in(hand: HandView) -> Ints:
    calls = np.zeros(c.CALLS_SIZE, np.int64)
    calls[c.CALLED], calls[c.UNANSWERED] = hand.stakes.called, hand.stakes.unanswered
    calls[c.CALLER] = c.NOBODY
    if hand.calls:
        *earlier, last = hand.calls
        calls[c.CALLER], calls[c.TRICKS_AT_CALL] = last.seat, last.tricks_before
        calls[c.COUNTERED] = bool(earlier) and earlier[-1][2:] == last[2:]
    return calls
