"""Reading a stored log without replaying all of it: earlier hands are hashed, and not played.

Each function is lazy, so that its caller can spread a long log over turns of the event loop.
"""

from collections.abc import Iterator
from itertools import islice

from bura_rules.match import Match
from bura_table.domain import events
from bura_table.domain.events import Dealt, Returned
from bura_table.domain.log_index import LogIndex
from bura_table.domain.state import (
    BODY_START,
    LogPosition,
    SeatState,
    TableState,
    check_follows,
    event_in,
    first_state,
    fold,
    mark_of,
    next_tag,
)


def marks_of(entries: list[bytes]) -> Iterator[bytes]:
    """Each entry's mark, for `LogIndex.of`. Raises `BrokenLog` if the hash chain does not hold."""
    opened = first_state(entries[0] if entries else b"")
    (version, tag), before = opened.position, entries[0]
    yield mark_of(before, version, tag)
    for index, entry in enumerate(islice(entries, 1, None), 1):
        check_follows(before, entry, index)
        if events.peek(body := entry[BODY_START:])[0] is not Returned:
            version, tag = version + 1, next_tag(opened.setup, tag, body)
        yield mark_of(before := entry, version, tag)


def states_from(entries: list[bytes], log_index: LogIndex, index: int) -> Iterator[TableState]:
    """The states that `fold` gives from entry `index` on. It starts at the deal before that."""
    kinds, elapsed = events.peek_all(entries[: index + 1], BODY_START)
    deals = [number for number, kind in enumerate(kinds) if kind is Dealt]
    if len(deals) < 2:
        yield from islice(fold(entries), index, None)
        return
    last = deals[-1]
    *_, seated = fold(entries[: deals[0]])
    dealt, _ = event_in(entries[last])
    assert isinstance(dealt, Dealt)
    seats, mark = zip(seated.seats, dealt.clocks, strict=True), log_index.mark(last - 1)
    between_hands = seated._replace(
        match=Match(
            seated.setup.rules,
            dealt.score,
            hand_number=seated.setup.hands_before + len(deals) - 1,
            crawford_played=dealt.crawford_played,
        ),
        seats=tuple([SeatState(seat.client_seed, *clock) for seat, clock in seats]),
        position=LogPosition(mark.version, mark.tag),
        at=seated.setup.opened_at + sum(elapsed[:last]),
        entry=entries[last - 1],
        log_index=log_index.first(last),
    )
    yield from islice(fold(entries[last:], between_hands), index - last, None)
