"""A tournament's matches: seating two entries, and what the result gives them. Pure."""

from bura.v1 import game_pb2 as game
from bura.v1 import tournament_pb2 as api
from bura.v1.standings_pb2 import FinishedMatch
from bura_matchmaker.bookings.booking import Booking
from bura_matchmaker.tournaments.draft import Draft
from bura_matchmaker.tournaments.entry import Entry

_WIN, _WIN_IN_A_STREAK, _STREAK = 2, 4, 2
_PERFORMANCE_STEP = 500
_MATCHES_SHOWN = 20
_STARTING_RATING = 1500
"""It stands in for that of one who entered while the players service was away."""


def seat(draft: Draft, booking: Booking) -> None:
    """The draft has two entries, in the order of their sides."""
    draft.booking = booking
    for side, entry in enumerate(draft.entries):
        entry.table_id, entry.opponent = booking.table_id, draft.entries[1 - side].number
        for member, seated in zip(entry.players, booking.players[side::2], strict=True):
            member.rating, member.kind = seated.rating, seated.kind


def count(draft: Draft, match: FinishedMatch) -> None:
    """Only an entry that is still at that table takes the result, so it counts once. One that
    nobody lost, or that came too late, only frees the entries."""
    draft.ended_table_id, players = match.table.id, match.table.players
    losers, pauses = _losers_and_pauses(match.result)
    counts = bool(losers) and match.finished_at.ToMilliseconds() <= draft.plan.finish_by
    for side in (0, 1):
        entry = draft.entry_of(players[side].account_id)
        if not entry or entry.table_id != match.table.id:
            continue
        entry.table_id = ""
        if counts:
            _score(entry, match, side, has_won=side not in losers)
            draft.matches_counted = 1
        for seat_number in (each for each in pauses if each % 2 == side):
            member = entry.member(players[seat_number].account_id)
            member.pause = member.pause or pauses[seat_number]


def _losers_and_pauses(result: game.MatchResult) -> tuple[set[int], dict[int, int]]:
    """The sides that lost, and by seat, why a player is paused."""
    if result.end == game.MATCH_END_ABORTED:
        missing = [result.aborted_by] if result.HasField("aborted_by") else result.absent_seats
        return {each % 2 for each in missing}, dict.fromkeys(missing, api.PAUSE_CAUSE_NO_SHOW)
    losers = {1 - result.winning_side} if result.HasField("winning_side") else set()
    has_left = result.end in (game.MATCH_END_FORFEITED, game.MATCH_END_ABANDONED)
    return losers, {result.stopped_by: api.PAUSE_CAUSE_FORFEIT} if has_left else {}


def _score(entry: Entry, match: FinishedMatch, side: int, has_won: bool) -> None:
    points = (_WIN_IN_A_STREAK if entry.streak >= _STREAK else _WIN) * has_won
    ratings = [each.rating or _STARTING_RATING for each in match.table.players[1 - side :: 2]]
    entry.score += points
    entry.wins += has_won
    entry.losses += not has_won
    entry.streak = entry.streak + 1 if has_won else 0
    entry.performance_sum += sum(ratings) // len(ratings)
    entry.performance_sum += _PERFORMANCE_STEP if has_won else -_PERFORMANCE_STEP
    is_walkover = match.result.end == game.MATCH_END_ABORTED
    entry.matches = [*entry.matches, (match.table.id, points, is_walkover)][-_MATCHES_SHOWN:]
