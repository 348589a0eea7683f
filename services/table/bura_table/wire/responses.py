"""What the streams send, serialized. A PlayResponse with an update may be joined to an answer."""

from bura.v1 import game_pb2, table_pb2
from bura_serving.refusals import Refused
from bura_table.domain.state import LogPosition
from bura_wire.splicing import nesting, numbering

as_play_response = nesting(table_pb2.PlayResponse, "update")
as_watch_response = nesting(table_pb2.WatchTableResponse, "update")

_as_accepted = nesting(table_pb2.PlayResponse, "accepted")
_as_request_id = nesting(table_pb2.MakeMoveResponse, "request_id")
_as_position = nesting(table_pb2.MakeMoveResponse, "position")
_as_version = numbering(game_pb2.Position, "version")
_as_tag = nesting(game_pb2.Position, "tag")


def accepted(request_id: str, after: LogPosition) -> bytes:
    position = _as_version(after.version) + _as_tag(after.tag.encode())
    return _as_accepted(_as_request_id(request_id.encode()) + _as_position(position))


def refused(refusal: Refused, request_id: str = "") -> bytes:
    return table_pb2.PlayResponse(refusal=refusal.as_message(request_id)).SerializeToString()
