"""What a long search found in a position, kept so that no attempt has to wait for one."""

from typing import Any, NamedTuple

from bura_coach.engine.evaluating.calls import CallJudgement
from bura_coach.engine.evaluating.evaluation import Evaluation, evaluate
from bura_coach.engine.evaluating.proofs import Certainty, Estimate
from bura_coach.engine.evaluating.search import Measured
from bura_coach.engine.knowledge.encoding import encode_move
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.playing.player import budget_for
from bura_rules.moves import Move, Verb
from bura_rules.notation import parse_move


class PlayFigures(NamedTuple):
    move: Move | None
    """None where a call must be answered first. Then it stands for playing on."""
    estimate: Estimate
    gap_error: float


class Figures(NamedTuple):
    plays: list[PlayFigures]
    """The best first."""
    calls: CallJudgement

    @classmethod
    def of(cls, info_set: InfoSet, evaluation: Evaluation) -> "Figures":
        plays = [
            PlayFigures(info_set.plays.get(number), estimate, evaluation.gaps[number].error)
            for number, estimate in evaluation.moves.items()
        ]
        return cls(plays if info_set.plays else plays[:1], evaluation.calls)

    def evaluation(self, info_set: InfoSet) -> Evaluation:
        """With the beliefs of a short search, which reasons and comparisons draw on."""
        short, best = evaluate(info_set, budget_for(info_set)), self.plays[0].estimate.win_chance
        moves, gaps = {}, {}
        for move, estimate, gap_error in self.plays:
            number = encode_move(move, info_set.hand) if move else next(iter(short.moves))
            moves[number] = estimate
            gaps[number] = Measured(max(0, best - estimate.win_chance), gap_error)
        return short._replace(moves=moves, gaps=gaps, calls=self.calls)

    def as_json(self) -> dict[str, Any]:
        return {
            "plays": [
                [move and str(move), certainty.name, *_rounded(win, draw, error, gap_error)]
                for move, (win, draw, error, certainty), gap_error in self.plays
            ],
            "evidence": round(self.calls.evidence, 3),
            "gains": {verb.value: round(gain, 3) for verb, gain in self.calls.gains.items()},
        }

    @classmethod
    def from_json(cls, written: dict[str, Any]) -> "Figures":
        plays = [
            PlayFigures(move and parse_move(move), Estimate(win, draw, error, Certainty[sure]), gap)
            for move, sure, win, draw, error, gap in written["plays"]
        ]
        gains = {Verb(verb): gain for verb, gain in written["gains"].items()}
        return cls(plays, CallJudgement(written["evidence"], gains))


def _rounded(*figures: float) -> list[float]:
    return [round(figure, 3) for figure in figures]
