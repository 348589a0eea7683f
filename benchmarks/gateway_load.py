"""What the gateway adds to a move, and how many sockets one process holds."""

import statistics
from dataclasses import replace
from typing import Any

from benchmarks.rig import ANY_LAG, metered_run, process_of
from bura_cli.hosting.separate_stack import separate_stack
from bura_loadtest.plan import Plan, Transport

_ROUNDS = 7
_MB = 1024 * 1024


async def transports() -> dict[str, Any]:
    """All the services' CPU for a move by each transport, at 40 tables with 4 moves a second.

    At that pace few moves share a system call or a commit, so each costs more than in `cost`. Over
    Connect each move is an HTTP request and a gRPC call of its own, and then a heartbeat a seat.
    """
    plan = Plan(40, 4, "five-card", think=0.25, raises=False)
    costs: dict[Transport, list[dict[str, float]]] = {transport: [] for transport in Transport}
    async with separate_stack(coaches=0, gateway=True) as stack:
        for _ in range(_ROUNDS):
            for transport, runs in costs.items():
                figures = (await metered_run(stack, replace(plan, transport=transport))).as_json()
                if figures["errors"]:
                    raise SystemExit(f"The run by {transport} had errors.")
                runs.append(figures["cpu_us_per_move"])
    return {
        transport: {
            "times_play": round(statistics.median(_ratios(runs, costs[Transport.GRPC])), 2),
            **{part: round(statistics.median(run[part] for run in runs)) for part in runs[0]},
        }
        for transport, runs in costs.items()
    }


def _ratios(runs: list[dict[str, float]], baselines: list[dict[str, float]]) -> list[float]:
    return [run["all"] / baseline["all"] for run, baseline in zip(runs, baselines, strict=True)]


async def sockets(count: int = 5000) -> dict[str, Any]:
    """Two to a table, with a move every 5 seconds at each."""
    plan = Plan(count // 2, 60, think=5, ramp=count / 50, transport=Transport.WEBSOCKET)
    async with separate_stack(coaches=0, gateway=True, settings=ANY_LAG) as stack:
        gateway = process_of(stack.gateways[0])
        idle = gateway.memory_info().rss
        figures = (await metered_run(stack, plan)).as_json()
        loaded = gateway.memory_info().rss
    kept = ("tables_playing", "moves_per_second", "latency_ms", "errors", "tables_refused")
    return {name: figures[name] for name in (*kept, "tester_busy", "cpu_us_per_move")} | {
        "gateway_mb": round(loaded / _MB),
        "kb_a_socket": round((loaded - idle) / 1024 / count, 1),
    }
