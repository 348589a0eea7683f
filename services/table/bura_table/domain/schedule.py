"""When the server next has to act at a table, and what for."""

from enum import Enum, auto
from typing import NamedTuple

from bura_table.domain.state import TableState
from bura_table.settings import TableSettings

COMPUTER_LEASE_MS = 1000
"""The replica whose commit starts a computer's turn plays it. After this long, any other may."""


class ServerAction(Enum):
    TIME_OUT = auto()
    COMPUTER_MOVE = auto()
    COMPACT = auto()


class DueAction(NamedTuple):
    action: ServerAction
    at: int

    @property
    def stored_deadline(self) -> int:
        return self.at + (COMPUTER_LEASE_MS if self.action is ServerAction.COMPUTER_MOVE else 0)


def next_action(state: TableState, settings: TableSettings) -> DueAction:
    setup, began = state.setup, state.turn_began_at
    if state.match.is_over:
        return DueAction(ServerAction.COMPACT, state.at + int(settings.retry_window * 1000))
    if not state.match.hand:
        return DueAction(
            ServerAction.TIME_OUT, setup.opened_at + int(settings.start_timeout * 1000)
        )
    if not (people := state.people_to_act):
        return DueAction(ServerAction.COMPUTER_MOVE, began + setup.computer_pace_ms)
    if not setup.clock:
        return DueAction(ServerAction.TIME_OUT, began + int(settings.idle_timeout * 1000))
    reserve_ms = max([state.seats[seat].reserve_ms for seat in people])
    return DueAction(ServerAction.TIME_OUT, began + setup.clock.turn_ms + reserve_ms)
