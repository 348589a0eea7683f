"""The server's own actions: first deals, computers' moves, timeouts, results and packing.

Two replicas may take the same action at once. Optimistic concurrency lets only one of them commit.
"""

import asyncio
from collections.abc import Sequence

from bura_rules.record import Origin
from bura_serving.runtime.tasks import Tasks
from bura_serving.tracing.spans import traced
from bura_table.background.computer import Computer
from bura_table.background.relay import Relay
from bura_table.background.sealing import seal
from bura_table.domain import decisions
from bura_table.domain.schedule import ServerAction, next_action
from bura_table.domain.state import TableState
from bura_table.live.tables import Tables
from bura_table.settings import TableSettings
from bura_table.storage.finished import FinishedTables


class Referee:
    def __init__(
        self,
        tables: Tables,
        finished: FinishedTables,
        computer: Computer,
        relays: Sequence[Relay],
        settings: TableSettings,
        tasks: Tasks,
    ) -> None:
        self._tables = tables
        self._finished = finished
        self._computer = computer
        self._relays = relays
        self._settings = settings
        self._tasks = tasks
        self._turns_in_progress: set[bytes] = set()
        """Computers' turns that this replica is playing, each by the head of its log."""

    async def keep_following_up(self, committed: asyncio.Queue[TableState]) -> None:
        """Acts at once on this replica's own commits. If it dies first, a sweep does the same."""
        while True:
            state = await committed.get()
            if state.match.is_over:
                delivery = None
                for relay in self._relays:
                    delivery = relay.offer(state, after=delivery)
            elif not state.match.hand:
                self._tasks.start(self._deal_when_due(state))
            else:
                self._start_computer_turn(state)

    async def handle_deadline(self, table_id: str) -> None:
        """For a table whose stored deadline has passed."""
        with self._tables.using(table_id) as table:
            await table.sync()
            if table.cached is None or table.is_sealed:
                await self._finished.clean_up(table.keys)
                return
            due = next_action(table.state, self._settings)
            if due.action is ServerAction.COMPUTER_MOVE:
                self._start_computer_turn(table.state)
            elif due.action is ServerAction.FIRST_DEAL:
                await table.change(decisions.deal_if_due)
            elif due.action is ServerAction.COMPACT and due.at <= table.now():
                await seal(table, self._finished)
            else:
                await table.change(self._time_out_if_due)

    def _time_out_if_due(self, state: TableState, now: int) -> decisions.Steps:
        due = next_action(state, self._settings)
        if due.action is ServerAction.TIME_OUT and due.at <= now:
            return decisions.run_out_of_time(state, now)
        return []  # Confirming the log also corrects its stored deadline.

    async def _deal_when_due(self, state: TableState) -> None:
        with self._tables.using(state.setup.table_id) as table:
            while (early_ms := state.setup.earliest_deal_at - table.now()) > 0:  # noqa: ASYNC110
                await asyncio.sleep(early_ms / 1000)
            await table.change(decisions.deal_if_due)

    def _start_computer_turn(self, state: TableState) -> None:
        if state.is_computer_turn and state.head not in self._turns_in_progress:
            self._turns_in_progress.add(state.head)
            self._tasks.start(self._play_computer_turn(state))

    async def _play_computer_turn(self, state: TableState) -> None:
        try:
            table_id = state.setup.table_id
            with self._tables.using(table_id) as table, traced("computer move", table_id=table_id):
                seat = state.match.to_act[0]
                due_at = next_action(state, self._settings).at
                move, origin = await self._computer.choose(
                    state, seat, (due_at - table.now()) / 1000
                )
                if state.setup.is_person(seat):
                    origin = Origin.STAND_IN
                if state.setup.computer_pace_ms:
                    await asyncio.sleep((due_at - table.now()) / 1000)
                await table.change(
                    lambda latest, now: (
                        decisions.make_server_move(latest, now, move, origin)
                        if latest.head == state.head
                        else []
                    )
                )
        finally:
            self._turns_in_progress.discard(state.head)
