"""Making a player's move idempotently: a repeated request id returns the original outcome."""

from bura.v1 import table_pb2
from bura_rules.cards import ALL_CARDS
from bura_rules.errors import Malformed
from bura_serving.calls.limits import check_request_id
from bura_serving.refusals import Reason, Refused
from bura_table.domain import decisions
from bura_table.domain.state import LogPosition, request_digest
from bura_table.live.live_table import LiveTable
from bura_wire.cards import move_from_proto


async def make_move(table: LiveTable, seat: int, request: table_pb2.MakeMoveRequest) -> LogPosition:
    """Returns the position that the move led to."""
    request_id, position = request.request_id, request.expected_position
    expected = LogPosition(position.version, position.tag)
    check_request_id(request_id)
    if not request_id:
        raise Refused(Reason.MALFORMED_REQUEST, "A move needs a request id.")
    if not expected.tag:
        raise Refused(Reason.MALFORMED_REQUEST, "A move needs the position that it expects.")
    if len(request.move.cards) > len(ALL_CARDS):  # Moves never wait, so each must be cheap.
        raise Refused(Reason.MALFORMED_MOVE, "That move has more cards than the deck.")
    try:
        move = move_from_proto(request.move, seat)
    except Malformed as error:
        raise Refused(Reason.MALFORMED_MOVE, str(error)) from None
    digest = request_digest(seat, request_id)
    steps = await table.change(
        lambda state, now: decisions.make_move(state, now, move, expected, digest)
    )
    return steps[0].position if steps else decisions.original_outcome(table.state, move, digest)
