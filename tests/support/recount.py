"""A tournament's standings, worked out again from its matches by docs/playing/tournaments.md."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from bura.v1 import game_pb2, table_pb2
from bura.v1 import tournament_pb2 as api
from bura_rules.replay import replay

Side = frozenset[str]
"""The accounts of an entry."""
_UNKNOWN_RATING = 1500
"""What a seat taken while the players service was away counts as."""


class Played(NamedTuple):
    table: table_pb2.Table
    result: game_pb2.MatchResult
    """Only for who did not come, which a record does not say."""
    record: dict[str, Any]


class Tally(NamedTuple):
    score: int = 0
    performance: int = 0
    wins: int = 0
    losses: int = 0


def recount(matches: Iterable[Played]) -> dict[Side, Tally]:
    results: dict[Side, list[tuple[bool, int]]] = defaultdict(list)
    for match in sorted(matches, key=lambda each: each.record["opened"]):
        losers = _losing_sides(match)
        for side in (0, 1) if losers else ():
            accounts = frozenset(each["account_id"] for each in match.record["players"][side::2])
            ratings = [
                each.rating or _UNKNOWN_RATING for each in match.table.players[1 - side :: 2]
            ]
            results[accounts].append((side not in losers, sum(ratings) // len(ratings)))
    return {side: _tally(each) for side, each in results.items()}


def differences(standings: Sequence[api.TournamentEntry], matches: Iterable[Played]) -> list[str]:
    """Empty if the standings are what the matches give, and in their order."""
    expected, found = recount(matches), []
    for entry in standings:
        shown = Tally(entry.score, entry.performance, entry.wins, entry.losses)
        right = expected.pop(frozenset(each.account_id for each in entry.players), Tally())
        if shown != right:
            found.append(f"place {entry.place} has {shown}, and its records give {right}")
    found += [f"{sorted(side)} played, and has no place" for side in expected]
    keys = [(-each.score, -each.performance) for each in standings]
    if keys != sorted(keys) or [each.place for each in standings] != [*range(1, len(keys) + 1)]:
        found.append("the places are out of order")
    return found


def _losing_sides(match: Played) -> set[int]:
    result = match.result
    if result.end == game_pb2.MATCH_END_ABORTED:
        seats = [result.aborted_by] if result.HasField("aborted_by") else result.absent_seats
        return {seat % 2 for seat in seats}
    winner = replay(match.record).match.winner
    return set() if winner is None else {1 - winner}


def _tally(results: list[tuple[bool, int]]) -> Tally:
    won = [has_won for has_won, _ in results]
    in_streak = sum(all(won[index - 2 : index + 1]) for index in range(2, len(won)))
    total = sum(rating + (500 if has_won else -500) for has_won, rating in results)
    wins = sum(won)
    return Tally(2 * (wins + in_streak), max(0, total // len(won)), wins, len(won) - wins)
