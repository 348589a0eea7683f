"""A table's state, as a pure fold of its log.

The log is a hash chain. An entry is an 8-byte hash of the log so far, an 8-byte digest of the
request id that caused it (its idempotency key, or zeros), and the event. The last hash is the head.
"""

import struct
from collections.abc import Iterable, Iterator
from hashlib import blake2b
from typing import NamedTuple

from bura_rules.errors import RulesError
from bura_rules.fair_deal import Seeds
from bura_rules.match import Match
from bura_rules.record import Origin
from bura_table.domain import events
from bura_table.domain.events import Dealt, Event, Moved, Opened, Returned, SeatTaken, Stopped
from bura_table.domain.log_index import LogIndex, packed_mark
from bura_table.domain.setup import Setup, UnknownFormat, check_format

HASH_BYTES = 8
BODY_START = 2 * HASH_BYTES
NO_REQUEST = bytes(HASH_BYTES)
MISSES_ALLOWED = 2
"""Turns in a row that a player may run out of time. The next costs them the seat."""

_DETAILS_START = BODY_START + events.DETAILS_START
_UNDECODABLE = (ValueError, LookupError, TypeError, struct.error)


class BrokenLog(Exception):
    """An entry does not follow from those before it."""


class LogPosition(NamedTuple):
    """A point in a table's history: the version that a move expects, and a stream's cursor."""

    version: int
    """The number of game events so far."""
    tag: str
    """A keyed hash chain over them, which tells apart histories that diverged in a failover."""


def request_digest(seat: int, request_id: str) -> bytes:
    return blake2b(f"{seat}:{request_id}".encode(), digest_size=HASH_BYTES).digest()


class SeatState(NamedTuple):
    client_seed: bytes | None
    """None until its owner takes it."""
    reserve_ms: int
    misses: int = 0

    @property
    def has_stand_in(self) -> bool:
        return self.misses > MISSES_ALLOWED


class TableState(NamedTuple):
    setup: Setup
    match: Match
    seats: tuple[SeatState, ...]
    position: LogPosition
    at: int
    """When the last entry was made, on the shard's clock."""
    turn_began_at: int
    event: Event
    entry: bytes
    log_index: LogIndex

    @classmethod
    def opened(cls, setup: Setup, stored_body: bytes = b"") -> "TableState":
        """A stored body is kept as it is: encoding its setup again might change the hashes."""
        reserve_ms = setup.clock.reserve_ms if setup.clock else 0
        seats = tuple(SeatState(None if p.account_id else b"", reserve_ms) for p in setup.players)
        at, event = setup.opened_at, Opened(setup)
        body = stored_body or events.encode(event, 0)
        entry = _chained(b"", NO_REQUEST + body)
        position = LogPosition(0, next_tag(setup, "", body))
        log_index = LogIndex(tail=mark_of(entry, *position))
        return cls(setup, Match(setup.rules), seats, position, at, at, event, entry, log_index)

    @property
    def head(self) -> bytes:
        return self.entry[:HASH_BYTES]

    @property
    def length(self) -> int:
        return self.log_index.length

    @property
    def seeds(self) -> Seeds:
        return Seeds(self.setup.secret, tuple(seat.client_seed or b"" for seat in self.seats))

    @property
    def people_to_act(self) -> list[int]:
        """Those whose clocks run. A computer acts only when there are none."""
        return [seat for seat in self.match.to_act if self.is_played_by_person(seat)]

    @property
    def untaken_seats(self) -> list[int]:
        return [number for number, seat in enumerate(self.seats) if seat.client_seed is None]

    @property
    def aborted_by(self) -> int | None:
        """See `Returned`, which alone gives a seat misses before the first deal."""
        missed = (number for number, seat in enumerate(self.seats) if seat.misses)
        return None if self.match.hand else next(missed, None)

    @property
    def is_computer_turn(self) -> bool:
        return bool(self.match.to_act) and not self.people_to_act

    def is_played_by_person(self, seat: int) -> bool:
        return self.setup.is_person(seat) and not self.seats[seat].has_stand_in

    def awaits_owner(self, seat: int) -> bool:
        """Whether they have yet to take it, or to take it back from a stand-in."""
        is_away = self.seats[seat].client_seed is None or self.seats[seat].has_stand_in
        return is_away and not self.match.is_over

    def index_of_request(self, digest: bytes) -> int | None:
        return self.log_index.index_of_request(digest)

    def then(self, event: Event, now: int, request: bytes = NO_REQUEST) -> "TableState":
        """The state after a new event. Raises `IllegalMove` if the rules forbid it."""
        elapsed_ms = max(0, now - self.at)
        entry = _chained(self.head, request + events.encode(event, elapsed_ms))
        return self._after(event, self.at + elapsed_ms, entry)

    def after_entry(self, entry: bytes) -> "TableState":
        check_follows(self.entry, entry, self.length)
        event, elapsed_ms = event_in(entry)
        try:
            return self._after(event, self.at + elapsed_ms, entry)
        except (RulesError, IndexError):  # Its text could name hidden cards, so it is dropped.
            raise BrokenLog(f"entry {self.length} breaks the rules") from None

    def _after(self, event: Event, at: int, entry: bytes) -> "TableState":
        setup, match, seats = self.setup, self.match, self.seats
        match event:
            case Moved(move):
                match, seats = match.play(move), self._seats_after(event, at)
            case Dealt() if setup.start and not match.hand_number:
                match = setup.start.match
            case Dealt(leader=leader):
                number = match.hand_number + 1
                match = match.deal(self.seeds.deal(setup.rules.amended_variant, number, leader))
            case SeatTaken(seat, client_seed):
                seats = _with(seats, seat, seats[seat]._replace(client_seed=client_seed))
            case Stopped(stop):
                match = match.stopped(stop)
            case Returned(seat):
                return self._replace(
                    seats=_with(seats, seat, seats[seat]._replace(misses=MISSES_ALLOWED)),
                    turn_began_at=at if seat in match.to_act else self.turn_began_at,
                    at=at,
                    event=event,
                    entry=entry,
                    log_index=self.log_index.plus(mark_of(entry, *self.position)),
                )
        version, tag = self.position
        position = LogPosition(version + 1, next_tag(setup, tag, entry[BODY_START:]))
        log_index = self.log_index.plus(mark_of(entry, *position))
        return TableState(setup, match, seats, position, at, at, event, entry, log_index)

    def _seats_after(self, moved: Moved, at: int) -> tuple[SeatState, ...]:
        seats, mover = self.seats, moved.move.seat
        overtime = at - self.turn_began_at - self.setup.clock.turn_ms if self.setup.clock else 0
        missed = moved.origin is Origin.TIMEOUT
        if overtime > 0 or missed:
            for seat in self.people_to_act:
                seed, reserve_ms, misses = seats[seat]
                seats = _with(
                    seats, seat, SeatState(seed, max(0, reserve_ms - overtime), misses + missed)
                )
        if moved.origin is Origin.PLAYER and seats[mover].misses:
            seats = _with(seats, mover, seats[mover]._replace(misses=0))
        return seats


