"""Server CPU per move, in one run, of a bare gRPC echo, our table and boardgame.io."""

from typing import Any

from benchmarks.boardgame_io import peer_us
from benchmarks.echo import echo_us
from benchmarks.move_cost import IN_FLIGHT, measure
from benchmarks.rig import load
from bura_cli.hosting.separate_stack import separate_stack
from bura_loadtest.plan import Plan


async def cost() -> dict[str, Any]:
    return {
        "three-card": await measure("three-card"),
        "five-card": await measure("five-card"),
        "boardgame_io_us": round(await peer_us(IN_FLIGHT, 10), 1),
    }


async def cost_unbatched() -> dict[str, Any]:
    """With one message in flight, so that no system call or wake-up is shared."""
    floor = await echo_us(1, 5)
    async with separate_stack(coaches=0) as stack:
        run = await load(stack, Plan(1, 15))
    return {
        "echo_us": round(floor),
        "move_us": round(run.move_us()),
        "boardgame_io_us": round(await peer_us(1, 10)),
    }
