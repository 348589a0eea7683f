"""What a player in a browser costs every service.

The coach lets only a few tables play on a small machine, and then the services' timers would pass
for much of a move's cost. So what each service uses while idle is subtracted, and given apart.
"""

import asyncio
import sys
from typing import Any, NamedTuple

from benchmarks.rig import metered_run
from bura_cli.hosting.separate_stack import SeparateStack, separate_stack
from bura_loadtest.cpu import cores_between, read_meters
from bura_loadtest.plan import Plan, Transport

_SECONDS_PER_MOVE = 5
_MOVES_PER_PLAYER_HOUR = 3600 / _SECONDS_PER_MOVE / 2
_IDLE_SECONDS = 10
_COUNTS = ("moves", "matches_finished", "advice", "advice_shed", "advice_abandoned", "errors")
"""These go beside every cost, since a run that lost advice did less work."""

Cores = dict[str, float]


class _Run(NamedTuple):
    move_us: dict[str, float]
    counts: dict[str, int]


async def player_cost() -> dict[str, Any]:
    """CPU seconds for one player-hour, at a two-seat table with a move every 5 seconds.

    Play is sped up so that whole matches fit, with their seating and their results.
    """
    plans = {
        "casual_with_coach": _browsers(5, 75, speed=15, ramp=10),
        "rated_without": _browsers(40, 55, speed=20, ramp=20, rated=True),
    }
    return {name: await _player_hour(plan) for name, plan in plans.items()}


def _browsers(tables: int, duration: float, speed: float, **more: Any) -> Plan:
    """People's play, `speed` times as fast. A table then stands for that many real ones."""
    return Plan(
        tables,
        duration,
        think=_SECONDS_PER_MOVE / speed,
        advice_settling=Plan.advice_settling / speed,
        like_browsers=True,
        transport=Transport.WEBSOCKET,
        **more,
    )


async def _player_hour(plan: Plan) -> dict[str, Any]:
    async with separate_stack(gateway=True, ordinary_guests=True) as stack:
        idle = await _idle_cores(stack)
        run = await _measure(stack, plan, idle)
    seconds = {
        service: round(microseconds * _MOVES_PER_PLAYER_HOUR / 1e6, 3)
        for service, microseconds in run.move_us.items()
    }
    return {"cpu_seconds_per_player_hour": seconds, **_figures(run, idle)}


async def _idle_cores(stack: SeparateStack) -> Cores:
    await read_meters(stack.meters)  # The first reading costs a service more than later ones.
    first = await read_meters(stack.meters)
    await asyncio.sleep(_IDLE_SECONDS)
    return _all_read(cores_between(first, await read_meters(stack.meters)))


async def _measure(stack: SeparateStack, plan: Plan, idle: Cores) -> _Run:
    results = await metered_run(stack, plan)
    figures = results.as_json()
    move_us = {
        service: 1e6 * max(0, cores - idle[service]) * results.seconds / figures["moves"]
        for service, cores in _all_read(results.cores).items()
    }
    return _Run(move_us | {"all": sum(move_us.values())}, {key: figures[key] for key in _COUNTS})


def _all_read(cores: dict[str, float | None]) -> Cores:
    read = {service: used for service, used in cores.items() if used is not None}
    if unread := cores.keys() - read.keys():
        sys.exit(f"Cannot read the CPU of: {', '.join(unread)}. Only Linux reports it.")
    return read


def _figures(run: _Run, idle: Cores) -> dict[str, Any]:
    return {
        "cpu_us_per_move": {service: round(used) for service, used in run.move_us.items()},
        "idle_cores": {service: round(cores, 3) for service, cores in idle.items()},
        **run.counts,
    }