def fold(entries: Iterable[bytes], state: TableState | None = None) -> Iterator[TableState]:
    """The state after each entry, from the start of the log or from `state`."""
    for entry in entries:
        state = state.after_entry(entry) if state else first_state(entry)
        yield state


def rechained(bodies: Iterable[bytes]) -> Iterator[bytes]:
    """A log with these events and no request digests. Its positions are those of the original."""
    entry = b""
    for body in bodies:
        entry = _chained(entry[:HASH_BYTES], NO_REQUEST + body)
        yield entry


def first_state(entry: bytes) -> TableState:
    check_format(entry[_DETAILS_START:])  # First, since a later format may hash differently.
    check_follows(b"", entry, 0)
    event, _ = event_in(entry)
    if not isinstance(event, Opened):
        raise BrokenLog("the log does not start with the table's opening")
    return TableState.opened(event.setup, entry[BODY_START:])


def check_follows(before: bytes, entry: bytes, index: int) -> None:
    is_whole = len(entry) >= _DETAILS_START
    if not is_whole or entry != _chained(before[:HASH_BYTES], entry[HASH_BYTES:]):
        raise BrokenLog(f"entry {index} does not continue the log")


def event_in(entry: bytes) -> tuple[Event, int]:
    """For an entry whose hash holds: it is as a release wrote it, even if this cannot read it."""
    try:
        return events.decode(entry[BODY_START:])
    except _UNDECODABLE:
        raise UnknownFormat("an event with new details") from None


def mark_of(entry: bytes, version: int, tag: str) -> bytes:
    return packed_mark(entry[HASH_BYTES:BODY_START], version, tag, entry[_DETAILS_START:])


def _chained(head: bytes, rest: bytes) -> bytes:
    return blake2b(head + rest, digest_size=HASH_BYTES).digest() + rest


def next_tag(setup: Setup, previous: str, body: bytes) -> str:
    # Keyed, or a client could try each face-down card against it.
    return blake2b(previous.encode() + body, digest_size=HASH_BYTES, key=setup.secret).hexdigest()


def _with(seats: tuple[SeatState, ...], number: int, seat: SeatState) -> tuple[SeatState, ...]:
    return (*seats[:number], seat, *seats[number + 1 :])
