"""What players and operators do to tournaments: make, cancel, join and pause."""

import time
from contextlib import suppress

from bura.v1 import tournament_pb2 as api
from bura_matchmaker.bookings.entrants import Entrants
from bura_matchmaker.bookings.terms import partner_digest
from bura_matchmaker.players import Players
from bura_matchmaker.throttle import Throttle
from bura_matchmaker.tournaments.names import Names
from bura_matchmaker.tournaments.plan import ID_LENGTH, Plan
from bura_matchmaker.tournaments.schedule import Schedule
from bura_matchmaker.tournaments.store import (
    MAX_MADE,
    TournamentStore,
    pairing_has_stopped,
    too_late_to_cancel,
)
from bura_matchmaker.tournaments.views import OPERATOR, Views
from bura_serving.auth.tokens import Identity, Tokens
from bura_serving.calls.limits import request_id_or_new
from bura_serving.redis.client import Redis
from bura_serving.refusals import Reason, Refused

_MADE_PER_HOUR = 10


class Organiser:
    def __init__(
        self,
        redis: Redis,
        store: TournamentStore,
        schedule: Schedule,
        views: Views,
        names: Names,
        players: Players,
        entrants: Entrants,
        tokens: Tokens,
    ) -> None:
        self._store = store
        self._schedule = schedule
        self._views = views
        self._names = names
        self._players = players
        self._entrants = entrants
        self._tokens = tokens
        self._making = Throttle(redis, "tournaments", _MADE_PER_HOUR, Reason.TOO_MANY_TOURNAMENTS)

    async def create(
        self, options: api.TournamentOptions, caller: Identity, request_id: str, repeats: int = 0
    ) -> api.Tournament:
        """A caller with no kind of account is an operator."""
        origin = f"{caller.role.value}:{caller.id}:{request_id_or_new(request_id)}"
        digests = [each.hex() for each in self._tokens.keyed_digests("tournaments", origin)]
        for digest in digests if request_id else ():
            with suppress(Refused):
                return await self._views.summary(digest[:ID_LENGTH], OPERATOR)
        plan = Plan.asked_for(options, caller, digests[0], time.time()).repeating(repeats)
        if not plan.maker:
            return await self._saved(await self._store.create(plan))
        if (maker := await self._players.find(caller.id)).is_guest:
            raise Refused(Reason.REGISTRATION_NEEDED, "Take a name to make a tournament.")
        async with self._making.refunding_outages(caller.id):
            plan = await self._store.create(plan)
        await self._names.keep({maker.id: maker.name})
        return await self._saved(plan)

    async def cancel_own(self, code: str, account_id: str) -> api.Tournament:
        tournament = await self._views.summary(code, account_id)
        if tournament.maker.account_id != account_id:
            raise Refused(Reason.NOT_THE_HOST, "Only its maker can cancel a tournament.")
        return await self._as_cancelled(tournament, await self._store.cancel(tournament.id, True))

    async def cancel_any(self, code: str, reason: str, stops_series: bool) -> api.Tournament:
        tournament = await self._views.summary(code, OPERATOR)
        plan = await self._store.cancel(tournament.id, False, reason, stops_series)
        return await self._as_cancelled(tournament, plan)

    async def join(self, code: str, caller: Identity, partner_code: str) -> api.TournamentEntry:
        plan, before = await self._views.plan(code, caller.id)
        if not plan:
            raise pairing_has_stopped()
        digest = partner_digest(partner_code, plan.terms)
        # Ending a pause needs no rating, so it works while the players service is away.
        terms = plan.terms._replace(rated=False) if before else plan.terms
        player = await self._entrants.of(terms, caller)
        plan.check_admits(player.kind)
        entry = await self._store.join(plan.id, player, digest)
        await self._names.keep({player.id: player.name})
        await self._schedule.try_to_save()
        if entry.state == api.ENTRY_STATE_ABSENT and len(entry.players) == 1:
            entry.state = api.ENTRY_STATE_WAITING  # This very call is about to count as presence.
        await self._names.fill([], [entry])
        return entry

    async def pause(self, code: str, account_id: str) -> api.TournamentEntry | None:
        """It asks for no right to see the tournament, which a withdrawal may just have ended."""
        plan, _ = await self._views.plan(code, OPERATOR)
        entry = (
            await self._store.pause(plan.id, account_id, api.PAUSE_CAUSE_ASKED) if plan else None
        )
        if entry:
            await self._names.fill([], [entry])
        else:
            await self._schedule.try_to_save()
        return entry

    async def remove(self, account_id: str) -> None:
        """For an account that is deleted or banned. Those it made go on if they have started."""
        for plan, _ in await self._store.entered_by(account_id):
            await self._store.pause(plan.id, account_id, api.PAUSE_CAUSE_REMOVED)
        for plan in await self._store.listed(f"made-{account_id}", "upcoming", "", MAX_MADE):
            await self._store.cancel(plan.id, only_upcoming=True)

    async def _as_cancelled(self, before: api.Tournament, plan: Plan | None) -> api.Tournament:
        """With no `plan` it had left Redis already."""
        if plan:
            return await self._saved(plan)
        if before.state != api.TOURNAMENT_STATE_CANCELLED:
            raise too_late_to_cancel()
        return before

    async def _saved(self, plan: Plan) -> api.Tournament:
        await self._schedule.try_to_save()
        await self._names.fill([tournament := plan.as_message()])
        return tournament
