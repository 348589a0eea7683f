"""bura.internal.v1.HostingService."""

import secrets
from datetime import UTC, datetime

import structlog

from bura.internal.v1 import hosting_pb2 as api
from bura.v1 import table_pb2
from bura_rules.errors import Malformed
from bura_rules.fair_deal import SECRET_BYTES
from bura_serving.calls.rpc import Call
from bura_serving.refusals import Reason, Refused, service_full
from bura_serving.runtime.lag import LoopLag
from bura_table.domain import decisions
from bura_table.domain.chat import mute_bit
from bura_table.domain.events import Removal
from bura_table.domain.setup import Clock, Participant, Setup
from bura_table.domain.start import PracticeStart
from bura_table.domain.state import LogPosition
from bura_table.live import starts
from bura_table.live.live_table import LiveTable
from bura_table.live.tables import Tables
from bura_table.settings import TableSettings
from bura_table.storage.keys import table_keys
from bura_table.storage.table_options import TableOptions
from bura_table.wire.messages import finished_at, result_message, table_message
from bura_wire.practice import practice_from_proto, practice_to_proto
from bura_wire.terms import check_clock, check_computer_pace, level_from_proto, rules_from_proto
from bura_wire.times import time_to_proto

log = structlog.get_logger()

_MIN_TABLES_TO_SHED = 250
"""With fewer tables than this, lag has some other cause, and shedding load would not help."""


class HostingServicer:
    def __init__(
        self,
        tables: Tables,
        settings: TableSettings,
        lag: LoopLag,
        options: TableOptions,
    ) -> None:
        self._options = options
        self._tables = tables
        self._settings = settings
        self._lag = lag

    async def CreateTable(
        self, request: api.CreateTableRequest, call: Call
    ) -> api.CreateTableResponse:
        try:
            setup = _setup_of(request.table)
        except Malformed as error:
            raise Refused(Reason.INVALID_TERMS, str(error)) from None
        is_admitted, is_practice = self._spare_capacity() > 0, request.table.HasField("practice")
        with self._tables.using(setup.table_id) as table:
            if is_practice or not is_admitted:  # A retry for a table that exists still succeeds.
                await table.sync()
                if table.cached is None and not table.tombstone:
                    if not is_admitted:
                        raise service_full()
                    start = await self._start_for(request)
                    setup = setup._replace(start=start, rated=False, public=False)
            await table.open(lambda now: setup._replace(opened_at=now))
            if table.tombstone:
                request.table.secret_hash = table.tombstone.secret_hash
                return api.CreateTableResponse(table=request.table, result=table.tombstone.result)
            await self._store_options(table, request.options)
            log.info("table open", table_id=setup.table_id, account_ids=setup.account_ids)
            return api.CreateTableResponse(
                table=table_message(table.state.setup), result=result_message(table.state)
            )

    async def PlanFork(self, request: api.PlanForkRequest, call: Call) -> api.PlanForkResponse:
        position = LogPosition(request.position.version, request.position.tag)
        with self._tables.using(request.table_id) as table:
            planned = await starts.plan_fork(
                table, request.account_id, position if request.HasField("position") else None
            )
            fork = table_message(table.state.setup)
        fork.practice.CopyFrom(practice_to_proto(planned))
        return api.PlanForkResponse(table=fork)

    async def DescribeTable(
        self, request: api.DescribeTableRequest, call: Call
    ) -> api.DescribeTableResponse:
        with self._tables.using(request.table_id) as table:
            await table.refresh()
            result = result_message(table.state)
            return api.DescribeTableResponse(
                table=table_message(table.state.setup),
                result=result,
                finished_at=time_to_proto(finished_at(table.state)) if result else None,
            )

    async def RemovePlayer(
        self, request: api.RemovePlayerRequest, call: Call
    ) -> api.RemovePlayerResponse:
        with self._tables.using(request.table_id) as table:
            await table.sync()
            if (seat := table.state.setup.seat_of(request.account_id)) is not None:
                removal = Removal(request.removal)
                await table.change(
                    lambda state, now: (
                        decisions.cancel(state, now)
                        if request.cancel
                        else decisions.remove_player(state, now, seat, removal)
                    )
                )
            return api.RemovePlayerResponse()

    async def _store_options(self, table: LiveTable, asked_for: api.TableOptions) -> None:
        blocks = sum({mute_bit(each.listener, each.speaker) for each in asked_for.mutes})
        last_id = asked_for.rematch_of
        mutes = await self._options.mutes_at(table_keys(last_id)) if last_id else 0
        allows_claims = asked_for.allow_claims and table.state.setup.may_allow_claims
        if mutes or blocks or allows_claims:
            await self._options.make(table.keys, mutes, blocks, allows_claims)

    async def _start_for(self, request: api.CreateTableRequest) -> PracticeStart:
        planned = practice_from_proto(request.table.practice)
        if not planned.forked_from:
            return await starts.start_from(request.record_json)
        account_id = next(each.account_id for each in request.table.players if each.account_id)
        with self._tables.using(planned.forked_from) as table:
            return await starts.fork(table, account_id, planned)

    def _spare_capacity(self) -> int:
        """How many more tables this replica can take. At 0 it answers SERVICE_FULL."""
        limit = self._settings.max_tables
        if self._lag.seconds > self._settings.max_lag:
            limit = min(limit, _MIN_TABLES_TO_SHED)
        return max(0, limit - len(self._tables))


def _setup_of(table: table_pb2.Table) -> Setup:
    rules = rules_from_proto(table.rules)
    people = [player.account_id for player in table.players if player.account_id]
    if len(table.players) != rules.variant.seats or not 0 < len(people) == len(set(people)):
        raise Malformed("Every seat needs a different player, and at least one must be a person.")
    check_computer_pace(table.computer_pace_ms)
    clock = None
    if table.HasField("clock"):
        check_clock(table.clock)
        clock = Clock(table.clock.turn_ms, table.clock.reserve_ms)
    return Setup(
        table_id=table.id,
        rules=rules,
        players=tuple(Participant(p.account_id, p.name, p.kind, p.rating) for p in table.players),
        clock=clock,
        computer_pace_ms=table.computer_pace_ms,
        computer_level=level_from_proto(table.computer_level),
        secret=secrets.token_bytes(SECRET_BYTES),
        opened_at=0,
        opened_on=datetime.now(UTC).isoformat(timespec="milliseconds"),
        rated=table.rated,
        public=table.public,
        tournament=(table.tournament.id, table.tournament.name) if table.tournament.id else None,
    )
