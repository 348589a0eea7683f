"""Trains a candidate model by self-play: python -m tools.training.train CANDIDATE.npz

Stopped and run again with the same arguments, it goes on from its checkpoints.

For each variant it learns the cards, calibrates the networks, learns the calls, and hardens those
in a league. Last it fits the log-odds of the whole advice, search and calls included.
"""

import argparse
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from bura_coach.convert_model import read_format_1
from bura_coach.cores import usable_cores
from bura_coach.engine.networks import model
from bura_coach.engine.networks.weights import Weights
from bura_rules.variants import VARIANTS
from tools.training.calibrate import calibrated, with_final_fit
from tools.training.calls import learn_calls
from tools.training.cards import learn_cards
from tools.training.league import league_trained

FIRST_MODEL = Path(__file__).with_name("model-0.1.0.npz")

# Hands for the cards, and for the calls. The longest to train comes first.
HANDS = {
    "two-vs-two": (1_100_000, 150_000),
    "five-card": (1_500_000, 250_000),
    "three-card": (2_400_000, 600_000),
}


def train(
    start: dict[str, Weights], checkpoints: Path, scale: float, seed: int, name: str
) -> Weights:
    variant, weights = VARIANTS[name], start[name]
    for_cards, for_calls = (int(hands * scale) for hands in HANDS[name])
    weights = learn_cards(variant, weights, for_cards, seed, checkpoints / f"{name}-cards.pt")
    weights = calibrated(variant, weights, seed, min(scale, 1))
    weights = learn_calls(variant, weights, for_calls, seed, checkpoints / f"{name}-calls.pt")
    weights = league_trained(variant, weights, for_calls, seed, checkpoints)
    weights = with_final_fit(variant, weights, seed, min(scale, 1))
    print(name, weights.calibration, flush=True)
    return weights


def training_processes(cores: int) -> ProcessPoolExecutor:
    # Left alone, glibc hands each step's tensors back to the system and faults them in again.
    os.environ.update(MALLOC_TRIM_THRESHOLD_="1000000000", MALLOC_MMAP_THRESHOLD_="1000000000")
    return ProcessPoolExecutor(cores, multiprocessing.get_context("spawn"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("candidate", type=Path)
    parser.add_argument("--start", type=Path, help="the model to go on from")
    parser.add_argument("--checkpoints", type=Path, help="default: CANDIDATE.checkpoints")
    parser.add_argument("--scale", type=float, default=1, help="times the usual number of hands")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cores", type=int, default=usable_cores())
    given = parser.parse_args()
    try:
        start = model.read(given.start) if given.start else read_format_1(FIRST_MODEL)
    except (OSError, ValueError) as error:
        parser.error(f"Cannot read {given.start}: {error}")
    checkpoints = given.checkpoints or given.candidate.with_suffix(".checkpoints")
    checkpoints.mkdir(parents=True, exist_ok=True)
    with training_processes(given.cores) as pool:
        trained = pool.map(partial(train, start, checkpoints, given.scale, given.seed), HANDS)
        model.write(dict(zip(HANDS, trained, strict=True)), given.candidate)


if __name__ == "__main__":
    main()
