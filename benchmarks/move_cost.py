"""Server CPU for a durable two-seat move, against the floor and a bare echo. It takes about 40 s.

A machine's speed drifts within seconds, so the three take turns, and each figure is a median.
"""

import argparse
import json
import sys
from operator import truediv
from pathlib import Path
from statistics import median

import uvloop

if not __package__:  # Run as a file, it would find its neighbours but not their package.
    sys.path[0] = str(Path(__file__).parents[1])

from benchmarks.echo import echo_cost
from benchmarks.floor import floor_cost
from benchmarks.paused_load import paused_load
from benchmarks.scraping import read_metric
from bura_cli.hosting.separate_stack import separate_stack

IN_FLIGHT = 100
"""Tables, or echo streams. Each sends its next message as soon as the last has come through."""

_ROUNDS = 7
_ECHO_SECONDS, _FLOOR_SECONDS, _TABLE_SECONDS = 0.6, 1.2, 1.6


async def measure(variant: str = "three-card", in_flight: int = IN_FLIGHT) -> dict[str, float]:
    echoes, floors, bursts = [], [], []
    async with (
        echo_cost(in_flight) as echo_us,
        floor_cost(in_flight) as floor_us,
        separate_stack(coaches=0) as stack,
        paused_load(stack, variant, in_flight) as load,
    ):
        for _ in range(_ROUNDS):
            echoes.append(await echo_us(_ECHO_SECONDS))
            bursts.append(await load.burst(_TABLE_SECONDS))
            floors.append(await floor_us(_FLOOR_SECONDS))
        finished = await read_metric(stack.tables[0], "bura_matches_finished_total")
    moves = [burst.move_us for burst in bursts]
    return {
        "echo_us": round(median(echoes), 1),
        "floor_us": round(median(floors), 1),
        "move_us": round(median(moves), 1),
        "ratio": round(median(map(truediv, moves, echoes)), 2),
        "floor_ratio": round(median(map(truediv, moves, floors)), 2),
        "table_us": round(median(burst.table_us for burst in bursts), 1),
        "redis_us": round(median(burst.redis_us for burst in bursts), 1),
        "moves_per_second": round(median(burst.moves_per_second for burst in bursts), 1),
        "matches_finished": round(finished),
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
