"""The events of a table's log, and their binary encoding."""

import struct
from enum import IntEnum
from typing import NamedTuple

from bura_rules.cards import ALL_CARDS
from bura_rules.match import Stop, StopReason
from bura_rules.moves import Move, Verb
from bura_rules.record import Origin
from bura_table.domain.setup import Setup, UnknownFormat


class Opened(NamedTuple):
    setup: Setup


class SeatTaken(NamedTuple):
    seat: int
    client_seed: bytes


class Dealt(NamedTuple):
    """The cards follow from the seeds. The fields are a checkpoint, where a replay can start."""

    score: tuple[int, int]
    leader: int | None
    """None in the first hand, whose leader also follows from the seeds."""
    clocks: tuple[tuple[int, int], ...]
    """By seat: the reserve that is left, and the turns missed in a row."""
    crawford_played: bool = False
    """Whether the Crawford hand came before this one."""


class Moved(NamedTuple):
    move: Move
    origin: Origin


class Removal(IntEnum):
    """Why the server resigned for a player. The numbers are stored, and are the API's."""

    DELETED = 1
    BANNED = 2


class Claim(IntEnum):
    """On what ground an opponent claimed the match. The numbers are stored, and are the API's."""

    GONE = 1
    SILENT = 2


class Stopped(NamedTuple):
    stop: Stop
    cause: Removal | Claim | None = None
    """Stored after the seat, if there is one."""


class Returned(NamedTuple):
    """A player took their seat back from a stand-in. Not a game event: no move goes stale by it.

    Before the first deal it names who aborts the match in the next event, which is stored with no
    seat: a seat there is the loser's.
    """

    seat: int


Event = Opened | SeatTaken | Dealt | Moved | Stopped | Returned

# Each is stored as its index in its tuple, so only ever append to these.
_KINDS: tuple[type[Event], ...] = (Opened, SeatTaken, Dealt, Moved, Stopped, Returned)
_VERBS = tuple(map(Verb, "lead beat throw bura malyutka declare raise accept fold".split()))  # noqa: SIM905
_ORIGINS = tuple(map(Origin, ["player", "computer", "fallback", "timeout", "stand-in"]))
_REASONS = tuple(map(StopReason, ["resigned", "forfeited", "abandoned", "aborted", "cancelled"]))

_KIND_AND_ELAPSED = struct.Struct(">BI")
DETAILS_START = _KIND_AND_ELAPSED.size
_CLOCK = struct.Struct(">IB")
_NOBODY = 255
_CRAWFORD_PLAYED = b"\x01"
"""Follows a deal's clocks, and only if it is so."""


def encode(event: Event, elapsed_ms: int) -> bytes:
    match event:
        case Moved(move, origin):
            numbers = [move.seat, _VERBS.index(move.verb), _ORIGINS.index(origin)]
            details = bytes(numbers + sorted(move.cards))
        case Opened(setup):
            details = setup.encode()
        case SeatTaken(seat, client_seed):
            details = bytes([seat]) + client_seed
        case Dealt(score, leader, clocks, crawford_played):
            details = bytes([*score, _NOBODY if leader is None else leader])
            details += b"".join([_CLOCK.pack(*clock) for clock in clocks])
            details += _CRAWFORD_PLAYED if crawford_played else b""
        case Stopped(Stop(reason, seat), cause):
            numbers = [each for each in (seat, cause) if each is not None]
            details = bytes([_REASONS.index(reason), *numbers])
        case Returned(seat):
            details = bytes([seat])
    return _KIND_AND_ELAPSED.pack(_KINDS.index(type(event)), elapsed_ms) + details


def peek(body: bytes) -> tuple[type[Event], int]:
    """The event's kind, and the milliseconds since the one before."""
    number, elapsed_ms = _KIND_AND_ELAPSED.unpack_from(body)
    if number >= len(_KINDS):
        raise UnknownFormat(f"an event of kind {number}")
    return _KINDS[number], elapsed_ms


def peek_all(entries: list[bytes], body_start: int) -> tuple[list[type[Event]], list[int]]:
    """`peek` at each of a log's entries, once they have been checked."""
    peeked = [_KIND_AND_ELAPSED.unpack_from(entry, body_start) for entry in entries]
    return [_KINDS[number] for number, _ in peeked], [elapsed_ms for _, elapsed_ms in peeked]


def decode(body: bytes) -> tuple[Event, int]:
    (kind, elapsed_ms), details = peek(body), body[DETAILS_START:]
    event: Event
    if kind is Moved:
        cards = frozenset([ALL_CARDS[index] for index in details[3:]])
        event = Moved(Move(details[0], _VERBS[details[1]], cards), _ORIGINS[details[2]])
    elif kind is Opened:
        event = Opened(Setup.decode(details))
    elif kind is SeatTaken:
        event = SeatTaken(details[0], details[1:])
    elif kind is Stopped:
        stop = Stop(_REASONS[details[0]], details[1] if details[1:] else None)
        causes = Claim if stop.reason is StopReason.ABANDONED else Removal
        event = Stopped(stop, causes(details[2]) if details[2:] else None)
    elif kind is Dealt:
        leader = None if details[2] == _NOBODY else details[2]
        clocks_end = len(details) - len(details[3:]) % _CLOCK.size
        clocks = tuple(_CLOCK.iter_unpack(details[3:clocks_end]))
        event = Dealt(
            (details[0], details[1]), leader, clocks, details[clocks_end:] == _CRAWFORD_PLAYED
        )
    else:
        event = Returned(details[0])
    return event, elapsed_ms
