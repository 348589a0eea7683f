"""Clients that follow the coach's advice, and a commentary on their match."""

import asyncio
from collections.abc import AsyncIterator

from rich.console import Console

from bura.v1 import table_pb2
from bura_client import Client, Table
from bura_terminal.coach_panel import outlook
from bura_terminal.narration import Narrator, full_terms_text


async def narrate_match(
    players: list[tuple[Client, Table]], console: Console, pause: float
) -> None:
    players = sorted(players, key=lambda player: player[1].seat)
    narrator = Narrator(players[0][1].info)
    sides = f"{narrator.side(0)} against {narrator.side(1)}"
    console.print(f"{sides}, at {full_terms_text(narrator.table)}.", markup=False)
    # The streams began at different events, and are in step from the first deal.
    streams = [_events_from_the_deal(table) for _, table in players]
    mover, comment = 0, ""
    while all(events := [await anext(stream, None) for stream in streams]):
        event = events[mover - 1]  # Another seat's, so that a face-down throw stays face down.
        assert event is not None
        lines = narrator.lines(event)
        if event.HasField("move_made"):
            lines[0].pad_right(max(1, 52 - len(lines[0])))
            lines[0].append(comment, "cyan")
        console.print(*([""] if event.HasField("hand_dealt") else []), *lines, sep="\n")
        await asyncio.sleep(pause)
        if event.view.seats_to_act:
            mover = event.view.seats_to_act[0]
            client, table = players[mover]
            advice = await client.advise(table.view, timeout=60)
            comment = f"coach: {outlook(advice)}"
            await table.play(advice.moves[0].move)


async def _events_from_the_deal(table: Table) -> AsyncIterator[table_pb2.Event]:
    async for update in table.updates():
        if update.event.view.hand_number:
            yield update.event
