"""Server CPU per move, in one run, of a bare gRPC echo, the floor, our table and boardgame.io."""

from typing import Any

from benchmarks.boardgame_io import in_memory_us, on_postgresql_us
from benchmarks.move_cost import IN_FLIGHT, measure


async def cost() -> dict[str, Any]:
    figures = {variant: await measure(variant) for variant in ("three-card", "five-card")}
    return figures | await _peer_figures(IN_FLIGHT)


async def cost_unbatched() -> dict[str, Any]:
    """With one message in flight, so that no system call or wake-up is shared."""
    return await measure(in_flight=1) | await _peer_figures(1)


async def _peer_figures(tables: int) -> dict[str, Any]:
    node_us, postgresql_us = await on_postgresql_us(tables)
    return {
        "boardgame_io_postgresql_us": round(node_us + postgresql_us, 1),
        "of_which_postgresql_us": round(postgresql_us, 1),
        "boardgame_io_us": round(await in_memory_us(tables), 1),
    }
