"""Carries a ban, its lifting or a deletion into the tournaments that are not over."""

from functools import partial
from itertools import islice

from bura.internal.v1.feed_pb2 import ListChangesResponse
from bura_matchmaker.players import Players
from bura_matchmaker.shared_run import SharedRun
from bura_matchmaker.tournaments import entering, lifecycle
from bura_matchmaker.tournaments.names import Names
from bura_matchmaker.tournaments.store import TournamentStore
from bura_serving.refusals import Refused
from bura_serving.runtime.tasks import Tasks

_BATCH_SIZE = 500


class Bans:
    def __init__(
        self, store: TournamentStore, players: Players, names: Names, tasks: Tasks
    ) -> None:
        self._store = store
        self._players = players
        self._names = names
        self._perhaps_lifted: set[str] = set()
        self._lifting = SharedRun(self._lift, tasks)

    def note(self, page: ListChangesResponse) -> None:
        """The feed tells of a lifted ban as it does of a sign-out."""
        revocations = (each.revocation for each in page.changes if each.HasField("revocation"))
        self._perhaps_lifted |= {e.account_id for e in revocations if not (e.banned or e.deleted)}
        if self._perhaps_lifted:
            self._lifting.request()

    async def apply(self, account_id: str) -> None:
        """By the account as SQL has it now. Those that it made go on if they have started."""
        entered = await self._store.entered_by(account_id)
        made = await self._store.listed(f"made-{account_id}", "upcoming", "", lifecycle.MAX_MADE)
        if not (entered or made):
            return
        account = await self._players.get(account_id)
        if account and account.ban is None:
            for plan in (plan for plan, entry in entered if entry.disqualified):
                lift = partial(entering.lift_ban, account_id=account_id)
                await self._store.change(plan.id, lift, account_id)
            return
        remove = partial(entering.remove, account_id=account_id, is_banned=bool(account))
        for plan, _ in entered:
            await self._store.change(plan.id, remove, account_id)
        for plan in made:
            await self._store.change(plan.id, lifecycle.cancel_if_upcoming)

    async def _lift(self) -> None:
        while some := set(islice(self._perhaps_lifted, _BATCH_SIZE)):
            self._perhaps_lifted -= some
            try:
                for account_id in await self._names.kept(list(some)):  # Those in a tournament.
                    await self.apply(account_id)
            except Refused:
                self._perhaps_lifted |= some  # Until the feed's next answer.
                return
