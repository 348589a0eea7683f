"""Hands and matches won, by one player against another."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np

from benchmarks.coach import SEED, released
from bura_coach.arena.contest import Contest, in_processes, play_deals, summary_of
from bura_coach.arena.positions import played_hand
from bura_coach.arena.truth import played_out
from bura_coach.engine.evaluating.evaluation import evaluate, without_search
from bura_coach.engine.knowledge.encoding import encode_move
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.networks import model
from bura_coach.engine.playing.player import STYLES, choose_move
from bura_rules.house import HOUSE_RULES, house_of
from bura_rules.levels import Level
from bura_rules.moves import Verb
from bura_rules.notation import parse_move
from bura_rules.variants import Rules, Variant, side_of
from bura_rules.view import view_of


def measured(
    first: str, second: str, rules: Rules, deals: float, jobs: int, matches: bool = False
) -> str:
    contest = Contest((first, second), rules, SEED, matches)
    found = summary_of(contest, list(play_deals(contest, int(deals), jobs)))
    (low, high), (least, most) = found["interval"], found["points_interval"]
    times, points = (
        found["decision_ms"][0],
        f"{found['points']:+.2f} ± {(most - least) / 2:.2f} points, ",
    )
    return (
        f"{first} against {second} {found['house'] or ''} over {found['deals']} deals: "
        f"{found['win_rate']:.1%} ± {(high - low) / 2:.1%} of {found['unit']}, "
        f"{points * (rules.raises and not matches)}"
        f"{times['mean']:.1f} ms, at most {times['max']:.0f}"
    )


def levels(variant: Variant, scale: float, jobs: int) -> Iterator[str]:
    for first, second in pairwise(("strong", "normal", "easy")):
        yield measured(first, second, Rules(variant), 200 * scale, jobs, matches=True)


def baselines(variant: Variant, scale: float, jobs: int) -> Iterator[str]:
    for second in ("policy", "flat", "greedy"):
        yield measured("strong", second, Rules(variant, raises=False), 500 * scale, jobs)


def release(variant: Variant, scale: float, jobs: int) -> Iterator[str]:
    """`strong` against the last release's. Hands alone are too noisy to show a small change, so
    wherever the two choose different cards, both are also played out on the same deals."""
    rules = Rules(variant, raises=False)
    gains = list(in_processes(partial(_gain_in_hand, rules), int(300 * scale), jobs))
    margin = 1.96 * np.std(gains, ddof=1) / len(gains) ** 0.5
    yield f"its cards gain {np.mean(gains):+.2%} ± {margin:.2%} of a hand, over {len(gains)} hands"
    yield measured("strong", "benchmarks.coach.released:strong", rules, 300 * scale, jobs)


def _gain_in_hand(rules: Rules, number: int) -> float:
    """Over the choices of one side."""
    rng, gain = np.random.default_rng([SEED, number]), 0.0
    for match, move in played_hand(rules, SEED, number).turns:
        if side_of(move.seat) == number % 2:
            view = view_of(match, move.seat)
            ours = choose_move(InfoSet(view, model.load(), rng), STYLES[Level.STRONG])
            if ours != (theirs := parse_move(released.strong(view))):
                assert view.hand is not None
                moves = [encode_move(each, view.hand) for each in (ours, theirs)]
                after_ours, after_theirs = played_out(view, moves, playouts=400)
                gain += after_ours - after_theirs
    return gain


def houses(variant: Variant) -> list[Rules]:
    """Each house rule that changes a hand, alone, and then two random mixes."""
    rng = np.random.default_rng(SEED)
    taken = [rule for rule in HOUSE_RULES.values() if rule.is_taken_by(variant)]
    in_a_hand = [rule for rule in taken if rule.name not in ("next_lead", "crawford")]
    alone = [
        {rule.name: value} for rule in in_a_hand for value in rule.values if value != rule.default
    ]
    mixes = [{rule.name: rule.values[rng.random() < 0.65] for rule in taken} for _ in range(2)]
    return [Rules(variant, house=house_of(variant, choices)) for choices in alone + mixes]


def house_rules(variant: Variant, scale: float, jobs: int) -> Iterator[str]:
    for rules in houses(variant):
        yield measured("strong", "flat", rules._replace(raises=False), 400 * scale, jobs)


def bluffs(variant: Variant, scale: float, jobs: int) -> Iterator[str]:
    """At scores of 5 or less, where the score alone is no reason to raise a poor hand."""
    chances = []
    for number in range(int(1000 * scale)):
        for match, move in played_hand(Rules(variant), SEED, number, ("policy@mixed",)).turns:
            if move.verb is Verb.RAISE and max(match.score) <= 5:
                info_set = InfoSet(view_of(match, move.seat), model.load())
                chances.append(evaluate(info_set, without_search(info_set)).best.win_chance)
    yield f"{sum(chance < 0.49 for chance in chances)} of {len(chances)} raises are under 49%"


def raising(variant: Variant, scale: float, jobs: int) -> Iterator[str]:
    """Both sides play their cards alike, by the policy alone, so only the calls differ."""
    for way in ("never", "60", "80", "equity", "mixed"):
        yield measured(
            f"policy@{way}", "policy@70", Rules(variant), 400 * scale, jobs, matches=True
        )
