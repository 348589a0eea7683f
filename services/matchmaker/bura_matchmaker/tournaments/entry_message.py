"""An entry, from what the scripts return. Its players have no names yet."""

import json
from typing import Any

from bura.v1 import table_pb2
from bura.v1 import tournament_pb2 as api


def entry_message(text: bytes, is_over: bool = False) -> api.TournamentEntry:
    stored = json.loads(text)
    return api.TournamentEntry(
        place=stored["place"],
        players=[
            table_pb2.Player(account_id=each["id"], kind=each["kind"], rating=each["rating"])
            for each in stored["players"]
        ],
        score=stored["score"],
        performance=stored["performance"],
        wins=stored["wins"],
        losses=stored["losses"],
        streak=stored["streak"],
        state=api.ENTRY_STATE_UNSPECIFIED if is_over else _state_of(stored),
        pauses=[each["pause"] for each in stored["players"]],
        table_id="" if is_over else stored.get("table_id"),
        matches=[
            api.ScoredMatch(table_id=table_id, points=points, walkover=is_walkover)
            for table_id, points, is_walkover in stored["matches"]
        ],
    )


def _state_of(stored: dict[str, Any]) -> api.EntryState.ValueType:
    if "rank" not in stored:
        return api.ENTRY_STATE_AWAITING_PARTNER
    if "table_id" in stored:
        return api.ENTRY_STATE_PLAYING
    if any(each["pause"] for each in stored["players"]):
        return api.ENTRY_STATE_PAUSED
    return api.ENTRY_STATE_ABSENT if stored["is_absent"] else api.ENTRY_STATE_WAITING
