"""Making a player's move idempotently: a repeated request id returns the original outcome."""

from bura.v1 import table_pb2
from bura_rules.errors import Malformed
from bura_rules.moves import Move
from bura_serving.calls.limits import check_request_id
from bura_serving.refusals import Reason, Refused
from bura_table.domain import decisions
from bura_table.domain.state import LogPosition, request_digest
from bura_table.live.live_table import LiveTable
from bura_table.wire.messages import position_message
from bura_wire.cards import move_from_proto


async def make_move(
    table: LiveTable, seat: int, request: table_pb2.MakeMoveRequest
) -> table_pb2.MakeMoveResponse:
    move = _read_move(request, seat)
    expected = LogPosition(request.expected_position.version, request.expected_position.tag)
    digest = request_digest(seat, request.request_id)
    steps = await table.change(
        lambda state, now: decisions.make_move(state, now, move, expected, digest)
    )
    after = steps[0].position if steps else decisions.original_outcome(table.state, move, digest)
    return table_pb2.MakeMoveResponse(
        request_id=request.request_id, position=position_message(after)
    )


def _read_move(request: table_pb2.MakeMoveRequest, seat: int) -> Move:
    check_request_id(request.request_id)
    if not request.request_id:
        raise Refused(Reason.MALFORMED_REQUEST, "A move needs a request id.")
    if not request.expected_position.tag:
        raise Refused(Reason.MALFORMED_REQUEST, "A move needs the position that it expects.")
    try:
        return move_from_proto(request.move, seat)
    except Malformed as error:
        raise Refused(Reason.MALFORMED_MOVE, str(error)) from None
