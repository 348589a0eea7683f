"""python -m tools.mining.mine: searches the puzzles again, retires those that no longer hold,
and refills the quotas from self-play. The same file and seed give the same puzzles."""

import argparse
import hashlib
import json
import math
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from bura_coach.arena.positions import played_hand
from bura_coach.engine.advising.reasons import ReasonCode
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.networks import model
from bura_coach.trainer.kinds import Kind, kind_of_play
from bura_coach.trainer.loss_causes import LossCause, cause_of
from bura_coach.trainer.puzzles.collection import PUZZLE_FILE, every_puzzle
from bura_coach.trainer.puzzles.figures import Figures
from bura_coach.trainer.puzzles.puzzle import Difficulty, Puzzle
from bura_coach.trainer.puzzles.ranking import DEEP, MARGIN, Ranking, rank
from bura_coach.trainer.puzzles.themes import Theme, theme_of
from bura_rules.match import Match
from bura_rules.moves import Move, Verb
from bura_rules.record import Record, RecordedHand, RecordedMove
from bura_rules.variants import DECLARING_POINTS, VARIANTS, Rules
from bura_rules.view import view_of
from tools.mining.puzzle_file import write_puzzles
from tools.mining.rating import rating_of

_PLAYERS = ("normal", "policy@mixed")
_MOST_HANDS = 5000
_BY_NETWORK, _BY_SEARCH, _BY_DEEP_SEARCH = 0.05, 0.135, 0.115
"""The margin needed at each look. The last is beyond two standard errors."""
_LEAST_CHANCE, _MOST_CHANCE_TO_ACCEPT = 0.04, 0.75


class Source(NamedTuple):
    """One run of self-play, and how many puzzles of each kind to take from it."""

    variant: str
    quotas: dict[Kind, int]

    @property
    def rules(self) -> Rules:
        """Card puzzles come from play with no raises, so that no call is a second right answer."""
        return Rules(VARIANTS[self.variant], raises=Kind.CALL in self.quotas)


SOURCES = (
    Source("two-vs-two", {Kind.LEAD: 60, Kind.ANSWER: 70}),
    Source("five-card", {Kind.LEAD: 75, Kind.ANSWER: 75}),
    Source("three-card", {Kind.LEAD: 75, Kind.ANSWER: 65, Kind.DECLARING: 60}),
    *(Source(variant, {Kind.CALL: 40}) for variant in VARIANTS),
)


class Quotas:
    """No kind may fill up with puzzles that are easy, or alike."""

    def __init__(self, wanted: dict[Kind, int]) -> None:
        self._wanted = wanted
        self._taken: Counter[tuple[Kind, str]] = Counter()

    @property
    def are_met(self) -> bool:
        return all(self._taken[kind, "any"] >= count for kind, count in self._wanted.items())

    def has_room_for(self, puzzle: Puzzle) -> bool:
        wanted, shares = self._wanted[puzzle.kind], _greatest_shares(puzzle).items()
        return all(self._taken[puzzle.kind, trait] < share * wanted for trait, share in shares)

    def take(self, puzzle: Puzzle) -> None:
        self._taken.update((puzzle.kind, trait) for trait in _greatest_shares(puzzle))


def _greatest_shares(puzzle: Puzzle) -> dict[str, float]:
    """For each trait that it has, how much of its kind may have it."""
    shares = {"any": 1, puzzle.theme.value: 0.6 if puzzle.kind is Kind.DECLARING else 0.45}
    if puzzle.difficulty is Difficulty.EASY:
        shares["easy"] = 0.25
    if max(puzzle.record["score"]) >= 8:
        shares["late in the match"] = 0.5
    if puzzle.kind is Kind.LEAD and len(puzzle.answer.cards) >= 3:
        shares["a long suit"] = 0.4
    return shares


def searched_again(puzzle: Puzzle) -> Puzzle:
    """It keeps its id and its rating, which players' ratings rest on."""
    if puzzle.is_retired:
        return puzzle
    ranking = rank(puzzle.view, DEEP)
    if ranking.best != puzzle.answer or ranking.sure_margin < MARGIN:
        return puzzle.retired()
    return _solved(puzzle._replace(theme=theme_of(puzzle.view, ranking.choices)), ranking)


def mine(source: Source, known: list[Puzzle], seed: int, scale: float, hands: int) -> list[Puzzle]:
    """What the known puzzles leave room for: at most one from a hand, and none from their hands."""
    quotas = Quotas({kind: math.ceil(count * scale) for kind, count in source.quotas.items()})
    for each in known:
        if each.variant == source.variant and each.kind in source.quotas and not each.is_retired:
            quotas.take(each)
    deals, found, number = set(map(_deal_of, known)), [], 0
    while number < hands * scale and not quotas.are_met:
        turns = played_hand(source.rules, seed, number, _PLAYERS).turns
        number += 1
        for index, (match, move) in enumerate(turns):
            puzzle = _puzzle_at(match, move.seat, [m for _, m in turns[:index]], quotas)
            if puzzle and _deal_of(puzzle) not in deals:
                quotas.take(puzzle)
                found.append(puzzle)
            if puzzle:
                break
    print(f"{source.variant}: {len(found)} puzzles from {number} hands", flush=True)
    return found


