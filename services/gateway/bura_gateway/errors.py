"""Refusals, as Connect errors."""

from typing import Any

import grpc
from connectrpc.code import Code
from connectrpc.errors import ConnectError, ErrorDetail
from google.protobuf.json_format import MessageToJson
from google.protobuf.message import Message
from google.rpc import error_details_pb2
from protobuf import wkt

from bura.v1 import refusal_pb2
from bura_serving.refusals import ERROR_DOMAIN, Refused

_CODES = {
    status.value[0]: Code[status.name.replace("CANCELLED", "CANCELED")]
    for status in grpc.StatusCode
    if status is not grpc.StatusCode.OK
}


class _ReadableDetail(ErrorDetail):
    """Fills Connect's `debug` field too, so that a client with only JSON can read the reason."""

    def __init__(self, message: Message) -> None:
        kind = f"type.googleapis.com/{message.DESCRIPTOR.full_name}"
        super().__init__(wkt.Any(type_url=kind, value=message.SerializeToString()))
        self._readable = wkt.Struct.from_json(MessageToJson(message))

    def value(self, *_: Any) -> Any:
        return self._readable


def from_refused(refused: Refused) -> ConnectError:
    return _from_refusal(refused.as_message())


def from_upstream(error: grpc.aio.AioRpcError, service_name: str) -> ConnectError:
    trailers: Any = error.trailing_metadata() or ()
    for key, value in trailers:
        if key == "bura-refusal-bin":
            return _from_refusal(refusal_pb2.Refusal.FromString(value))
    # gRPC's own text names addresses inside the cluster.
    if error.code() is grpc.StatusCode.DEADLINE_EXCEEDED:
        return ConnectError(Code.DEADLINE_EXCEEDED, f"The {service_name} did not answer in time.")
    if error.code() is grpc.StatusCode.UNIMPLEMENTED:
        return ConnectError(Code.UNIMPLEMENTED, f"The {service_name} does not offer this call.")
    return ConnectError(Code.UNAVAILABLE, f"The {service_name} cannot be reached. Try again.")


def _from_refusal(refusal: refusal_pb2.Refusal) -> ConnectError:
    details = [refusal, error_details_pb2.ErrorInfo(reason=refusal.reason, domain=ERROR_DOMAIN)]
    if refusal.retry_delay_ms:
        retry = error_details_pb2.RetryInfo()
        retry.retry_delay.FromMilliseconds(refusal.retry_delay_ms)
        details.append(retry)
    code = _CODES.get(refusal.code, Code.UNKNOWN)
    return ConnectError(code, refusal.message, map(_ReadableDetail, details))
