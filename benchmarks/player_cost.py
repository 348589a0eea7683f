"""What a player in a browser costs every service, at people's pace.

What each service uses while idle is subtracted, and given apart. No match ends while it measures,
so seating and results are left out. The services are lightly loaded, and a busy one spends less on
each move, so sizes that are worked out from this err on the large side.

The sizes in docs/figures.md take a table or a gateway pod as 0.3 cores busy, a coach as 0.6, and a
matchmaker or a Redis primary as 0.5. Tables are allowed 60% more, for seats on two replicas (the
benchmark `replicas`). A gateway carries at most 1,500 players, by its streams. No service has fewer
than two pods.
"""

import asyncio
import sys
from typing import Any

from benchmarks.rig import metered_run
from bura_cli.hosting.separate_stack import separate_stack
from bura_loadtest.meters import Usage, metering
from bura_loadtest.plan import Plan, Transport

_SECONDS_PER_MOVE = 5
_MEASURED_SECONDS, _RAMP_SECONDS, _IDLE_SECONDS = 120, 15, 15
_COUNTS = ("moves", "matches_finished", "advice", "advice_shed", "advice_unavailable", "errors")
"""These go beside every cost, since a run that lost advice did less work."""


async def player_cost() -> dict[str, Any]:
    """CPU seconds for one player-hour, at a two-seat table with a move every 5 seconds."""
    return {
        "casual_with_coach": await _player_hour(tables=150, rated=False),
        "rated_without": await _player_hour(tables=500, rated=True),
    }


async def _player_hour(tables: int, rated: bool) -> dict[str, Any]:
    plan = Plan(
        tables,
        _MEASURED_SECONDS,
        think=_SECONDS_PER_MOVE,
        ramp=_RAMP_SECONDS,
        like_browsers=True,
        transport=Transport.WEBSOCKET,
        rated=rated,
    )
    async with separate_stack(gateway=True, ordinary_guests=True) as stack:
        async with metering(stack.meters) as resting:
            await asyncio.sleep(_IDLE_SECONDS)
        results = await metered_run(stack, plan)
    idle, figures = _cores(resting), results.as_json()
    seconds = {
        service: 3600 * max(0, cores - idle[service]) / results.players
        for service, cores in _cores(results.usage).items()
    }
    seconds["all"] = sum(seconds.values())
    return {
        "cpu_seconds_per_player_hour": {name: round(used, 2) for name, used in seconds.items()},
        "idle_cores": {service: round(cores, 3) for service, cores in idle.items()},
        **{key: figures[key] for key in (*_COUNTS, "latency_ms", "advice_latency_ms", "memory_mb")},
    }


def _cores(usage: Usage) -> dict[str, float]:
    if unread := [service for service, use in usage.items() if not use]:
        sys.exit(f"Cannot read the CPU of: {', '.join(unread)}. Only Linux reports it.")
    return {service: use.cores for service, use in usage.items() if use}
