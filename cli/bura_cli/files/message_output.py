"""Printing an API message, as JSON or in words."""

import json
from typing import Any

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message

from bura_terminal.drawing import plain


def dict_of(message: Message) -> dict[str, Any]:
    """With the proto's own field names, and default values."""
    return MessageToDict(
        message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
    )


def print_message(message: Message, as_json: bool = True, words: str = "") -> None:
    print(json.dumps(dict_of(message)) if as_json else "\n".join(map(plain, words.split("\n"))))
