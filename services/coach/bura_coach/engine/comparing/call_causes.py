"""The cause of the gap between a raise, an accept or a fold and any other move."""

from bura_coach.engine.advising.explaining import reason_for_answer, reason_for_raise
from bura_coach.engine.advising.reasons import ReasonCode
from bura_coach.engine.comparing.causes import Cause, CauseCode
from bura_coach.engine.evaluating.equity import Equity
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_rules.moves import Move, Verb
from bura_rules.stakes import chance_needed_to_accept

_RENAMED = {
    ReasonCode.ABOVE_THRESHOLD: CauseCode.WORTH_ACCEPTING,
    ReasonCode.BELOW_THRESHOLD: CauseCode.TOO_WEAK_TO_ACCEPT,
    ReasonCode.RAISE_RISKS_THE_LEAD: CauseCode.HOLD_FOR_THE_SCORE,
    ReasonCode.RAISE_GAINS_NOTHING: CauseCode.HOLD_FOR_THE_SCORE,
}
"""The advice's other reasons for a call have the names of their causes."""


def call_cause(info_set: InfoSet, chance: float, better: Move, worse: Move) -> Cause:
    """`chance` is that of winning the hand. Beside a counter-call, a fold is still the question,
    unless the sum for accepting points the other way."""
    needed = (
        Equity(info_set.view).of_call(chance).threshold if info_set.hand.stakes.unanswered else 0
    )
    if Verb.FOLD is (better.verb if chance < needed else worse.verb):
        usual = chance_needed_to_accept(info_set.hand.stakes.called)
        code = _code_for(reason_for_answer(info_set, chance, needed).code)
        return Cause(code, figure=chance, other_figure=needed, target=usual)
    code = _code_for(reason_for_raise(info_set, chance, is_best=better.verb is Verb.RAISE).code)
    is_weak = code is CauseCode.HOLD_FOR_THE_SCORE and chance < 0.5
    return Cause(CauseCode.TOO_WEAK_TO_RAISE if is_weak else code, figure=chance)


def _code_for(reason: ReasonCode) -> CauseCode:
    return _RENAMED.get(reason) or CauseCode[reason.name]
