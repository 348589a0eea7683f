"""Failures as refusals, and refusals as Connect errors."""

from typing import Any

import grpc
import structlog
from connectrpc.code import Code
from connectrpc.errors import ConnectError, ErrorDetail
from google.protobuf.json_format import MessageToJson
from google.protobuf.message import Message
from google.rpc import error_details_pb2
from protobuf import wkt

from bura.v1 import refusal_pb2
from bura_serving.refusals import Refused, error_info, internal_error

log = structlog.get_logger()

_CODES = {
    status.value[0]: Code[status.name.replace("CANCELLED", "CANCELED")]
    for status in grpc.StatusCode
    if status is not grpc.StatusCode.OK
}
_STATUS_NAMES = {status.value[0]: status.name for status in grpc.StatusCode}
_SILENCES = {
    grpc.StatusCode.DEADLINE_EXCEEDED: "did not answer in time.",
    grpc.StatusCode.UNIMPLEMENTED: "does not offer this call.",
    grpc.StatusCode.UNAVAILABLE: "cannot be reached. Try again.",
}


class _ReadableDetail(ErrorDetail):
    """Fills Connect's `debug` field too, so that a client with only JSON can read the reason."""

    def __init__(self, message: Message) -> None:
        kind = f"type.googleapis.com/{message.DESCRIPTOR.full_name}"
        super().__init__(wkt.Any(type_url=kind, value=message.SerializeToString()))
        self._readable = wkt.Struct.from_json(MessageToJson(message))

    def value(self, *_: Any) -> Any:
        return self._readable


def refusal_for(error: Exception, service_name: str, method: str) -> refusal_pb2.Refusal:
    """What the caller may be told. It has no reason if the service gave no answer."""
    if isinstance(error, Refused):
        return error.as_message()
    if not isinstance(error, grpc.aio.AioRpcError):
        log.error("call failed", method=method, exc_info=error)
        return internal_error().as_message()
    trailers: Any = error.trailing_metadata() or ()
    for key, value in trailers:
        if key == "bura-refusal-bin":
            return refusal_pb2.Refusal.FromString(value)
    # gRPC's own text names addresses inside the cluster.
    code = error.code() if error.code() in _SILENCES else grpc.StatusCode.UNAVAILABLE
    return refusal_pb2.Refusal(code=code.value[0], message=f"The {service_name} {_SILENCES[code]}")


def from_refused(refused: Refused) -> ConnectError:
    return as_connect_error(refused.as_message())


def as_connect_error(refusal: refusal_pb2.Refusal) -> ConnectError:
    if not refusal.reason:
        return ConnectError(code_of(refusal), refusal.message)
    details = [refusal, error_info(refusal)]
    if refusal.retry_delay_ms:
        retry = error_details_pb2.RetryInfo()
        retry.retry_delay.FromMilliseconds(refusal.retry_delay_ms)
        details.append(retry)
    return ConnectError(code_of(refusal), refusal.message, map(_ReadableDetail, details))


def code_of(refusal: refusal_pb2.Refusal) -> Code:
    return _CODES.get(refusal.code, Code.UNKNOWN)


def status_name(refusal: refusal_pb2.Refusal) -> str:
    """As gRPC spells it. An empty refusal is OK."""
    return _STATUS_NAMES.get(refusal.code, "UNKNOWN")
