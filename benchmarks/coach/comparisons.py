"""Whether comparisons are steady and true, what they cost, and how they read."""

import time
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from benchmarks.coach import SEED
from benchmarks.coach.calls import share_of
from benchmarks.coach.referee import Referee
from bura_coach.arena.contest import in_processes
from bura_coach.arena.positions import played_hand
from bura_coach.comparison_messages import comparison_message
from bura_coach.engine.advising.advice import advice_from
from bura_coach.engine.comparing.causes import CauseCode
from bura_coach.engine.comparing.comparison import Comparison, compare
from bura_coach.engine.comparing.wording import chances_text_of, text_of
from bura_coach.engine.evaluating.evaluation import evaluate
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.networks import model
from bura_coach.engine.playing.player import budget_for
from bura_rules.cards import pretty
from bura_rules.match import Match
from bura_rules.moves import Move
from bura_rules.variants import Rules, Variant
from bura_rules.view import View, view_of
from bura_words.catalogues import ENGLISH

WIDE_GAP = 0.04
_HANDS = {"three-card": 700, "five-card": 280, "two-vs-two": 220}
_SHARE_OF_TURNS = 0.25
_EXAMPLES = {"three-card": 7, "five-card": 7, "two-vs-two": 6}


class Trial(NamedTuple):
    comparison: Comparison
    faults: list[str]
    is_steady: bool | None
    """Whether two more seeds give the same better move and main cause. None for a narrow gap."""
    seconds: tuple[float, float]
    """The CPU of the search that Advise does too, and of the rest."""


def trial(match: Match, move: Move, rng: np.random.Generator) -> Trial:
    """`move` against the best, as the API would compare them."""
    view, began = view_of(match, move.seat), time.thread_time()
    info_set = InfoSet(view, model.load())
    evaluation = evaluate(info_set, budget_for(info_set))
    searched = time.thread_time()
    comparison = compare(info_set, evaluation, move)
    text = comparison_message(comparison, ENGLISH).text
    seconds = searched - began, time.thread_time() - searched
    faults = Referee(match, comparison, rng).faults(advice_from(info_set, evaluation), text)
    is_steady = None
    if comparison.gap.value >= WIDE_GAP:
        again = [_compared(view, comparison.better, comparison.worse, rng) for _ in range(2)]
        is_steady = all(_gist(each) == _gist(comparison) for each in again)
    faults = [f"{fault} in {text!r} ({described(view)})" for fault in faults]
    return Trial(comparison, faults, is_steady, seconds)


def choices(
    rules: Rules, number: int, share: float, rng: np.random.Generator
) -> Iterator[tuple[Match, Move]]:
    """Some of a hand's turns. The move is the one played, or as often any legal one."""
    for match, played in played_hand(rules, SEED, number).turns:
        assert match.hand is not None
        legal = match.hand.turn_of(played.seat).legal_moves()
        if len(legal) > 1 and rng.random() < share:
            yield match, played if rng.random() < 0.5 else legal[rng.integers(len(legal))]


def trials_in_hand(rules: Rules, share: float, number: int) -> list[Trial]:
    rng = np.random.default_rng([SEED, number])
    return [trial(match, move, rng) for match, move in choices(rules, number, share, rng)]


def comparisons(variant: Variant, scale: float, jobs: int) -> Iterator[str]:
    """Turns are taken at random from play among mixed levels. The best move is compared with the
    one played, or as often with any legal one. A steady cause is the same under three seeds."""
    work = partial(trials_in_hand, Rules(variant), _SHARE_OF_TURNS)
    hands = in_processes(work, int(_HANDS[variant.name] * scale), jobs)
    trials = [each for hand in hands for each in hand]
    of_cards = [each for each in trials if not each.comparison.gap.is_of_match]
    for name, some in (("any two moves", trials), ("two cards", of_cards)):
        steady = [each.is_steady for each in some if each.is_steady is not None]
        yield f"{name}, 4 points apart or more: the same main cause in {_share(steady)}"
    yield f"contradictions in {_share([bool(each.faults) for each in trials])}"
    yield from (f"  {fault}" for each in trials for fault in each.faults)
    yield f"ties: {_share([each.comparison.gap.is_tie for each in trials])}"
    mains = [each.comparison.causes[0].code for each in of_cards if each.comparison.causes]
    yield f"cards with no named main cause: {_share([c is CauseCode.LATER_PLAY for c in mains])}"
    yield ", ".join(f"{code.name} {count}" for code, count in Counter(mains).most_common())
    milliseconds = np.array([each.seconds for each in of_cards]) * 1000
    (search, rest), errors = (
        milliseconds.mean(axis=0),
        milliseconds.std(axis=0) / len(of_cards) ** 0.5,
    )
    yield (
        f"CPU for two cards: {rest:.1f} ± {1.96 * errors[1]:.1f} ms, at worst "
        f"{milliseconds[:, 1].max():.0f}, after {search:.1f} ± {1.96 * errors[0]:.1f} of search"
    )


def explanations(variant: Variant, scale: float, jobs: int) -> Iterator[str]:
    """One from each of the first hands, at a random turn, and whatever it says."""
    for number in range(int(_EXAMPLES[variant.name] * scale)):
        rng = np.random.default_rng([SEED, number])
        turns = list(choices(Rules(variant), number, 1, rng))
        match, move = turns[rng.integers(len(turns))]
        view = view_of(match, move.seat)
        found = _compared(view, move, None, None)
        yield described(view)
        yield f"    {text_of(found, ENGLISH)} {chances_text_of(found.gap, ENGLISH)}"


def described(view: View) -> str:
    hand = view.hand
    assert hand is not None
    assert view.seat is not None
    ours, theirs = view.seat % 2, 1 - view.seat % 2
    trick = "; ".join(f"{p.seat} {p.verb.value} {pretty(p.cards)}" for p in hand.trick.plays)
    piles = [
        f"{pile.points}" + f" and {pile.unseen} unseen" * bool(pile.unseen) for pile in hand.piles
    ]
    return (
        f"Seat {view.seat} holds {pretty(hand.cards)}, trump {hand.trump_card.pretty}, "
        f"stock {hand.stock_size}, piles {piles[ours]} to {piles[theirs]}, "
        f"score {view.score[ours]}-{view.score[theirs]}, stake {hand.stakes.called}"
        f"{' called' * hand.stakes.unanswered}, {f'after {trick}' if trick else 'no lead yet'}"
    )


def _compared(
    view: View, move: Move, other: Move | None, rng: np.random.Generator | None
) -> Comparison:
    info_set = InfoSet(view, model.load(), rng)
    return compare(info_set, evaluate(info_set, budget_for(info_set)), move, other)


def _gist(comparison: Comparison) -> tuple[Move, CauseCode | None]:
    return comparison.better, comparison.causes[0].code if comparison.causes else None


def _share(flags: list[bool]) -> str:
    return share_of(sum(flags), len(flags))
