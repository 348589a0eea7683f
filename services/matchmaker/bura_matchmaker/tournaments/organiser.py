"""What players and operators do to tournaments: make, cancel, join, pause and disqualify."""

import time
from contextlib import suppress
from functools import partial

from bura.v1 import tournament_pb2 as api
from bura_matchmaker.bookings.entrants import Entrants, rated_exclusion
from bura_matchmaker.bookings.terms import partner_digest
from bura_matchmaker.players import Players, checked_id
from bura_matchmaker.throttle import Throttle
from bura_matchmaker.tournaments import entering, lifecycle
from bura_matchmaker.tournaments.bans import Bans
from bura_matchmaker.tournaments.names import Names
from bura_matchmaker.tournaments.plan import ID_LENGTH, Plan
from bura_matchmaker.tournaments.records import TournamentRecords
from bura_matchmaker.tournaments.schedule import Schedule
from bura_matchmaker.tournaments.store import Edit, TournamentStore
from bura_matchmaker.tournaments.views import OPERATOR, Views
from bura_serving.auth.staff_roles import check_may_act_on
from bura_serving.auth.tokens import Identity, Role, Tokens
from bura_serving.calls.limits import request_id_or_new
from bura_serving.language.blocked_words import BlockedWords
from bura_serving.redis.client import Redis, StorageUnavailable
from bura_serving.refusals import Reason, Refused

_MADE_PER_HOUR = 10


