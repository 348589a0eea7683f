"""Runs the coach's benchmarks that are named, and prints a line for each figure."""

import argparse

from benchmarks.coach import calibration, calls, comparisons, cost, reviews, strength, truth
from bura_coach.cores import usable_cores
from bura_coach.engine.warm_up import warm_up
from bura_rules.variants import VARIANTS

BENCHMARKS = {
    benchmark.__name__.replace("_", "-"): benchmark
    for benchmark in (
        truth.truth,
        truth.certain,
        truth.suits,
        strength.release,
        strength.levels,
        strength.baselines,
        strength.house_rules,
        strength.bluffs,
        strength.raising,
        calls.hopeless,
        calls.odd_throws,
        calibration.calibration,
        calibration.house_calibration,
        reviews.labels,
        reviews.reviews,
        cost.cost,
        comparisons.comparisons,
        comparisons.explanations,
    )
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.coach", description=__doc__)
    parser.add_argument("names", nargs="+", choices=BENCHMARKS, metavar="NAME", help="%(choices)s")
    parser.add_argument("--variant", choices=VARIANTS, action="append")
    parser.add_argument("--scale", type=float, default=1, help="times the usual sample")
    parser.add_argument("--jobs", type=int, default=usable_cores())
    given = parser.parse_args()
    warm_up()
    for name in given.names:
        for variant in given.variant or VARIANTS:
            for line in BENCHMARKS[name](VARIANTS[variant], given.scale, given.jobs):
                print(f"{name:12} {variant:10}  {line}", flush=True)
