"""A player's way to a table while the players service is away, or after Redis has lost its data."""

from datetime import datetime

from bura_serving.auth.feed import Feed
from bura_serving.auth.tokens import token_expired
from bura_serving.calls.rpc import Call
from bura_serving.refusals import Reason, Refused
from bura_table.live.live_table import LiveTable
from bura_table.storage.losses import Losses
from bura_table.storage.revoked import StoredRevocations


class Admission:
    def __init__(self, feed: Feed, revocations: StoredRevocations, losses: Losses) -> None:
        self._feed = feed
        self._revocations = revocations
        self._losses = losses

    def takes_expired_token(self, method: str) -> bool:
        """Nobody can refresh one while the players service is away. No seat needs a report."""
        return self._feed.is_away and method != "ReportSeat"

    async def check_token(self, table: LiveTable, call: Call) -> None:
        """For what the middleware cannot know: seats, and revocations that this replica missed."""
        expired_at = call.token_expired_at
        if expired_at is None and self._feed.has_caught_up:
            return
        if await self._revocations.is_revoked(call.caller):
            raise token_expired()
        if expired_at is not None and not await _held_seat(table, call.caller.id, expired_at):
            raise token_expired()

    async def why_not_found(self, table: LiveTable, has_position: bool) -> Refused:
        """A caller who `has_position` in a table's log has seen that table."""
        if not table.was_lost_in_play and not await self._losses.is_recent():
            return table.why_missing()
        if table.was_lost_in_play or has_position:
            sentence = "The server lost that match's data. It is over, and does not count."
            return Refused(Reason.TABLE_LOST, sentence)
        return Refused(
            Reason.TABLE_NOT_FOUND,
            "There is no such table. The server lost its matches in play within the last week, "
            "and this may have been one of them.",
            metadata={"data_lost": "true"},
        )


async def _held_seat(table: LiveTable, account_id: str, at: float) -> bool:
    if table.cached is None:
        await table.sync()
    if table.cached is None or (setup := table.cached.setup).seat_of(account_id) is None:
        return False
    return datetime.fromisoformat(setup.opened_on).timestamp() < at
