"""Chooses who plays whom, among a tournament's waiting entries. Pure."""

from collections.abc import Sequence
from typing import NamedTuple

_NEAR_PLACES, _NEAR_SHARE = 3, 0.1
_PATIENCE_MS = 2000
"""The reach in places starts at a share of the field, and by this wait has grown to all of it."""


class Candidate(NamedTuple):
    number: str
    place: int
    last_opponent: str
    waited_ms: int


Pair = tuple[Candidate, Candidate]


def choose_pairs(waiting: Sequence[Candidate], field_size: int, tables_in_play: int) -> list[Pair]:
    """Whoever has waited longest takes the nearest place within reach, but not the last opponent.

    Two meet twice running only if nobody else is playing or waiting.
    """
    if len(waiting) == 2 and not tables_in_play:
        return [(waiting[0], waiting[1])]
    free = sorted(waiting, key=lambda each: (-each.waited_ms, each.place))
    pairs: list[Pair] = []
    left_over = []
    while free:
        own = free.pop(0)
        reach = _NEAR_PLACES + field_size * (_NEAR_SHARE + own.waited_ms / _PATIENCE_MS)
        near = [each for each in free if _gap(own, each) <= reach and _may_meet(own, each)]
        if other := min(near, key=lambda each: _gap(own, each), default=None):
            free.remove(other)
            pairs.append((own, other))
        else:
            left_over.append(own)
    if len(left_over) == 2 and not _may_meet(*left_over):
        return _with_one_pair_split(pairs, *left_over)
    return pairs


def _with_one_pair_split(pairs: list[Pair], first: Candidate, second: Candidate) -> list[Pair]:
    """Two who have just met would otherwise wait for a whole match."""
    splits = [
        (_gap(first, one) + _gap(second, other), index, one, other)
        for index, pair in enumerate(pairs)
        for one, other in (pair, pair[::-1])
        if _may_meet(first, one) and _may_meet(second, other)
    ]
    if not splits:
        return pairs
    _, index, one, other = min(splits)
    return [*pairs[:index], (first, one), (second, other), *pairs[index + 1 :]]


def _gap(one: Candidate, other: Candidate) -> int:
    return abs(one.place - other.place)


def _may_meet(one: Candidate, other: Candidate) -> bool:
    return one.last_opponent != other.number and other.last_opponent != one.number
