"""An agent that learns Bura by playing against itself, with PPO and nothing but NumPy.

    python learner.py                   trains it, and writes learner.npz beside this file
    bura arena learner:choose greedy    measures it
    bura bot learner:choose             puts it online

It learns the card play of one variant. It never raises, and it accepts every call.
"""

import argparse
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bura_coach.env import (
    FIELDS,
    OBSERVATION_HIGH,
    Action,
    Batch,
    BatchEnv,
    mask_of,
    move_of,
    observation_of,
)
from bura_rules.moves import Move
from bura_rules.variants import VARIANTS
from bura_rules.view import View

Array = NDArray[Any]
Network = list[Array]
"""Each layer's weights, with its biases as the last row. The last output is the value."""

WEIGHTS = Path(__file__).with_suffix(".npz")
INPUTS = FIELDS["stake"].start  # The fields before it are about the cards.
SCALE = 1 / np.sqrt(OBSERVATION_HIGH[:INPUTS], dtype=np.float32)
HIDDEN = (128, 64)
GAMES, STEPS, MINIBATCH = 1024, 24, 1024
LEARNING_RATE, CLIP, ENTROPY_BONUS, GAE_LAMBDA = 2e-3, 0.2, 0.02, 0.8


def forward(
    network: Network, observations: Array, masks: Array
) -> tuple[Array, Array, list[Array]]:
    """The log-probability of each action, the value for the seat to act, and each layer's input."""
    inputs = [observations[:, :INPUTS] * SCALE]
    for layer in network[:-1]:
        inputs.append(np.maximum(inputs[-1] @ layer[:-1] + layer[-1], 0))
    outputs = inputs[-1] @ network[-1][:-1] + network[-1][-1]
    logits = np.where(masks, outputs[:, :-1], -50)
    logits -= logits.max(axis=1, keepdims=True)
    return logits - np.log(np.exp(logits).sum(axis=1, keepdims=True)), outputs[:, -1], inputs


class Experience(NamedTuple):
    observations: Array
    masks: Array
    actions: Array
    log_chances: Array
    advantages: Array
    returns: Array


def self_play(
    network: Network, env: BatchEnv, batch: Batch, rng: np.random.Generator
) -> tuple[Experience, Batch]:
    """Values and rewards are kept as side 0's, and turned to the mover's by a sign."""
    decisions, outcomes = [], []
    for _ in range(STEPS):
        log_policy, value, _ = forward(network, batch.observations, batch.masks)
        totals = (np.exp(log_policy) * batch.masks).cumsum(axis=1)
        actions = (totals > rng.random((len(env), 1)) * totals[:, -1:]).argmax(axis=1)
        chosen, sign = log_policy[np.arange(len(env)), actions], 1 - 2 * (batch.seats % 2)
        decisions.append((batch.observations, batch.masks, actions, chosen, value, sign))
        batch = env.step(actions)
        outcomes.append((batch.rewards[:, 0], batch.dones, value * sign))
    ahead = forward(network, batch.observations, batch.masks)[1] * (1 - 2 * (batch.seats % 2))
    targets = []
    for reward, done, value in reversed(outcomes):
        targets.append(np.where(done, reward, ahead))
        ahead = GAE_LAMBDA * targets[-1] + (1 - GAE_LAMBDA) * value
    observations, masks, actions, chosen, values, signs = map(
        np.concatenate, zip(*decisions, strict=True)
    )
    returns = (np.concatenate(targets[::-1]) * signs).astype(np.float32)
    advantages = (returns - values) / (returns - values).std()
    return Experience(observations, masks, actions, chosen, advantages, returns), batch


def gradients(network: Network, seen: Experience) -> Network:
    """Of PPO's loss: the clipped objective, a bonus for entropy, and the value's squared error."""
    log_policy, values, inputs = forward(network, seen.observations, seen.masks)
    policy, taken = np.exp(log_policy), (np.arange(len(values)), seen.actions)
    ratio = np.exp(log_policy[taken] - seen.log_chances)
    push = ratio * seen.advantages * ((ratio - 1) * np.sign(seen.advantages) < CLIP)
    entropy = -(policy * log_policy).sum(axis=1, keepdims=True)
    by_logit = policy * (push[:, None] + ENTROPY_BONUS * (log_policy + entropy)) * seen.masks
    by_logit[taken] -= push
    error, found = np.column_stack([by_logit, values - seen.returns]) / len(values), []
    for depth in reversed(range(len(network))):
        found.append(np.vstack([inputs[depth].T @ error, error.sum(axis=0)]))
        if depth:
            error = error @ network[depth][:-1].T * (inputs[depth] > 0)
    return found[::-1]


class Adam:
    def __init__(self, network: Network) -> None:
        self._layers = [(layer, np.zeros_like(layer), np.zeros_like(layer)) for layer in network]
        self._steps = 0

    def descend(self, slopes: Network, rate: float) -> None:
        self._steps += 1
        rate *= (1 - 0.999**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        for (layer, mean, square), slope in zip(self._layers, slopes, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.001 * (slope**2 - square)
            layer -= rate * mean / (np.sqrt(square) + 1e-8)


def train(variant: str, rounds: int, seed: int) -> Network:
    env, rng = BatchEnv(GAMES, variant, raises=False), np.random.default_rng(seed)
    batch = env.reset(seed)
    sizes = (INPUTS, *HIDDEN, batch.masks.shape[1] + 1)
    network = [rng.standard_normal((m + 1, n), np.float32) / m**0.5 for m, n in pairwise(sizes)]
    adam = Adam(network)
    for done in range(rounds):
        seen, batch = self_play(network, env, batch, rng)
        for rows in rng.permutation(GAMES * STEPS).reshape(-1, MINIBATCH):
            slopes = gradients(network, Experience(*(column[rows] for column in seen)))
            adam.descend(slopes, LEARNING_RATE * (1 - done / rounds))
        if (done + 1) % 25 == 0:
            print(f"Round {done + 1} of {rounds}", flush=True)
    return network


def choose(view: View) -> Move:
    """The trained network's likeliest move."""
    mask = mask_of(view)
    if mask[Action.ACCEPT]:
        return move_of(view, Action.ACCEPT)
    mask[Action.RAISE] = False
    log_policy = forward(TRAINED, observation_of(view)[None], mask[None])[0][0]
    return move_of(view, np.where(mask, log_policy, -np.inf).argmax())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=f"Trains the agent, and writes {WEIGHTS.name}.")
    parser.add_argument("--variant", choices=VARIANTS, default="three-card")
    parser.add_argument("--rounds", type=int, default=300, help=f"of {GAMES * STEPS:,} moves each")
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    np.savez(WEIGHTS, *train(given.variant, given.rounds, given.seed))
elif WEIGHTS.exists():
    TRAINED: Network = list(np.load(WEIGHTS).values())
else:
    raise FileNotFoundError(f"There is no {WEIGHTS.name} yet. Train it: python {__file__}")
