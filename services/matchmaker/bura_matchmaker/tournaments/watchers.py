"""Live standings. The streams that show one page share each read of it."""

import asyncio
import time

from bura.v1 import tournament_pb2 as api
from bura_matchmaker.tournaments.plan import OVER
from bura_matchmaker.tournaments.views import OPERATOR, Views, page_in
from bura_serving.refusals import Refused
from bura_wire.times import time_to_proto

TICK_SECONDS = 0.4
"""How often a stream should ask for a change, and how long a read is shared."""
_REPEAT_SECONDS = 5
_WAIT_SECONDS = 0.25
"""For a read, after which a stream gets on with its other work."""
_ROWS_PER_SECOND, _ROWS_OF_ANY_READ, _READS_AT_ONCE, _MAX_READS = 4000, 20, 2, 500
"""If very many different pages are watched, they go stale rather than crowd out pairing."""

_Page = tuple[str, int, int]
_Read = asyncio.Task[api.TournamentView | Refused]


class StandingsWatchers:
    def __init__(self, views: Views) -> None:
        self.views = views
        self._reads: dict[_Page, _Read] = {}
        self._turns = asyncio.Semaphore(_READS_AT_ONCE)
        self._fresh_until = 0.0

    async def watch(self, query: api.TournamentQuery, account_id: str) -> "StandingsWatcher":
        """Raises unless the account may see it."""
        first = await self.views.get(query, account_id)
        return StandingsWatcher(self, (first.tournament.id, *page_in(query)), account_id, first)

    def expire(self) -> None:
        """No stream is handed a read that began before this."""
        self._reads = {}

    def read(self, page: _Page) -> _Read | None:
        """Its view is the same object for all, and has no `now`. None if too many are queued."""
        if time.monotonic() >= self._fresh_until:
            self._reads = {key: read for key, read in self._reads.items() if not read.done()}
            self._fresh_until = time.monotonic() + TICK_SECONDS
        if page not in self._reads and len(self._reads) < _MAX_READS:
            self._reads[page] = asyncio.create_task(self._read_in_turn(page))
        return self._reads.get(page)

    async def _read_in_turn(self, page: _Page) -> api.TournamentView | Refused:
        async with self._turns:
            began = time.monotonic()
            try:
                view = await self.views.page(*page, OPERATOR)
            except Refused as refusal:
                return refusal.copy()
            rows = len(view.standings) + _ROWS_OF_ANY_READ
            await asyncio.sleep(began + _READS_AT_ONCE * rows / _ROWS_PER_SECOND - time.monotonic())
        view.ClearField("now")
        return view


class StandingsWatcher:
    """One stream's page of one tournament."""

    def __init__(
        self, watchers: StandingsWatchers, page: _Page, account_id: str, first: api.TournamentView
    ) -> None:
        self.is_over = False
        self._watchers = watchers
        self._page = page
        self._account_id = account_id
        self._first: api.TournamentView | None = first
        self._shown = api.TournamentView.FromString(first.SerializeToString())
        self._shown.ClearField("now")
        self._shown.ClearField("own_entry")
        self._read: _Read | None = None
        self._sent_at = time.monotonic()
        # A shared read may be from before the first view, and must not undo it.
        self._shares_from = self._sent_at + TICK_SECONDS

    async def change(self, is_notified: bool) -> api.TournamentView | None:
        """The view to send, if it has changed or is due again."""
        view, self._first = self._first, None
        if not (view or self.is_over):
            shared, is_due = (
                await self._latest(),
                time.monotonic() >= self._sent_at + _REPEAT_SECONDS,
            )
            if is_notified or is_due or shared != self._shown:
                self._shown, view = shared, await self._personal(shared)
        if view:
            self.is_over, self._sent_at = view.tournament.state in OVER, time.monotonic()
        return view

    async def _latest(self) -> api.TournamentView:
        if not self._read and time.monotonic() >= self._shares_from:
            self._read = self._watchers.read(self._page)
        if self._read and not self._read.done():
            await asyncio.wait([self._read], timeout=_WAIT_SECONDS)
        if not (self._read and self._read.done()):
            return self._shown
        found, self._read = self._read.result(), None
        if isinstance(found, Refused):
            raise found.copy()
        return found

    async def _personal(self, shared: api.TournamentView) -> api.TournamentView:
        entry = await self._watchers.views.own_entry(self._page[0], self._account_id)
        view = api.TournamentView(own_entry=entry, now=time_to_proto(time.time()))
        view.MergeFrom(shared)
        return view
