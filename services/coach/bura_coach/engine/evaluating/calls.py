"""What the network of the calls makes of a view."""

from typing import NamedTuple

import numpy as np

from bura_coach.engine.evaluating.equity import Standing
from bura_coach.engine.kernel import calls as c
from bura_coach.engine.kernel.jit import Ints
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
    gains = {Verb.RAISE: c.CLOSED if is_free else raising, Verb.FOLD: folding}
    return CallJudgement(evidence, {verb: gain for verb, gain in gains.items() if gain > c.CLOSED})


def _calls_in(hand: HandView) -> Ints:
    calls = np.zeros(c.CALLS_SIZE, np.int64)
    calls[c.CALLED], calls[c.UNANSWERED] = hand.stakes.called, hand.stakes.unanswered
    calls[c.CALLER] = c.NOBODY
    if hand.calls:
        *earlier, last = hand.calls
        calls[c.CALLER], calls[c.TRICKS_AT_CALL] = last.seat, last.tricks_before
        calls[c.COUNTERED] = bool(earlier) and earlier[-1][2:] == last[2:]
    return calls
