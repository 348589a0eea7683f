"""bura.internal.v1.HostingService."""

import secrets
from datetime import UTC, datetime

from bura.internal.v1 import hosting_pb2
from bura_rules.errors import Malformed
from bura_rules.fair_deal import SECRET_BYTES
from bura_serving.refusals import Reason, Refused
from bura_serving.rpc import Call
from bura_table.messages import result_message, table_message
from bura_table.setup import Clock, Player, Setup
from bura_table.tables import Tables
from bura_wire.terms import check_clock, check_computer_pace, level_from_proto, rules_from_proto


class HostingServicer:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables

    async def CreateTable(
        self, request: hosting_pb2.CreateTableRequest, call: Call
    ) -> hosting_pb2.CreateTableResponse:
        try:
            setup = _setup_of(request)
        except Malformed as error:
            raise Refused(Reason.INVALID_TERMS, str(error)) from None
        with self._tables.using(request.table_id) as table:
            await table.open(lambda now: setup._replace(opened_at=now))
            return hosting_pb2.CreateTableResponse(
                table=table_message(table.state.setup), result=result_message(table.state)
            )


def _setup_of(request: hosting_pb2.CreateTableRequest) -> Setup:
    rules = rules_from_proto(request.rules)
    people = [player.account_id for player in request.players if player.account_id]
    if len(request.players) != rules.variant.seats or not 0 < len(people) == len(set(people)):
        raise Malformed("Every seat needs a different player, and at least one must be a person.")
    check_computer_pace(request.computer_pace_ms)
    clock = None
    if request.HasField("clock"):
        check_clock(request.clock)
        clock = Clock(request.clock.turn_ms, request.clock.reserve_ms)
    return Setup(
        table_id=request.table_id,
        rules=rules,
        players=tuple(Player(player.account_id, player.name) for player in request.players),
        clock=clock,
        computer_pace_ms=request.computer_pace_ms,
        computer_level=level_from_proto(request.computer_level),
        secret=secrets.token_bytes(SECRET_BYTES),
        opened_at=0,
        opened_on=datetime.now(UTC).isoformat(timespec="seconds"),
    )
