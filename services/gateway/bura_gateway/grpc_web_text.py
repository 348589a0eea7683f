"""gRPC-Web in base64, the only form in which Google's browser client can read a stream."""

import binascii
from base64 import b64decode, b64encode

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bura_gateway.errors import from_refused
from bura_serving.refusals import Reason, Refused

_BINARY = "application/grpc-web+proto"
_TEXT = "application/grpc-web-text+proto"
TEXT_TYPES = {"application/grpc-web-text": _BINARY, _TEXT: _BINARY}
"""With the binary type that each stands for."""

_MOST_PADDING = 64


async def serve_as_binary(app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
    undecoded, padding = b"", 0

    async def receive_decoded() -> Message:
        nonlocal undecoded, padding
        message = await receive()
        if message["type"] == "http.request":
            text = undecoded + message["body"]
            end = len(text) - len(text) % 4 if message["more_body"] else len(text)
            if (padding := padding + message["body"].count(b"=")) > _MOST_PADDING:
                raise _malformed(f"A base64 body has at most {_MOST_PADDING} padding characters.")
            message["body"], undecoded = _decoded(text[:end]), text[end:]
        return message

    async def send_encoded(message: Message) -> None:
        if message["type"] == "http.response.start":
            MutableHeaders(scope=message)["content-type"] = _TEXT
        else:
            message["body"] = b64encode(message["body"])
        await send(message)

    await app(scope, receive_decoded, send_encoded)


def _decoded(text: bytes) -> bytes:
    """The protocol lets a sender pad each piece that it flushes."""
    try:
        pieces = [piece + b"=" * (-len(piece) % 4) for piece in text.split(b"=")]
        return b"".join([b64decode(piece, validate=True) for piece in pieces])
    except binascii.Error:
        raise _malformed("The body of a grpc-web-text call is base64.") from None


def _malformed(sentence: str) -> Exception:
    return from_refused(Refused(Reason.MALFORMED_REQUEST, sentence))