class Organiser:
    def __init__(
        self,
        redis: Redis,
        store: TournamentStore,
        records: TournamentRecords,
        schedule: Schedule,
        views: Views,
        names: Names,
        bans: Bans,
        players: Players,
        entrants: Entrants,
        tokens: Tokens,
        blocked: BlockedWords,
    ) -> None:
        self._blocked = blocked
        self._store = store
        self._records = records
        self._schedule = schedule
        self._views = views
        self._names = names
        self._bans = bans
        self._players = players
        self._entrants = entrants
        self._tokens = tokens
        self._making = Throttle(redis, "tournaments", _MADE_PER_HOUR, Reason.TOO_MANY_TOURNAMENTS)

    async def create(
        self,
        options: api.TournamentOptions,
        caller: Identity,
        request_id: str,
        repeats: int = 0,
        time_zone: str = "",
    ) -> api.Tournament:
        origin = f"{caller.role.value}:{caller.id}:{request_id_or_new(request_id)}"
        digests = [each.hex() for each in self._tokens.keyed_digests("tournaments", origin)]
        for digest in digests if request_id else ():
            with suppress(Refused):
                return await self._views.summary(digest[:ID_LENGTH], OPERATOR)
        plan = Plan.asked_for(options, caller, digests[0], time.time())
        plan = plan.repeating(repeats, time_zone)
        create = partial(self._store.change, plan.id, lifecycle.create, if_missing=plan)
        if not plan.maker:
            return await self._saved(await create() or plan)
        self._blocked.list.check(plan.name, "That name")
        if (maker := await self._players.find(caller.id)).is_guest:
            raise Refused(Reason.REGISTRATION_NEEDED, "Take a name to make a tournament.")
        async with self._making.refunding_outages(caller.id):
            plan = await create() or plan
        await self._names.keep({maker.id: maker.name})
        return await self._saved(plan)

    async def cancel_own(self, code: str, account_id: str) -> api.Tournament:
        tournament = await self._views.summary(code, account_id)
        if tournament.maker.account_id != account_id:
            raise Refused(Reason.NOT_THE_HOST, "Only its maker can cancel a tournament.")
        return await self._cancel(tournament, lifecycle.cancel_if_upcoming)

    async def cancel_any(
        self, code: str, reason: str, stops_series: bool, by: Role
    ) -> api.Tournament:
        """Its `repeat_seconds` says whether the series goes on, however long ago its date was."""
        tournament = await self._views.summary(code, OPERATOR)
        if by is Role.MODERATOR:
            maker = await self._players.get(tournament.maker.account_id, with_conduct=True)
            check_may_act_on(by, maker.conduct.staff if maker else not tournament.HasField("maker"))
        if stops_series and tournament.repeat_seconds and not tournament.series.id:
            sentence = "That date was kept without its series. Stop the series by its next date."
            raise Refused(Reason.TOURNAMENT_CLOSED, sentence)
        cancel = partial(lifecycle.cancel, reason=reason, stops_series=stops_series)
        tournament = await self._cancel(tournament, cancel)
        # One of the dates may be given a successor meanwhile, so they are read until none recurs.
        while dates := [e for e in await self._store.dates_of(tournament.series.id) if e.repeats]:
            if not stops_series:
                return tournament
            for each in dates:
                await self._store.change(each.id, partial(lifecycle.stop_repeating, reason=reason))
            await self._schedule.try_to_save()
        if tournament.series.id:
            tournament.repeat_seconds = 0
        return tournament

    async def join(self, code: str, caller: Identity, partner_code: str) -> api.TournamentEntry:
        plan, before = await self._views.plan(code, caller.id)
        if not plan:
            raise entering.pairing_has_stopped()
        digest = partner_digest(partner_code, plan.terms)
        # Ending a pause needs no rating, so it works while the players service is away.
        terms = plan.terms._replace(rated=False) if before else plan.terms
        player = await self._entrants.of(terms, caller)
        if before and plan.terms.rated:
            await self._check_not_excluded(caller.id)
        plan.check_admits(player.kind)
        join = partial(entering.join, player=player, code=digest)
        await self._store.change(plan.id, join, player.id, partner_code=digest)
        _, entry = await self._store.entry_of(plan.id, player.id)
        if not entry:  # Another call of theirs has withdrawn them, and a retry enters again.
            raise StorageUnavailable
        await self._names.keep({player.id: player.name})
        await self._schedule.try_to_save()
        if entry.state == api.ENTRY_STATE_ABSENT and len(entry.players) == 1:
            entry.state = api.ENTRY_STATE_WAITING  # This very call is about to count as presence.
        await self._names.fill([], [entry])
        return entry

    async def pause(self, code: str, account_id: str) -> api.TournamentEntry | None:
        """It asks for no right to see the tournament, which a withdrawal may just have ended."""
        plan, _ = await self._views.plan(code, OPERATOR)
        if not plan or plan.is_over:
            return None
        await self._store.change(
            plan.id, partial(entering.pause, account_id=account_id), account_id
        )
        _, entry = await self._store.entry_of(plan.id, account_id)
        if entry:
            await self._names.fill([], [entry])
        else:
            await self._schedule.try_to_save()
        return entry

    async def pause_rated(self, account_id: str) -> None:
        for plan, _ in await self._store.entered_by(account_id):
            if plan.terms.rated:
                await self.pause(plan.id, account_id)

    async def remove(self, account_id: str) -> None:
        """For an account that is banned or gone."""
        await self._bans.apply(account_id)

    async def set_disqualified(
        self, code: str, who: str, is_disqualified: bool, by: Role = Role.OPERATOR
    ) -> tuple[str, api.TournamentView]:
        """`who` is an account's id or name. Returns its id, and the view with its entry."""
        tournament = await self._views.summary(code, OPERATOR)
        try:
            account_id = checked_id(who)  # An erased account keeps its places.
        except Refused:
            account_id = (await self._players.find("", who)).id
        if not await self._views.own_entry(tournament.id, account_id):
            raise Refused(Reason.ACCOUNT_NOT_FOUND, "That account is not in that tournament.")
        account = await self._players.get(account_id, with_conduct=True)
        check_may_act_on(by, bool(account and account.conduct.staff))
        await self._records.store_disqualified(tournament.id, account_id, is_disqualified)
        edit = partial(
            entering.set_disqualified, account_id=account_id, is_disqualified=is_disqualified
        )
        plan = await self._store.change(tournament.id, edit, account_id)
        if plan and plan.is_over and not plan.is_handed_over:
            raise StorageUnavailable  # Its places are on their way to SQL, so a retry will do.
        return account_id, await self._views.page(tournament.id, 0, 1, account_id)

    async def _check_not_excluded(self, account_id: str) -> None:
        """While the players service is away nobody can tell, and the pause ends."""
        account = None
        with suppress(Refused):
            account = await self._players.get(account_id, with_conduct=True)
        if account and account.conduct.excluded:
            raise rated_exclusion("You are")

    async def _cancel(self, tournament: api.Tournament, edit: Edit) -> api.Tournament:
        if plan := await self._store.change(tournament.id, edit):
            tournament = await self._saved(plan)
        if tournament.state != api.TOURNAMENT_STATE_CANCELLED:
            raise Refused(
                Reason.TOURNAMENT_CLOSED,
                "It is too late to cancel that tournament. Its maker may until it starts, and an "
                "operator until it is finished.",
            )
        return tournament

    async def _saved(self, plan: Plan) -> api.Tournament:
        await self._schedule.try_to_save()
        await self._names.fill([tournament := plan.as_message()])
        return tournament
