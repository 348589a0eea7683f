"""A table's one chat channel, and who does not hear whom."""

import json
from typing import NamedTuple

from bura_serving.refusals import Reason, Refused

MAX_TEXT_LENGTH = 300
MAX_SEATS = 4


class ChatMessage(NamedTuple):
    number: int
    seat: int
    text: str


class Chat(NamedTuple):
    version: bytes = b""
    """Changes with each message."""
    messages: tuple[ChatMessage, ...] = ()
    mutes: int = 0
    """A mask of `mute_bit`s: those that players set by hand."""
    blocks: int = 0
    """The same, for the blocks that stand."""

    @classmethod
    def decode(cls, version: bytes | None, messages: bytes | None) -> "Chat":
        """A damaged chat reads as empty, so that the match goes on."""
        try:
            decoded = tuple(
                ChatMessage(number=each["number"], seat=each["seat"], text=each["text"])
                for each in json.loads(messages or b"[]")
            )
            return cls(version or b"", decoded)
        except (ValueError, LookupError, TypeError):
            return cls(version or b"")

    def has_muted(self, listener: int | None, speaker: int) -> bool:
        """By hand, or by a block."""
        unheard = self.mutes | self.blocks
        return listener is not None and bool(unheard & mute_bit(listener, speaker))

    def has_blocked(self, listener: int | None, speaker: int) -> bool:
        return listener is not None and bool(self.blocks & mute_bit(listener, speaker))


def mute_bit(listener: int, speaker: int) -> int:
    return 1 << (MAX_SEATS * listener + speaker)


def chat_closed() -> Refused:
    return Refused(Reason.CHAT_CLOSED, "The match is over, and its chat has closed.")
