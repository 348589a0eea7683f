"""Of a tournament that is over: which lists it belongs to and where, and who has won it."""

from collections.abc import Iterable

from bura.v1 import tournament_pb2 as api

PUBLIC, ALL = "public", "all"


def cursor_of(tournament: api.Tournament) -> str:
    """Its place in any list."""
    return f"{tournament.options.starts_at.ToMilliseconds():015d}|{tournament.id}"


def lists_of(
    tournament: api.Tournament, standings: Iterable[api.TournamentEntry]
) -> dict[str, int]:
    """By each list's name: for an account's list its place, and otherwise 0."""
    names = [tournament.maker.account_id] if tournament.HasField("maker") else []
    if tournament.state == api.TOURNAMENT_STATE_FINISHED:
        names += [ALL, PUBLIC] if tournament.options.public else [ALL]
    places = {player.account_id: entry.place for entry in standings for player in entry.players}
    return dict.fromkeys(names, 0) | places


def name_winners(tournament: api.Tournament, first: api.TournamentEntry) -> None:
    """Given the entry in first place."""
    tournament.ClearField("winners")
    if tournament.state == api.TOURNAMENT_STATE_FINISHED and first.score and not first.disqualified:
        tournament.winners.extend(first.players)
