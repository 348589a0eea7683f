"""Reading tournaments for a caller, wherever they are kept by now."""

import hmac
import re
import time
from collections.abc import AsyncIterator

from bura.v1 import tournament_pb2 as api
from bura_matchmaker.tournaments.entering import MAX_ENTRIES
from bura_matchmaker.tournaments.names import Names
from bura_matchmaker.tournaments.plan import ID_LENGTH, Plan, read_code, tournament_not_found
from bura_matchmaker.tournaments.records import TournamentRecords
from bura_matchmaker.tournaments.store import TournamentStore
from bura_serving.calls.pages import (
    LARGEST_PAGE_SIZE,
    USUAL_PAGE_SIZE,
    Page,
    bad_page_token,
    token_after,
)
from bura_serving.calls.tournament_lists import ALL, PUBLIC, cursor_of
from bura_serving.refusals import Reason, Refused
from bura_wire.times import time_to_proto

OPERATOR = ""
"""In place of an account's id: one who may see every tournament, and has entered none."""

_CURSOR = re.compile(rb"(\d{15}\|[0-9a-f]+)?")
_MOST_READS = 7
"""For one page of the public list: enough to pass every unfinished one that is unlisted."""
_UNFINISHED = {
    api.TOURNAMENT_FILTER_UNSPECIFIED: "any",
    api.TOURNAMENT_FILTER_UPCOMING: "upcoming",
    api.TOURNAMENT_FILTER_RUNNING: "started",
}


class Views:
    def __init__(self, store: TournamentStore, records: TournamentRecords, names: Names) -> None:
        self._store = store
        self._records = records
        self._names = names

    async def get(self, query: api.TournamentQuery, account_id: str) -> api.TournamentView:
        code = read_code(query.tournament)
        view = await self.page(code[:ID_LENGTH], *page_in(query), account_id)
        is_maker = account_id == view.tournament.maker.account_id
        is_concerned = account_id == OPERATOR or is_maker or view.HasField("own_entry")
        _check_code(code, view.tournament.code, is_concerned)
        return view

    async def plan(
        self, text: str, account_id: str
    ) -> tuple[Plan | None, api.TournamentEntry | None]:
        """With the account's entry. None for one that has left Redis."""
        code = read_code(text)
        plan, entry = await self._store.entry_of(code[:ID_LENGTH], account_id)
        if plan:
            _check_code(code, plan.code, account_id in (OPERATOR, plan.maker) or bool(entry))
        else:
            await self.summary(code, account_id)
        return plan, entry

    async def summary(self, code: str, account_id: str) -> api.Tournament:
        query = api.TournamentQuery(tournament=code, page_size=1)
        return (await self.get(query, account_id)).tournament

    async def page(
        self, tournament_id: str, skip: int, count: int, account_id: str
    ) -> api.TournamentView:
        """Whoever asks. Once SQL has it, only SQL knows who is disqualified."""
        plan, view = await self._store.view(tournament_id, skip, count, account_id) or (None, None)
        if not plan or plan.is_handed_over:
            view = await self._records.finished_view(tournament_id, skip, count, account_id) or view
        if not view:
            raise tournament_not_found()
        await self._names.fill([view.tournament], [*view.standings, view.own_entry])
        view.now.CopyFrom(time_to_proto(time.time()))
        return view

    async def own_entry(self, tournament_id: str, account_id: str) -> api.TournamentEntry | None:
        plan, entry = await self._store.entry_of(tournament_id, account_id)
        if not plan or plan.is_handed_over:
            view = await self.page(tournament_id, 0, 1, account_id)
            return view.own_entry if view.HasField("own_entry") else None
        await self._names.fill([], filter(None, [entry]))
        return entry

    async def listed(
        self, name: str, which: api.TournamentFilter.ValueType, page: Page
    ) -> tuple[list[api.Tournament], str]:
        """`name` is PUBLIC, ALL or an account's id. Also returns the next page's token."""
        if not _CURSOR.fullmatch(page.after):
            raise bad_page_token()
        cursor, shown = page.after.decode(), list[api.Tournament]()
        count = page.size + 1
        for _ in range(_MOST_READS):
            found = await self._read_list(name, which, cursor, count)
            await self._names.fill(found)
            shown += [each for each in found if not (name == PUBLIC and each.unlisted)]
            if len(shown) > page.size or len(found) < count:
                return shown[: page.size], page.next_token([cursor_of(e).encode() for e in shown])
            cursor, count = cursor_of(found[-1]), LARGEST_PAGE_SIZE
        return shown, token_after(cursor.encode())

    async def _read_list(
        self, name: str, which: api.TournamentFilter.ValueType, cursor: str, count: int
    ) -> list[api.Tournament]:
        if which == api.TOURNAMENT_FILTER_FINISHED:
            found = await self._records.list_finished(name, cursor, count)
        elif which in _UNFINISHED:
            plans = {
                plan.id: plan
                for each in ([name] if name in (PUBLIC, ALL) else [f"made-{name}", f"in-{name}"])
                for plan in await self._store.listed(each, _UNFINISHED[which], cursor, count)
            }
            found = sorted((plan.as_message() for plan in plans.values()), key=cursor_of)
        else:
            raise Refused(Reason.MALFORMED_REQUEST, f"There is no filter number {which}.")
        return found[:count]

    async def entered_by(self, account_id: str) -> list[api.AccountTournament]:
        """For an account's stream, so without what changes when it is not notified."""
        found = []
        for plan, entry in await self._store.entered_by(account_id):
            entry.ClearField("place")
            if entry.state == api.ENTRY_STATE_ABSENT:
                entry.state = api.ENTRY_STATE_WAITING
            tournament = plan._replace(entry_count=0, match_count=0, table_count=0).as_message()
            found.append(api.AccountTournament(tournament=tournament, entry=entry))
        if found:
            await self._names.fill((e.tournament for e in found), (e.entry for e in found))
        return found

    async def all_of(self, account_id: str) -> AsyncIterator[api.AccountTournament]:
        """Every one that an account made or entered, for its download."""
        seen = set()
        for which in (api.TOURNAMENT_FILTER_UNSPECIFIED, api.TOURNAMENT_FILTER_FINISHED):
            page, has_more = Page(LARGEST_PAGE_SIZE, b""), True
            while has_more:
                tournaments, token = await self.listed(account_id, which, page)
                for each in (each for each in tournaments if each.id not in seen):
                    seen.add(each.id)
                    entry = await self.own_entry(each.id, account_id)
                    yield api.AccountTournament(tournament=each, entry=entry)
                if has_more := bool(token):
                    page = page._replace(after=cursor_of(tournaments[-1]).encode())


def page_in(query: api.TournamentQuery) -> tuple[int, int]:
    """How many places to skip, and how many to show."""
    return min(query.skip, MAX_ENTRIES), min(query.page_size or USUAL_PAGE_SIZE, LARGEST_PAGE_SIZE)


def _check_code(given: str, code: str, is_concerned: bool) -> None:
    """The id alone will do for one whom the tournament concerns."""
    if not (hmac.compare_digest(given, code) or (is_concerned and len(given) == ID_LENGTH)):
        raise tournament_not_found()
