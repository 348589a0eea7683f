"""Hands won between every two players, and what each way of raising earns."""

import argparse
from itertools import combinations

from bura_coach.arena.contest import Contest, play_deals, summary_of
from bura_coach.cores import usable_cores
from bura_rules.variants import FIVE_CARD, THREE_CARD, VARIANTS, Rules

SEED = 1  # Tuning used seeds from 900.


def show(contest: Contest, deals: int, jobs: int, figure: str = "win_rate") -> None:
    summary = summary_of(contest, list(play_deals(contest, deals, jobs)))
    low, high = summary["interval" if figure == "win_rate" else "points_interval"]
    times = summary["decision_ms"][0]
    print(
        f"{summary['variant']:10}  {' against '.join(contest.names):34} {deals:5} deals  "
        f"{summary['unit']} {figure} {summary[figure]:.3f} ± {(high - low) / 2:.3f}  "
        f"{times['mean']:.1f} ms, at most {times['max']:.0f}",
        flush=True,
    )


def levels(jobs: int) -> None:
    for pair in combinations(("strong", "normal", "easy", "flat", "greedy"), 2):
        deals = 600 if pair == ("strong", "flat") else 200 if "strong" in pair else 1000
        for variant in VARIANTS.values():
            show(Contest(pair, Rules(variant, raises=False), SEED), deals, jobs)


def raising(jobs: int) -> None:
    """Both sides play their cards alike, by the policy alone, so only the stakes differ."""
    for variant in (THREE_CARD, FIVE_CARD):
        for way in ("60", "70", "80", "equity"):
            show(
                Contest((f"policy@{way}", "policy@never"), Rules(variant), SEED),
                2000,
                jobs,
                "points",
            )
        for way in ("60", "80", "equity"):
            show(
                Contest((f"policy@{way}", "policy@70"), Rules(variant), SEED), 2000, jobs, "points"
            )
        for way in ("never", "60", "80", "equity"):
            matches = Contest(
                (f"policy@{way}", "policy@70"), Rules(variant), SEED, whole_matches=True
            )
            show(matches, 600 if variant is THREE_CARD else 250, jobs)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["levels", "raising"])
    parser.add_argument("--jobs", type=int, default=usable_cores())
    arguments = parser.parse_args()
    (levels if arguments.what == "levels" else raising)(arguments.jobs)
