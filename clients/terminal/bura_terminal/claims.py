"""What a player is told of a claim against someone who has gone, or who does not move."""

import math

from bura_client import Table
from bura_terminal.narration import Narrator


def claim_warning(table: Table, narrator: Narrator) -> str:
    """Empty unless a claim is coming. A countdown that no stream backs would be a guess."""
    view = table.view
    waits = {n: left for n in view.seats_to_act if (left := table.claim_in(n)) is not None}
    if not waits or not view.HasField("seat") or not table.is_connected:
        return ""
    seat = view.seat if view.seat in waits else min(waits)
    minutes, seconds = divmod(math.ceil(waits[seat]), 60)
    when = f"in {minutes}:{seconds:02}" if waits[seat] else "now"
    if seat == view.seat:
        return f"Make your move: the other side can claim the match {when}."
    what = "is not moving" if table.presence.seats[seat].connected else "has left"
    if seat % 2 == view.seat % 2:
        return f"{narrator.names[seat]} {what}. The other side can claim the match {when}."
    return f"{narrator.names[seat]} {what}. You can claim the match {when}, with w."


def loss_by_claim(table: Table) -> str:
    """For a player who was not there to see it. Empty if their match ended in any other way."""
    result = table.view.match_result
    if not result.claim or result.winning_side == table.seat % 2:
        return ""
    return f"You lost your last match. {Narrator(table.info).match_result(table.view)}"
