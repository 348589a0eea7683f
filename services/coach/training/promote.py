"""Ships a candidate's networks where they beat the shipped ones: python -m training.promote FILE"""

import argparse
from pathlib import Path

from bura_coach.arena.contest import Contest, play_deals, summary_of
from bura_coach.cores import usable_cores
from bura_coach.engine import model
from bura_rules.variants import VARIANTS, Rules

SEED = 901  # Not that of the published figures.


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("candidate", type=Path)
    parser.add_argument("--player", choices=["strong", "policy"], default="strong")
    parser.add_argument("--deals", type=int, default=2000)
    arguments = parser.parse_args()
    chosen, promoted = dict(model.load()), False
    for name, variant in VARIANTS.items():
        players = (f"{arguments.player}={arguments.candidate}", arguments.player)
        contest = Contest(players, Rules(variant, raises=False), SEED)
        summary = summary_of(contest, list(play_deals(contest, arguments.deals, usable_cores())))
        low, high = summary["interval"]
        print(f"{name}: {low:.1%} to {high:.1%}, so {'promoted' if low > 0.5 else 'not promoted'}")
        if low > 0.5:
            chosen[name], promoted = model.load(arguments.candidate)[name], True
    if promoted:
        model.save(chosen, model.SHIPPED)


if __name__ == "__main__":
    main()
