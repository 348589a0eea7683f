"""When the server next has to act at a table, and what for."""

from enum import Enum, auto
from typing import NamedTuple

from bura_table.domain.state import TableState
from bura_table.settings import TableSettings

LEASE_MS = 1000
"""A computer's turn, or a first deal, is left to the replica whose commit led to it. After this
long, any other may take it up."""


class ServerAction(Enum):
    TIME_OUT = auto()
    FIRST_DEAL = auto()
    COMPUTER_MOVE = auto()
    COMPACT = auto()


class DueAction(NamedTuple):
    action: ServerAction
    at: int

    @property
    def is_leased(self) -> bool:
        return self.action in (ServerAction.COMPUTER_MOVE, ServerAction.FIRST_DEAL)

    @property
    def stored_deadline(self) -> int:
        return self.at + self.is_leased * LEASE_MS


def next_action(state: TableState, settings: TableSettings) -> DueAction:
    setup, began = state.setup, state.turn_began_at
    if state.match.is_over:
        return DueAction(ServerAction.COMPACT, state.at + int(settings.retry_window * 1000))
    if not state.match.hand and not state.untaken_seats:
        return DueAction(ServerAction.FIRST_DEAL, setup.earliest_deal_at)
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
