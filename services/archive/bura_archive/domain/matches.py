"""A finished match as it is kept: a summary, compressed details, and entries in histories."""

import json
import re
import zlib
from collections.abc import Container, Iterator
from typing import NamedTuple

from google.protobuf.timestamp_pb2 import Timestamp

from bura.internal.v1.archiving_pb2 import MatchDetails, StoreMatchRequest
from bura.v1.account_pb2 import ACCOUNT_KIND_LOAD_TEST
from bura.v1.standings_pb2 import FinishedMatch
from bura_serving.calls.text import ERASED_NAME
from bura_serving.refusals import Reason, Refused

TABLE_ID = re.compile("[0-9a-f]{24}")
ACCOUNT_ID = re.compile("[!-~]{1,64}")
ANY_OPPONENT = ""
_MAX_SEATS = 4
_RATING_WAIT_MS = 3000
_LAST_SECOND = 253_402_300_799  # Of the year 9999, where a Timestamp ends.


class HistoryKey(NamedTuple):
    """Orders an account's matches, as the history in Redis does."""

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
    keep_until_ms: int

    @classmethod
    def checked(cls, request: StoreMatchRequest) -> "IncomingMatch":
        match, players = request.match, request.match.table.players
        if not TABLE_ID.fullmatch(match.table.id):
            raise malformed("A table's id is 24 hexadecimal digits.")
        if not 0 < len(players) <= _MAX_SEATS or len(match.rating_changes) not in (0, len(players)):
            raise malformed(f"A match has up to {_MAX_SEATS} seats, and a rating change for each.")
        if not all(map(ACCOUNT_ID.fullmatch, accounts_in(match))):
            raise malformed("An account's id is up to 64 visible ASCII characters.")
        if not milliseconds(match.finished_at):
            raise malformed("A match needs the time at which it finished.")
        _check_record(request.details.record_json)
        is_load_test = any(player.kind == ACCOUNT_KIND_LOAD_TEST for player in players)
        is_result = not (request.never_started or is_load_test or match.table.HasField("practice"))
        is_news = is_result and not request.moved_over
        keep_until_ms = milliseconds(request.keep_until)
        return cls(match, pack_details(request.details), is_result, is_news, keep_until_ms)


def _check_record(record_json: str) -> None:
    """Erasing must be able to reach the names."""
    try:
        players = json.loads(record_json).get("players", [])
        if not all(isinstance(player, dict) for player in players):
            raise ValueError
    except (ValueError, TypeError, AttributeError, RecursionError):
        raise malformed("A match needs its record, as a JSON object.") from None


def malformed(sentence: str) -> Refused:
    return Refused(Reason.MALFORMED_REQUEST, sentence)


def checked_account_id(given: str) -> str:
    if not ACCOUNT_ID.fullmatch(given):
        raise malformed("That is not an account's id.")
    return given


def milliseconds(time: Timestamp) -> int:
    """0 if it is unset, or before 1970."""
    if time.seconds > _LAST_SECOND or not 0 <= time.nanos < 10**9:
        raise malformed("That is not a valid time.")
    return max(0, time.seconds * 1000 + time.nanos // 10**6)


def timestamp(ms: int) -> Timestamp:
    return Timestamp(seconds=ms // 1000, nanos=ms % 1000 * 10**6)


def pack_details(details: MatchDetails) -> bytes:
    return zlib.compress(details.SerializeToString())


def unpack_details(packed: bytes) -> MatchDetails:
    return MatchDetails.FromString(zlib.decompress(packed))


def accounts_in(match: FinishedMatch) -> set[str]:
    return {player.account_id for player in match.table.players} - {""}


def is_scored(match: FinishedMatch) -> bool:
    return match.result.HasField("winning_side")


def awaits_rating_changes(match: FinishedMatch) -> bool:
    return match.table.rated and is_scored(match) and not match.rating_changes


def settled_ms(match: FinishedMatch, archived_ms: int) -> int:
    """When to tell others of it. Rating changes come separately, and are worth a short wait."""
    if not awaits_rating_changes(match):
        return archived_ms
    return min(match.finished_at.ToMilliseconds(), archived_ms) + _RATING_WAIT_MS


def history_pairs(match: FinishedMatch) -> Iterator[tuple[str, str]]:
    """Each account with ANY_OPPONENT, and with each account on the other side."""
    players = match.table.players
    for account_id, seat in {each.account_id: seat for seat, each in enumerate(players)}.items():
        if account_id:
            opponents = {each.account_id for each in players[1 - seat % 2 :: 2]}
            yield from ((account_id, opponent) for opponent in sorted(opponents | {ANY_OPPONENT}))


def erase_names(match: FinishedMatch, details: bytes, account_ids: Container[str]) -> bytes | None:
    """Changes `match` in place. Returns the new details, or None if there was no name to erase."""
    seats = [
        seat
        for seat, player in enumerate(match.table.players)
        if player.account_id in account_ids and player.name != ERASED_NAME
    ]
    if not seats:
        return None
    unpacked = unpack_details(details)
    record = json.loads(unpacked.record_json)
    for seat in seats:
        match.table.players[seat].name = ERASED_NAME
    for seat, player in enumerate(record.get("players", [])):
        if seat in seats:
            player["name"] = ERASED_NAME
    unpacked.record_json = json.dumps(record)
    return pack_details(unpacked)
