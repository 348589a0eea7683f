"""How far a model can be exploited: python -m tools.training.best_response CHECKPOINTS

It trains one player to beat the model's cards, and another to read its calls. Neither searches,
and nor does the model.
"""

import argparse
import json
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from bura_coach.arena.contest import Interval
from bura_coach.cores import usable_cores
from bura_coach.engine.evaluating.equity import Standing
from bura_coach.engine.kernel.scratch import Scratch
from bura_coach.engine.networks import model
from bura_coach.engine.networks.model import VariantModel
from bura_rules.variants import VARIANTS, Rules
from tools.training.call_game import LEARNER, RIVAL, Game, match_shares
from tools.training.calls import exploit_calls
from tools.training.cards import learn_cards, shares_against
from tools.training.dealing import standard_opening
from tools.training.train import training_processes

# Hands for the cards, and for the calls: together, a quarter to half an hour of one core.
_HANDS = {
    "two-vs-two": (1_800_000, 400_000),
    "five-card": (2_400_000, 600_000),
    "three-card": (7_000_000, 1_500_000),
}
_DEALS, _MATCHES = 40_000, 20_000


def exploit(path: Path, checkpoints: Path, scale: float, name: str) -> dict[str, Any]:
    variant, weights = VARIANTS[name], model.read(path)[name]
    own, opening, rules = VariantModel.of(weights), standard_opening(variant), Rules(variant)
    for_cards, for_calls = (int(hands * scale) for hands in _HANDS[name])
    player = learn_cards(variant, weights, for_cards, 2, checkpoints / f"{name}-cards.pt", True)
    reader = exploit_calls(variant, weights, for_calls, 2, checkpoints / f"{name}-calls.pt")
    deals, matches = (max(2, int(count * min(1, scale * 10))) for count in (_DEALS, _MATCHES))
    hands = shares_against(VariantModel.of(player), own.networks.moves, opening, deals, True)
    its_own = shares_against(own, own.networks.moves, opening, deals, True)

    scores = range(rules.target)
    standings = np.array([[Standing.of(rules, (a, b)).outcomes() for b in scores] for a in scores])
    game = Game.between(VariantModel.of(reader).networks.calls, own.networks.calls)
    game.ways[:2] = LEARNER, RIVAL
    scratch, slope = Scratch.seeded(np.random.default_rng(0)), own.calibration.slope
    won = match_shares(own.networks, slope, (0.0, 0.0), opening, standings, matches, game, scratch)
    shares: dict[str, Any] = {
        "hands_won_by_best_response": hands,
        "hands_won_by_its_own_likeliest_move": its_own,
        "matches_won_by_reading_its_calls": won,
    }
    return {"variant": name} | {key: Interval.of(of.tolist(), (0, 1)) for key, of in shares.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoints", type=Path)
    parser.add_argument("--model", type=Path, default=model.SHIPPED)
    parser.add_argument("--scale", type=float, default=1, help="times the usual number of hands")
    parser.add_argument("--cores", type=int, default=usable_cores())
    given = parser.parse_args()
    given.checkpoints.mkdir(parents=True, exist_ok=True)
    with training_processes(given.cores) as pool:
        for found in pool.map(
            partial(exploit, given.model, given.checkpoints, given.scale), _HANDS
        ):
            print(json.dumps(found), flush=True)


if __name__ == "__main__":
    main()
