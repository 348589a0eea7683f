"""Does what falls to the server at a table: computers' moves, timeouts, results and archiving.

Two replicas may do the same duty at once. The commit lets only one of them through.
"""

import asyncio

from bura_rules.record import Origin
from bura_rules.view import view_of
from bura_serving.runtime.tasks import Tasks
from bura_table.background.computer import Computer
from bura_table.background.outbox import Outbox
from bura_table.domain import decisions
from bura_table.domain.schedule import Duty, next_duty
from bura_table.domain.state import TableState
from bura_table.live.live_table import LiveTable
from bura_table.live.tables import Tables
from bura_table.settings import TableSettings
from bura_table.storage.store import TableStore
from bura_table.wire.messages import result_report


class Referee:
    def __init__(
        self,
        tables: Tables,
        store: TableStore,
        computer: Computer,
        outbox: Outbox,
        settings: TableSettings,
        tasks: Tasks,
    ) -> None:
        self._tables = tables
        self._store = store
        self._computer = computer
        self._outbox = outbox
        self._settings = settings
        self._tasks = tasks
        self._thinking_about: set[bytes] = set()

    def follow_up(self, table: LiveTable) -> None:
        """After this replica's own commit. Should it die first, a sweep does the same."""
        state = table.state
        if state.match.is_over:
            self._tasks.start(self._outbox.deliver(table.keys.shard, result_report(state)))
        is_computer_turn = state.match.to_act and not state.people_to_act
        if is_computer_turn and state.head not in self._thinking_about:
            self._thinking_about.add(state.head)
            self._tasks.start(self._play_computer_turn(state))

    async def attend(self, table_id: str) -> None:
        """For a table whose stored deadline has passed."""
        with self._tables.using(table_id) as table:
            await table.sync()
            if table.cached is None or table.is_archived:
                await self._store.archive(table.keys, [])
                return
            due = next_duty(table.state, self._settings)
            if due.duty is Duty.COMPUTER_MOVE:
                self.follow_up(table)
            elif due.duty is Duty.ARCHIVE and due.at <= table.now():
                history = await table.history()
                if history and history[-1].match.is_over:
                    await self._store.archive(table.keys, history)
            else:
                await table.change(self._time_out_if_due)

    def _time_out_if_due(self, state: TableState, now: int) -> decisions.Steps:
        due = next_duty(state, self._settings)
        if due.duty is Duty.TIME_OUT and due.at <= now:
            return decisions.run_out_of_time(state, now)
        return []  # Confirming the log also sets its deadline right.

    async def _play_computer_turn(self, state: TableState) -> None:
        try:
            with self._tables.using(state.setup.table_id) as table:
                seat = state.match.to_act[0]
                due_at = next_duty(state, self._settings).at
                move, origin = await self._computer.choose(
                    view_of(state.match, seat),
                    state.setup.computer_level,
                    (due_at - table.now()) / 1000,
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
            self._thinking_about.discard(state.head)
