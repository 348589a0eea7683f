"""The public RPCs, from their descriptors, and one request to one of them."""

import pkgutil
from collections.abc import Callable, Sequence
from functools import cached_property
from importlib import import_module
from typing import Any

from google.protobuf.json_format import MessageToJson
from google.protobuf.message_factory import GetMessageClass

import bura.v1

PUBLIC_METHODS: list[Any] = [
    method
    for module in pkgutil.iter_modules(bura.v1.__path__, "bura.v1.")
    if module.name.endswith("_pb2")
    for service in import_module(module.name).DESCRIPTOR.services_by_name.values()
    for method in service.methods
]
_BY_NAME = {method.name: method for method in PUBLIC_METHODS}


class Request:
    """It is encoded once, however often it is sent."""

    def __init__(self, token: str, method: str, /, **fields: Any) -> None:
        self.token = token
        self.method = _BY_NAME[method]
        self.path = f"/{self.method.containing_service.full_name}/{method}"
        self.message: Any = GetMessageClass(self.method.input_type)(**fields)
        self.is_last: Callable[[Any], bool] = lambda answer: False
        self.moves: Sequence[Request] = ()
        """On a stream of requests, those that follow the first."""

    def until(self, is_last: Callable[[Any], bool] = lambda answer: True) -> "Request":
        """For a stream that does not end: it is closed at that answer, by default its first."""
        self.is_last = is_last
        return self

    @cached_property
    def binary(self) -> bytes:
        return bytes(self.message.SerializeToString())

    @cached_property
    def json(self) -> bytes:
        text = MessageToJson(self.message, indent=None, ensure_ascii=False)
        return text.encode()


def by(caller: Any, method: str, /, **fields: Any) -> Request:
    """The caller is a client that has signed in."""
    return Request(caller.credentials.access_token, method, **fields)
