"""Trains a candidate model by self-play, from nothing: python -m training.train CANDIDATE.npz"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from bura_coach.engine import model
from bura_coach.engine.encoding import opening_state
from bura_coach.engine.kernel import network
from bura_coach.engine.kernel.jit import Floats
from bura_coach.engine.kernel.scratch import Scratch
from bura_rules.cards import ALL_CARDS
from bura_rules.variants import VARIANTS, Rules
from training.self_play import accumulate_gradients, adam_step, share_against_greedy

HANDS = {"five-card": 4_000_000, "two-vs-two": 2_000_000, "three-card": 6_000_000}
_HANDS_A_STEP = {"five-card": 128, "two-vs-two": 96, "three-card": 256}
_RATE = 1e-3
_ENTROPY_BONUS = (0.02, 0.004)
"""Its weight at the start and at the end."""


def new_weights(rng: np.random.Generator) -> Floats:
    weights = np.zeros((3, network.ROWS, network.WIDTH), np.float32)
    weights[:, : network.FEATURES] = rng.normal(0, 0.05, (3, network.FEATURES, network.WIDTH))
    second = weights[:, network.SECOND_LAYER : network.BIASES_AND_MAIN]
    second[:] = rng.normal(0, (2 / network.WIDTH) ** 0.5, second.shape)
    main = weights[:, network.BIASES_AND_MAIN, network.SECOND_WIDTH :]
    main[:] = rng.normal(0, 0.1, main.shape)
    weights[:, network.DRAW_AND_OFFSETS, network.SECOND_WIDTH + 1] = -4  # Draws are rare.
    return weights


def train(variant: str, hands: int, seed: int) -> Floats:
    rng = np.random.default_rng(seed)
    weights, scratch = new_weights(rng), Scratch.seeded(rng)
    gradients, mean, square = (np.zeros_like(weights) for _ in range(3))
    opening = opening_state(Rules(VARIANTS[variant]), ALL_CARDS[0], leader=0)
    steps = max(1, hands // _HANDS_A_STEP[variant])
    for step in range(1, steps + 1):
        done = step / steps
        entropy_bonus = _ENTROPY_BONUS[0] * (_ENTROPY_BONUS[1] / _ENTROPY_BONUS[0]) ** done
        decisions, entropy = accumulate_gradients(
            weights, gradients, opening, _HANDS_A_STEP[variant], entropy_bonus, scratch
        )
        rate = _RATE * min(step / 300, 1.02 - done)
        adam_step(weights.ravel(), gradients.ravel(), mean.ravel(), square.ravel(), rate)
        if step % max(1, steps // 10) == 0:
            share = share_against_greedy(weights, opening, 20_000, scratch)
            print(
                f"{variant} {done:4.0%}: entropy {entropy / decisions:.2f}, "
                f"{share:.1%} against greedy without search",
                flush=True,
            )
    never_seen = ~square[:, : network.FEATURES].any(axis=2)
    weights[:, : network.FEATURES][never_seen] = 0
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("candidate", type=Path)
    parser.add_argument("--scale", type=float, default=1, help="times the usual number of hands")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cores", type=int, default=2)
    arguments = parser.parse_args()
    with ProcessPoolExecutor(arguments.cores) as pool:
        jobs = {
            variant: pool.submit(train, variant, int(hands * arguments.scale), arguments.seed)
            for variant, hands in HANDS.items()
        }
        model.save({variant: job.result() for variant, job in jobs.items()}, arguments.candidate)


if __name__ == "__main__":
    main()
