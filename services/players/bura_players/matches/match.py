"""A finished match as it is kept: a summary, compressed details, and entries in histories."""

import json
import zlib
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from bura.internal.v1.archiving_pb2 import MatchDetails, StoreMatchRequest
from bura.v1.account_pb2 import ACCOUNT_KIND_LOAD_TEST
from bura.v1.standings_pb2 import FinishedMatch
from bura_players.checks import ACCOUNT_ID, TABLE_ID, malformed
from bura_players.times import milliseconds
from bura_serving.calls.text import ERASED_NAME

ANY_OPPONENT = ""
NO_RECORD = "{}"
"""The record of a match that was migrated with only its summary."""
_MAX_SEATS = 4


class HistoryKey(NamedTuple):
    """Orders an account's matches."""

    finished_ms: int
    id_prefix: int

    @classmethod
    def of(cls, match: FinishedMatch) -> "HistoryKey":
        return cls(match.finished_at.ToMilliseconds(), int(match.table.id[:8], 16))

    @classmethod
    def from_cursor(cls, cursor: bytes) -> "HistoryKey":
        return cls(int.from_bytes(cursor[:6]), int.from_bytes(cursor[6:]))

    @property
    def cursor(self) -> bytes:
        return self.finished_ms.to_bytes(6) + self.id_prefix.to_bytes(4)


class IncomingMatch(NamedTuple):
    """A match that has been checked and compressed, and is ready to store."""

    match: FinishedMatch
    details: bytes
    is_result: bool
    """Whether exports and the stream of results have it. If not, it is kept for only a week."""
    is_news: bool
    """Whether webhooks are sent it."""
    is_to_count: bool
    """Whether standings are yet to count it."""
    keep_until_ms: int = 0
    """Retention spares it until then."""

    @classmethod
    def checked(cls, request: StoreMatchRequest) -> "IncomingMatch":
        match, players = request.match, request.match.table.players
        if not TABLE_ID.fullmatch(match.table.id):
            raise malformed("A table's id is 24 hexadecimal digits.")
        if not 0 < len(players) <= _MAX_SEATS or match.rating_changes:
            raise malformed(f"A match has up to {_MAX_SEATS} seats, and no rating changes yet.")
        if not all(map(ACCOUNT_ID.fullmatch, accounts_in(match))):
            raise malformed("An account's id is up to 64 visible ASCII characters.")
        if not milliseconds(match.finished_at):
            raise malformed("A match needs the time at which it finished.")
        _check_record(request.details.record_json)
        is_load_test = any(player.kind == ACCOUNT_KIND_LOAD_TEST for player in players)
        is_result = not (request.never_started or is_load_test or match.table.HasField("practice"))
        is_to_count = is_result and is_scored(match)
        return cls(match, pack_details(request.details), is_result, is_result, is_to_count)


class StoredMatch(NamedTuple):
    match: FinishedMatch
    details: bytes
    """Compressed, and empty if they were not read."""


def _check_record(record_json: str) -> None:
    """Erasing must be able to reach the names."""
    try:
        players = json.loads(record_json).get("players", [])
        if not all(isinstance(player, dict) for player in players):
            raise ValueError
    except (ValueError, TypeError, AttributeError, RecursionError):
        raise malformed("A match needs its record, as a JSON object.") from None


def pack_details(details: MatchDetails) -> bytes:
    return zlib.compress(details.SerializeToString())


def unpack_details(packed: bytes) -> MatchDetails:
    return MatchDetails.FromString(zlib.decompress(packed))


def accounts_in(match: FinishedMatch) -> set[str]:
    return {player.account_id for player in match.table.players} - {""}


def is_scored(match: FinishedMatch) -> bool:
    return match.result.HasField("winning_side")


def is_contested(match: FinishedMatch) -> bool:
    """Whether a rating or a tournament's place rode on it."""
    return is_scored(match) and (match.table.rated or match.table.HasField("tournament"))


def history_pairs(match: FinishedMatch) -> Iterator[tuple[str, str]]:
    """Each account with ANY_OPPONENT, and with each account on the other side."""
    players = match.table.players
    for account_id, seat in {each.account_id: seat for seat, each in enumerate(players)}.items():
        if account_id:
            opponents = {each.account_id for each in players[1 - seat % 2 :: 2]}
            yield from ((account_id, opponent) for opponent in sorted(opponents | {ANY_OPPONENT}))


def erase_names(match: FinishedMatch, details: bytes, account_ids: Iterable[str]) -> bytes | None:
    return replace_names(match, details, dict.fromkeys(account_ids, ERASED_NAME))


def replace_names(match: FinishedMatch, details: bytes, names: Mapping[str, str]) -> bytes | None:
    """Changes `match` in place. Returns the new details, or None if there was no name to replace.
    The details may be empty."""
    seats = {
        seat: names[player.account_id]
        for seat, player in enumerate(match.table.players)
        if names.get(player.account_id, player.name) != player.name
    }
    if not seats:
        return None
    for seat, name in seats.items():
        match.table.players[seat].name = name
    if not details:
        return details
    unpacked = unpack_details(details)
    record = json.loads(unpacked.record_json)
    for seat, player in enumerate(record.get("players", [])):
        if seat in seats:
            player["name"] = seats[seat]
    unpacked.record_json = json.dumps(record)
    return pack_details(unpacked)
