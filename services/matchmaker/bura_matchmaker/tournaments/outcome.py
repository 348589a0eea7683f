"""What a match means for a tournament, as score.lua takes it. Pure."""

from typing import Any

from bura.v1 import game_pb2 as game
from bura.v1 import tournament_pb2 as api
from bura.v1.standings_pb2 import FinishedMatch

_STARTING_RATING = 1500
"""It stands in for that of one who entered while the players service was away."""


def outcome_of(match: FinishedMatch) -> dict[str, Any]:
    players, result = match.table.players, match.result
    is_walkover = result.end == game.MATCH_END_ABORTED
    pauses = {}
    if is_walkover:
        missing = [result.aborted_by] if result.HasField("aborted_by") else result.absent_seats
        pauses = dict.fromkeys(missing, api.PAUSE_CAUSE_NO_SHOW)
        losers = {seat % 2 for seat in missing}
    else:
        losers = {1 - result.winning_side} if result.HasField("winning_side") else set()
        if result.end in (game.MATCH_END_FORFEITED, game.MATCH_END_ABANDONED):
            pauses = {result.stopped_by: api.PAUSE_CAUSE_FORFEIT}
    opposition = [
        [each.rating or _STARTING_RATING for each in players[1 - side :: 2]] for side in (0, 1)
    ]
    return {
        "table_id": match.table.id,
        "is_scored": bool(losers),
        "is_walkover": is_walkover,
        "finished_ms": match.finished_at.ToMilliseconds(),
        "pauses": {players[seat].account_id: cause for seat, cause in pauses.items()},
        "sides": [
            {
                "account": players[side].account_id,
                "won": side not in losers,
                "opposition": sum(ratings) // len(ratings),
            }
            for side, ratings in enumerate(opposition)
        ],
    }