def _puzzle_at(match: Match, seat: int, moves: list[Move], quotas: Quotas) -> Puzzle | None:
    assert match.hand is not None
    if match.rules.raises != match.hand.stakes.unanswered:
        return None
    info_set = InfoSet(view_of(match, seat), model.load())
    if not _is_promising(info_set):
        return None
    hand = RecordedHand(match.hand.deal, list(map(RecordedMove, moves)))
    record = Record(match.rules, [hand], match.score if match.rules.raises else (0, 0))
    info_set = InfoSet(info_set.view._replace(score=record.score), model.load())
    first = rank(info_set.view)
    if first.margin < _BY_SEARCH or _teaches_nothing(info_set, first):
        return None
    if not quotas.has_room_for(_puzzle_of(info_set, first, record)):
        return None
    deep = rank(info_set.view, DEEP)
    if deep.best != first.best or deep.sure_margin < _BY_DEEP_SEARCH:
        return None
    puzzle = _puzzle_of(info_set, deep, record)
    return _solved(puzzle, deep) if quotas.has_room_for(puzzle) else None


def _solved(puzzle: Puzzle, ranking: Ranking) -> Puzzle:
    figures = Figures.of(ranking.info_set, ranking.evaluation)
    puzzle = puzzle._replace(figures=Figures.from_json(figures.as_json()))
    # Each on a ranking of its own, as for an attempt, so that the causes are those that it is told.
    rivals = puzzle.ranking().choices[1:3]
    causes = {cause_of(puzzle.ranking().best_against(each.move)) for each in rivals}
    return puzzle._replace(causes=[cause for cause in LossCause if cause in causes])


def _deal_of(puzzle: Puzzle) -> str:
    return json.dumps(puzzle.record["hands"][0]["cards"])


def _is_promising(info_set: InfoSet) -> bool:
    """One pass of the networks rules most positions out."""
    legal = info_set.hand.legal_moves
    if len(legal) < 2 or legal[0].verb is Verb.BURA:
        return False
    if info_set.is_solved or not info_set.plays:
        return True
    advantages = sorted(info_set.prior.advantages.values(), reverse=True)
    return len(advantages) > 1 and advantages[0] - advantages[1] >= _BY_NETWORK


def _teaches_nothing(info_set: InfoSet, ranking: Ranking) -> bool:
    hand, best = info_set.hand, ranking.choices[0]
    if not info_set.plays:
        chance = max(choice.win_chance for choice in ranking.choices)
        is_forced = best.reason.code is ReasonCode.FOLD_LOSES_MATCH
        # Whether a clear favourite should accept or call back rests on a guess at the other side.
        most = _MOST_CHANCE_TO_ACCEPT if best.move.verb is Verb.ACCEPT else 1 - _LEAST_CHANCE
        return is_forced or not _LEAST_CHANCE < chance < most
    if best.move.verb is Verb.DECLARE:
        return hand.piles[info_set.side].points >= DECLARING_POINTS
    return len(hand.cards) < 2 or len(ranking.choices) < 3


def _puzzle_of(info_set: InfoSet, ranking: Ranking, record: Record) -> Puzzle:
    theme, written = theme_of(info_set.view, ranking.choices), record.as_json()
    kind = kind_of_play(info_set.hand, ranking.best) if info_set.plays else Kind.CALL
    return Puzzle(
        id=hashlib.sha256(json.dumps(written).encode()).hexdigest()[:8],
        kind=Kind.DECLARING if theme is Theme.TOO_SOON else kind,
        theme=theme,
        rating=rating_of(info_set, ranking, theme),
        record=written,
        answer=ranking.best,
        causes=[],
        figures=None,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="a used one finds little that is new")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the quotas")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--hands", type=int, default=_MOST_HANDS, help="at most, for each quota")
    parser.add_argument("--out", type=Path, default=PUZZLE_FILE, help="read first, if it exists")
    given = parser.parse_args()
    known = list(every_puzzle(given.out).values()) if given.out.exists() else []
    with ProcessPoolExecutor(given.workers) as pool:
        known = list(pool.map(searched_again, known))
        write_puzzles(known, given.out)
        refill = partial(mine, known=known, seed=given.seed, scale=given.scale, hands=given.hands)
        found = [puzzle for batch in pool.map(refill, SOURCES) for puzzle in batch]
    write_puzzles([*known, *found], given.out)


if __name__ == "__main__":
    main()
