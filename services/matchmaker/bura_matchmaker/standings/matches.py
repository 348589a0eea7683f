"""Pages of an account's matches, from Redis and the archive together."""

from collections.abc import Callable
from typing import NamedTuple

from bura.internal.v1.archiving_pb2 import ListPlayerMatchesRequest
from bura.v1 import game_pb2
from bura.v1.standings_pb2 import FinishedMatch, ListMatchesResponse
from bura_matchmaker.archive import Archive
from bura_matchmaker.standings.history import History, sort_key_of
from bura_serving.calls.pages import Page

_MATCHES_READ_PER_CALL = 25
"""Reading this many costs about as much as an ordinary call."""


class MatchFilter(NamedTuple):
    """The fields are those of `ListPlayerMatchesRequest`."""

    variant: game_pb2.Variant.ValueType = game_pb2.VARIANT_UNSPECIFIED
    opponent_id: str = ""
    rated: bool | None = None
    public_only: bool = False
    with_unscored: bool = False

    def admits(self, match: FinishedMatch, account_id: str) -> bool:
        table = match.table
        if self.opponent_id:
            sides = {player.account_id: seat % 2 for seat, player in enumerate(table.players)}
            if sides.get(self.opponent_id) in (None, sides.get(account_id)):
                return False
        return (
            self.variant in (game_pb2.VARIANT_UNSPECIFIED, table.rules.variant)
            and self.rated in (None, table.rated)
            and (table.public or not self.public_only)
        )


class Matches:
    def __init__(self, history: History, archive: Archive | None) -> None:
        self._history = history
        self._archive = archive

    async def page(
        self, account_id: str, wanted: MatchFilter, page: Page, charge: Callable[[float], None]
    ) -> ListMatchesResponse:
        """Redis is read first, so a match that moves meanwhile is found twice and not never."""
        found: dict[str, FinishedMatch] = {}
        async for batch in self._history.batches(account_id, page.after, page.size + 1):
            charge(len(batch) / _MATCHES_READ_PER_CALL)
            found |= {each.table.id: each for each in batch if wanted.admits(each, account_id)}
            if len(found) > page.size:
                break
        has_more = False
        if self._archive:
            archived = await self._archive.matches(
                ListPlayerMatchesRequest(
                    account_id=account_id,
                    page_size=page.size,
                    page_token=page.token,
                    **wanted._asdict(),
                )
            )
            charge(len(archived.matches) / _MATCHES_READ_PER_CALL)
            for match in archived.matches:  # Only there are deleted players' names taken out.
                if (in_redis := found.get(match.table.id)) and in_redis.rating_changes:
                    match.rating_changes[:] = in_redis.rating_changes
                found[match.table.id] = match
            has_more = bool(archived.next_page_token)
        matches, token = page.newest_of(found.values(), sort_key_of, has_more)
        return ListMatchesResponse(matches=matches, next_page_token=token)
