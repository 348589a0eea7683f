"""Printing an API message, as JSON or in words."""

import json

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message

from bura_terminal.drawing import plain


def print_message(message: Message, as_json: bool = True, words: str = "") -> None:
    """The JSON has the proto's own field names, and includes default values."""
    if as_json:
        print(
            json.dumps(
                MessageToDict(
                    message,
                    always_print_fields_with_no_presence=True,
                    preserving_proto_field_name=True,
                )
            )
        )
    else:
        print("\n".join(map(plain, words.split("\n"))))
