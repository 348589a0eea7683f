"""A match far longer than people play, since its four players draw every hand on purpose."""

import json
import random
from functools import cache
from typing import Any

from bura_rules.levels import Level
from bura_rules.match import Match
from bura_rules.moves import Move, Verb
from bura_rules.variants import VARIANTS, Rules
from bura_serving.calls.limits import MAX_MESSAGE_BYTES
from bura_table.domain import decisions
from bura_table.domain.records import record_of
from bura_table.domain.setup import Participant, Setup
from bura_table.domain.state import TableState, request_digest

EVENTS = 6700

_RULES = Rules(VARIANTS["two-vs-two"], raises=False)
_MOST_TRIES = 300


def long_log(
    table_id: str, account_ids: list[str], is_over: bool, events: int = EVENTS
) -> list[TableState]:
    """The request id of each move is its number."""
    states = _seated(table_id, account_ids)
    for number, move in enumerate(_moves(events)):
        state, digest = states[-1], request_digest(move.seat, str(number))
        states += decisions.make_move(state, 0, move, state.position, digest)
    return states + (decisions.resign(states[-1], 0, 0) if is_over else [])


def record(events: int) -> dict[str, Any]:
    """Of whole hands, with that many events or a few more."""
    return record_of(long_log("0" * 24, list("abcd"), True, events))


def longest_record() -> dict[str, Any]:
    """As much of the match as a request can carry."""
    cut = record(EVENTS)
    while len(json.dumps(cut)) > MAX_MESSAGE_BYTES - 100:
        cut["hands"].pop()
    return cut


def _seated(table_id: str, account_ids: list[str]) -> list[TableState]:
    players = tuple(Participant(each, "Guest") for each in account_ids)
    terms: Any = (None, 0, Level.EASY, bytes(32), 0, "2026-01-01T00:00:00+00:00")
    states = [TableState.opened(Setup(table_id, _RULES, players, *terms))]
    for seat in range(len(players)):
        states += decisions.take_seat(states[-1], 0, seat, b"")
    return states


@cache
def _moves(events: int) -> list[Move]:
    rng, state = random.Random(1), _seated("0" * 24, list("abcd"))[-1]
    moves: list[Move] = []
    while state.length < events:
        for move in _drawn_hand(state.match, rng):
            moves.append(move)
            state = decisions.make_move(state, 0, move, state.position, rng.randbytes(8))[-1]
    return moves


def _drawn_hand(dealt: Match, rng: random.Random) -> list[Move]:
    """Or, where no draw turns up, one that leaves the scores level."""
    for tries in range(10 * _MOST_TRIES):
        match, moves = dealt, []
        while legal := match.legal_moves():
            plain = [m for m in legal if len(m.cards) == 1 and m.verb is not Verb.BURA]
            moves.append(rng.choice(plain or legal))
            match = match.play(moves[-1])
        if match.score == dealt.score or (tries > _MOST_TRIES and not match.is_over):
            break
    return moves
