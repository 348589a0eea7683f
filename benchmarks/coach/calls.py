"""Raises in hopeless hands, and low chances of 31 against opponents who play oddly."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, islice, product

import numpy as np
from numpy.random import Generator

from benchmarks.coach import SEED
from bura_coach.arena.players import player_named
from bura_coach.arena.positions import played_hand
from bura_coach.engine.advising.advice import advise
from bura_coach.engine.evaluating.evaluation import evaluate, without_search
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.networks import model
from bura_coach.engine.playing.staking import by_match_equity, by_mixed_strategy
from bura_rules.cards import points_of
from bura_rules.fair_deal import Seeds
from bura_rules.match import Match
from bura_rules.moves import Move, Verb
from bura_rules.variants import DECLARING_POINTS, Rules, Variant
from bura_rules.view import View, view_of

HOPELESS, UNLIKELY = 0.05, 0.1


def share_of(hits: int, total: int) -> str:
    """With Wilson's 95% interval."""
    middle, spread = hits + 1.92, 1.96 * (hits * (total - hits) / total + 0.96) ** 0.5
    low, high = (max(0, middle + sign * spread) / (total + 3.84) for sign in (-1, 1))
    return f"{hits} of {total} ({low:.1%} to {high:.1%})"


def hopeless_views(rules: Rules) -> Iterator[View]:
    """At most one from a hand in which nobody has raised."""
    for number in count():
        turns = played_hand(rules, SEED, number, ("policy@never",)).turns
        views = [view_of(match, move.seat)._replace(score=(0, 0)) for match, move in turns]
        if found := [view for view in views if 0 < _quick_chance(view) < HOPELESS]:
            yield found[number % len(found)]


def hopeless(variant: Variant, scale: float, jobs: int) -> Iterator[str]:
    """At every score but those at which losing the hand loses the match, so a raise is free."""
    rules = Rules(variant)
    views = list(islice(hopeless_views(rules), int(200 * scale)))
    scores = list(product(range(rules.target), range(rules.target - 1)))
    raises = np.zeros((len(scores), 2), int)
    for (row, score), view in product(enumerate(scores), views):
        by_side = score[::-1] if view.seat in (1, 3) else score
        info_set = InfoSet(view._replace(score=by_side), model.load())
        evaluation = evaluate(info_set, without_search(info_set))
        for column, staking in enumerate((by_match_equity, by_mixed_strategy)):
            raises[row, column] += staking(info_set, evaluation)[0] is Verb.RAISE
    for name, counts in zip(("the advice", "strong"), raises.T, strict=True):
        yield (
            f"{name} raises in {counts.mean() / len(views):.2%}, and at worst, at "
            f"{scores[counts.argmax()]}, in {share_of(counts.max(), len(views))}"
        )


def odd_throws(variant: Variant, scale: float, jobs: int) -> Iterator[str]:
    opponents: dict[str, Callable[[View, Generator], Move]] = {
        "the policy": _sensible,
        "a third of its moves at random": partial(_erratic, 1 / 3),
        "all at random": partial(_erratic, 1),
        "half of its throws the dearest": _wasteful,
    }
    for name, opponent in opponents.items() if variant.has_declaring else ():
        found = islice(_unlikely_31s(Rules(variant), opponent), int(300 * scale))
        shown, held = zip(*found, strict=True)
        yield f"against {name}: shown {np.mean(shown):.1%}, held {share_of(sum(held), len(held))}"


def _unlikely_31s(
    rules: Rules, opponent: Callable[[View, Generator], Move]
) -> Iterator[tuple[float, bool]]:
    """Each chance under 10% that the advice shows, and whether the pile held 31."""
    for number in count():
        rng = np.random.default_rng([SEED, number])
        match = Match(rules).deal(Seeds(rng.bytes(8), ()).deal(rules.variant, 1, None))
        while match.to_act:
            assert match.hand is not None
            view = view_of(match, match.to_act[0])
            if view.hand and Move(0, Verb.DECLARE) in view.hand.legal_moves:
                info_set = InfoSet(view, model.load())
                if info_set.prior.least_points < DECLARING_POINTS <= info_set.prior.most_points:
                    chance = advise(info_set).counts[0].chance_of_31
                    if chance and chance < UNLIKELY:
                        yield chance, match.hand.points[0] >= DECLARING_POINTS
            match = match.play((opponent if view.seat else _sensible)(view, rng))


def _quick_chance(view: View) -> float:
    info_set = InfoSet(view, model.load())
    return evaluate(info_set, without_search(info_set)).best.win_chance


def _sensible(view: View, rng: Generator) -> Move:
    move = player_named("policy@never")(view, rng)
    assert isinstance(move, Move)
    return move


def _erratic(share: float, view: View, rng: Generator) -> Move:
    assert view.hand is not None
    moves = [move for move in view.hand.legal_moves if move.verb not in (Verb.DECLARE, Verb.FOLD)]
    return moves[rng.integers(len(moves))] if rng.random() < share else _sensible(view, rng)


def _wasteful(view: View, rng: Generator) -> Move:
    assert view.hand is not None
    move = _sensible(view, rng)
    if move.verb is not Verb.THROW or rng.random() < 0.5:
        return move
    throws = (each for each in view.hand.legal_moves if each.verb is Verb.THROW)
    return max(throws, key=lambda each: points_of(each.cards))
