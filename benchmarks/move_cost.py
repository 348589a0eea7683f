"""Server CPU for a durable two-seat move, against a bare gRPC echo. It takes under 40 s."""

import argparse
import json
import sys
from pathlib import Path

import uvloop

if not __package__:  # Run as a file, it would find its neighbours but not their package.
    sys.path[0] = str(Path(__file__).parents[1])

from benchmarks.echo import echo_us
from benchmarks.rig import load
from bura_cli.hosting.separate_stack import separate_stack
from bura_loadtest.plan import Plan

WARM_UP_SECONDS = 5
IN_FLIGHT = 100
"""Tables, or echo streams. Each sends its next message as soon as the last has come through."""


async def measure(variant: str = "three-card", seconds: float = 10) -> dict[str, float]:
    floor = await echo_us(IN_FLIGHT, seconds / 2)
    async with separate_stack(coaches=0) as stack:
        run = await load(stack, Plan(IN_FLIGHT, WARM_UP_SECONDS + seconds, variant))
    if run.results.errors:
        raise SystemExit(f"The run had errors: {dict(run.results.errors)}")
    return {
        "echo_us": round(floor, 1),
        "move_us": round(run.move_us(WARM_UP_SECONDS), 1),
        "ratio": round(run.move_us(WARM_UP_SECONDS) / floor, 2),
        "table_us": round(run.cpu_us("tables", WARM_UP_SECONDS), 1),
        "redis_us": round(run.cpu_us("redis", WARM_UP_SECONDS), 1),
        "moves_per_second": run.results.as_json()["moves_per_second"],
        "matches_finished": run.results.counts["matches_finished"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--variant", choices=["three-card", "five-card"], default="three-card")
    arguments = parser.parse_args()
    figures = uvloop.run(measure(arguments.variant))
    lines = (f"{name:18}{value:g}" for name, value in figures.items())
    print(json.dumps(figures) if arguments.json else "\n".join(lines))


if __name__ == "__main__":
    main()
