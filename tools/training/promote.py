"""Ships a candidate's variants that pass: python -m tools.training.promote CANDIDATE.npz

A variant passes if it beats the shipped one in the arena, and its chances are calibrated.
"""

import argparse
from pathlib import Path

from bura_coach.arena.calibration import Reliability, reliability
from bura_coach.arena.contest import Contest, play_deals, summary_of
from bura_coach.cores import usable_cores
from bura_coach.engine.networks import model
from bura_rules.variants import VARIANTS, Rules

SEED = 901  # Not that of the published figures.
MOST_ERROR, MOST_IN_A_BIN = 0.01, 0.03


def objections(lowest_share: float, calibration: Reliability) -> list[str]:
    checks = {
        f"it may win only {lowest_share:.1%}": lowest_share <= 0.5,
        f"its chances are off by {calibration.error:.1%}": calibration.error > MOST_ERROR,
        f"a bin is off by {calibration.worst_bin:.1%}": calibration.worst_bin >= MOST_IN_A_BIN,
    }
    return [objection for objection, holds in checks.items() if holds]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("candidate", type=Path)
    parser.add_argument("--player", choices=["strong", "policy"], default="strong")
    parser.add_argument("--deals", type=int, default=2000)
    parser.add_argument("--hands", type=int, default=20_000, help="for the calibration")
    given, jobs = parser.parse_args(), usable_cores()
    chosen, promoted = model.read(model.SHIPPED), False
    for name, variant in VARIANTS.items():
        contest = Contest(
            (f"{given.player}={given.candidate}", given.player), Rules(variant, raises=False), SEED
        )
        low, _ = summary_of(contest, list(play_deals(contest, given.deals, jobs)))["interval"]
        against = objections(
            low, reliability(Rules(variant), given.hands, SEED, jobs, given.candidate)
        )
        print(f"{name}: {'not promoted: ' + ', and '.join(against) if against else 'promoted'}")
        if not against:
            chosen[name], promoted = model.read(given.candidate)[name], True
    if promoted:
        model.write(chosen, model.SHIPPED)


if __name__ == "__main__":
    main()
