"""Live standings. The streams that show one page share each read of it."""

import asyncio
import time

from bura.v1 import tournament_pb2 as api
from bura_matchmaker.tournaments.views import OPERATOR, OVER, Views, page_in
from bura_serving.refusals import Refused
from bura_wire.times import time_to_proto

TICK_SECONDS = 0.5
"""How often a stream should ask for a change, and how long a read is shared."""
_REPEAT_SECONDS = 5
_ROWS_PER_SECOND, _ROWS_OF_A_READ, _READS_AT_ONCE = 2000, 20, 2
"""However many different pages are watched, they go stale rather than crowd out other work."""

_Page = tuple[str, int, int]


class Followers:
    def __init__(self, views: Views) -> None:
        self.views = views
        self._reads: dict[_Page, asyncio.Task[api.TournamentView | Refused]] = {}
        self._turns = asyncio.Semaphore(_READS_AT_ONCE)
        self._fresh_until = 0.0

    async def follow(self, query: api.TournamentQuery, account_id: str) -> "Follower":
        """Raises unless the account may see it."""
        first = await self.views.get(query, account_id)
        return Follower(self, (first.tournament.id, *page_in(query)), account_id, first)

    async def shared(self, page: _Page) -> api.TournamentView:
        """The same object for all, so not to be changed. It has no `now`."""
        if time.monotonic() >= self._fresh_until:
            self._reads = {key: read for key, read in self._reads.items() if not read.done()}
            self._fresh_until = time.monotonic() + TICK_SECONDS
        if page not in self._reads:
            self._reads[page] = asyncio.create_task(self._read(page))
        found = await asyncio.shield(self._reads[page])
        if isinstance(found, Refused):
            raise found.copy()
        return found

    async def _read(self, page: _Page) -> api.TournamentView | Refused:
        async with self._turns:
            began = time.monotonic()
            try:
                view = await self.views.page(*page, OPERATOR)
            except Refused as refusal:
                return refusal.copy()
            share = _READS_AT_ONCE * (len(view.standings) + _ROWS_OF_A_READ) / _ROWS_PER_SECOND
            await asyncio.sleep(began + share - time.monotonic())
        view.ClearField("now")
        return view


class Follower:
    """One stream's place in one tournament."""

    def __init__(
        self, followers: Followers, page: _Page, account_id: str, first: api.TournamentView
    ) -> None:
        self.is_over = False
        self._followers = followers
        self._page = page
        self._account_id = account_id
        self._first: api.TournamentView | None = first
        self._shown = api.TournamentView()
        self._sent_at = 0.0

    async def change(self, is_notified: bool) -> api.TournamentView | None:
        """The view to send, if it has changed or is due again."""
        view, self._first = self._first, None
        waited = time.monotonic() - self._sent_at
        if not (view or self.is_over):
            # A read that is shared may be from before the first view, and must not undo it.
            if not self._shown.HasField("tournament") and waited < TICK_SECONDS:
                return None
            shared = await self._followers.shared(self._page)
            if is_notified or waited >= _REPEAT_SECONDS or shared != self._shown:
                self._shown, view = shared, await self._personal(shared)
        if view:
            self.is_over, self._sent_at = view.tournament.state in OVER, time.monotonic()
        return view

    async def _personal(self, shared: api.TournamentView) -> api.TournamentView:
        entry = await self._followers.views.own_entry(self._page[0], self._account_id)
        view = api.TournamentView(own_entry=entry, now=time_to_proto(time.time()))
        view.MergeFrom(shared)
        return view
