"""Fits the weights by which a comparison splits a gap into causes. Run it after a new model."""

import argparse
import json
from collections import defaultdict
from functools import partial
from typing import NamedTuple

import numpy as np

from bura_coach.arena.contest import in_processes
from bura_coach.arena.positions import played_hand
from bura_coach.cores import usable_cores
from bura_coach.engine.comparing.trick_ends import TrickEnds, trick_ends
from bura_coach.engine.comparing.worth import (
    NAMES,
    STAGES,
    WEIGHTS,
    Quantities,
    chance_at,
    stage_of,
)
from bura_coach.engine.kernel import state as s
from bura_coach.engine.kernel.jit import Doubles
from bura_coach.engine.kernel.playouts import WAIT, try_with_networks
from bura_coach.engine.knowledge.info_set import InfoSet
from bura_coach.engine.networks import model
from bura_coach.engine.warm_up import warm_up
from bura_rules.moves import Verb
from bura_rules.variants import VARIANTS, Rules, Variant
from bura_rules.view import view_of

SEED = 2701
HANDS = {"three-card": 1000, "five-card": 600, "two-vs-two": 600}

_DEALS = 24
_OF_LEVELS = 0.02
"""How much a deal's chance counts in the fit, beside 1 for its share in a pair's mean gap."""
_OF_DEALS = 0.05
"""The same for the gap on one deal."""
_RIDGE = 0.002
_STEPS = 16
_FEWEST_PAIRS = 200
"""A stage that is seldom reached borrows the pairs of the nearest."""


class Pair(NamedTuple):
    """Two moves, played out on the same deals. Arrays are by move and deal."""

    stage: int
    inputs: Doubles
    chances: Doubles
    """The critic's, at the end of the trick."""


def pairs_in_hand(variant: Variant, number: int) -> list[Pair]:
    """At each choice of cards: the networks' move, and another at random."""
    rng, pairs = np.random.default_rng([SEED, number]), []
    for match, played in played_hand(Rules(variant), SEED, number).turns:
        info_set = InfoSet(view_of(match, played.seat), model.load(), rng)
        plays = {k: m for k, m in info_set.plays.items() if m.verb not in (Verb.BURA, Verb.DECLARE)}
        if len(plays) < 2 or info_set.prior.likeliest not in plays:
            continue
        best = plays.pop(info_set.prior.likeliest)
        other = list(plays.values())[rng.integers(len(plays))]
        deals = info_set.sample_deals(_DEALS, 0)[0]
        face_down = deals[:, s.STOCK + 1 : s.STOCK + info_set.hand.stock_size]
        face_down[:] = rng.permuted(face_down, axis=1)
        both = trick_ends(info_set, deals, best, other)
        finished = ~(both[0].is_cut_short | both[1].is_cut_short)
        if finished.any():
            rows = np.resize(np.flatnonzero(finished), _DEALS)
            inputs = np.array([Quantities.of(ends).inputs[rows] for ends in both])
            chances = np.array([_by_critic(info_set, ends)[rows] for ends in both])
            pairs.append(Pair(stage_of(both[0]), inputs, chances))
    return pairs


def _by_critic(info_set: InfoSet, ends: TrickEnds) -> Doubles:
    nets, wait = info_set.model.networks, np.array([WAIT])
    tried = try_with_networks(nets, ends.states, wait, 0, info_set.scratch)
    return info_set.own_share(tried[:, 0, 0])


def fitted(pairs: list[Pair]) -> Doubles:
    """By damped Gauss-Newton steps. The gaps must come out right, more than the levels."""
    inputs = np.array([pair.inputs for pair in pairs])
    wanted = _measures(np.array([pair.chances for pair in pairs])[..., None])[:, 0]
    weights, ridge = np.zeros(len(NAMES)), _RIDGE * _DEALS * np.eye(len(NAMES))
    for _ in range(_STEPS):
        chances = chance_at(inputs @ weights)[..., None]
        slopes = _measures(inputs * chances * (1 - chances))
        errors = wanted - _measures(chances)[:, 0]
        step = np.linalg.solve(slopes.T @ slopes + ridge, slopes.T @ errors - ridge @ weights)
        weights += step / 2
    return weights


def _measures(by_deal: Doubles) -> Doubles:
    """From an array by pair, move and deal, the weighted rows that the fit matches."""
    gaps, width = by_deal[:, 0] - by_deal[:, 1], by_deal.shape[-1]
    rows = gaps.mean(axis=1) * _DEALS**0.5, gaps * _OF_DEALS**0.5, by_deal * _OF_LEVELS**0.5
    return np.vstack([each.reshape(-1, width) for each in rows])


def explained(pairs: list[Pair], weights: Doubles) -> float:
    """The share of the squared gaps that the model accounts for."""
    gaps = np.array([np.subtract(*pair.chances).mean() for pair in pairs])
    found = np.array([np.subtract(*chance_at(pair.inputs @ weights)).mean() for pair in pairs])
    return float(1 - ((gaps - found) ** 2).sum() / (gaps**2).sum())


def weights_for(variant: Variant, scale: float, jobs: int) -> dict[str, list[float]]:
    by_stage, rows = defaultdict(list), []
    hands = int(HANDS[variant.name] * scale)
    for hand in in_processes(partial(pairs_in_hand, variant), hands, jobs):
        for pair in hand:
            by_stage[pair.stage].append(pair)
    for stage in range(len(STAGES) + 1):
        pairs: list[Pair] = []
        for nearest in sorted(by_stage, key=lambda each: abs(each - stage)):
            pairs += by_stage[nearest] * (len(pairs) < _FEWEST_PAIRS)
        held_out = len(pairs) // 5
        share = explained(pairs[:held_out], fitted(pairs[held_out:]))
        print(f"{variant.name} stage {stage}: {len(pairs)} pairs, {share:.0%} explained")
        rows.append(fitted(pairs))
    return dict(zip(NAMES, np.round(rows, 3).T.tolist(), strict=True))


def as_text(weights: dict[str, dict[str, list[float]]]) -> str:
    """JSON with a line for each quantity, which lists its weight by stage."""
    blocks = []
    for variant, by_name in weights.items():
        lines = ",\n".join(f"    {json.dumps(name)}: {row}" for name, row in by_name.items())
        blocks.append(f'  "{variant}": {{\n{lines}\n  }}')
    return "{\n" + ",\n".join(blocks) + "\n}\n"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m tools.causes.fit", description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="times the usual number of hands")
    parser.add_argument("--jobs", type=int, default=usable_cores())
    given = parser.parse_args()
    warm_up()
    found = {name: weights_for(each, given.scale, given.jobs) for name, each in VARIANTS.items()}
    WEIGHTS.write_text(as_text(found))
