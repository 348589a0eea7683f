"""Ships a candidate's variants that pass: python -m tools.training.promote CANDIDATE.npz

A variant passes if it beats the shipped one in the arena, and its chances are true: of each
position, against long playouts, and on the whole, against the hands that are won.
"""

import argparse
from pathlib import Path

from bura_coach.arena.calibration import Reliability, reliability
from bura_coach.arena.contest import Contest, play_deals, summary_of
from bura_coach.arena.truth import ADVISED, Errors, errors_by_kind
from bura_coach.cores import usable_cores
from bura_coach.engine.networks import model
from bura_rules.variants import VARIANTS, Rules

SEED = 901  # Not that of the published figures.
MOST_ERROR, MOST_IN_A_BIN = 0.01, 0.03
MOST_ERROR_BY_POSITION = {"three-card": 0.035, "five-card": 0.04, "two-vs-two": 0.05}
LEAST_COVERED = 0.9


def objections(
    variant: str, lowest_share: float, calibration: Reliability, errors: Errors
) -> list[str]:
    error, covered = errors.root_mean_square.mean, errors.covered
    checks = {
        f"a position's chance is off by {error:.1%}": error > MOST_ERROR_BY_POSITION[variant],
        f"its margins hold only {covered.mean:.0%} of the time": covered.high < LEAST_COVERED,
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
    parser.add_argument("--played-out", type=int, default=1000, help="hands, for each position's")
    given, jobs = parser.parse_args(), usable_cores()
    chosen, promoted = model.read(model.SHIPPED), False
    for name, variant in VARIANTS.items():
        contest = Contest(
            (f"{given.player}={given.candidate}", given.player), Rules(variant, raises=False), SEED
        )
        low, _ = summary_of(contest, list(play_deals(contest, given.deals, jobs)))["interval"]
        rules = Rules(variant)
        calibration = reliability(rules, given.hands, SEED, jobs, given.candidate)
        errors = errors_by_kind(rules, given.played_out, SEED, jobs, given.candidate)[ADVISED]
        against = objections(name, low, calibration, errors)
        print(f"{name}: {'not promoted: ' + ', and '.join(against) if against else 'promoted'}")
        if not against:
            chosen[name], promoted = model.read(given.candidate)[name], True
    if promoted:
        model.write(chosen, model.SHIPPED)


if __name__ == "__main__":
    main()
