"""bura.v1.StandingsService."""

import asyncio

from bura.v1 import game_pb2
from bura.v1 import standings_pb2 as api
from bura_matchmaker.accounts.store import AccountStore
from bura_matchmaker.standings.standings import Standings
from bura_matchmaker.standings.store import Row
from bura_rules.errors import Malformed
from bura_rules.variants import VARIANTS, Variant
from bura_serving.calls.pages import Page, bad_page_token, token_after
from bura_serving.calls.rpc import Call
from bura_serving.refusals import Reason, Refused
from bura_wire.terms import rules_from_proto, variant_to_proto
from bura_wire.times import time_to_proto


class StandingsServicer:
    def __init__(self, standings: Standings, accounts: AccountStore) -> None:
        self._store = standings.store
        self._history = standings.history
        self._accounts = accounts

    async def GetProfile(
        self, request: api.GetProfileRequest, call: Call
    ) -> api.GetProfileResponse:
        account_id = request.account_id or ("" if request.name else call.caller.id)
        account = await self._accounts.find(account_id, request.name)
        return api.GetProfileResponse(
            account=account.as_message(),
            standings=[
                _standing(each, await self._store.of(each, account.id))
                for each in VARIANTS.values()
            ],
            created_at=time_to_proto(account.created_at),
        )

    async def GetLeaderboard(
        self, request: api.GetLeaderboardRequest, call: Call
    ) -> api.GetLeaderboardResponse:
        try:
            variant = rules_from_proto(game_pb2.Rules(variant=request.variant)).variant
        except Malformed as error:
            raise Refused(Reason.INVALID_TERMS, str(error)) from None
        page = Page.asked_for(request)
        if len(page.after) not in (0, 4):
            raise bad_page_token()
        skipped = int.from_bytes(page.after)
        total, rows = await self._store.leaders(variant, skipped, page.size)
        accounts = await asyncio.gather(*(self._accounts.get(row.account_id) for row in rows))
        end = skipped + page.size
        return api.GetLeaderboardResponse(
            leaders=[
                api.Leader(account=account.as_message(), standing=_standing(variant, row))
                for account, row in zip(accounts, rows, strict=True)
                if account and account.ban is None
            ],
            next_page_token=token_after(end.to_bytes(4)) if end < total else "",
            own=_standing(variant, await self._store.of(variant, call.caller.id)),
            total=total,
        )

    async def ListMatches(
        self, request: api.ListMatchesRequest, call: Call
    ) -> api.ListMatchesResponse:
        account = await self._accounts.find(request.account_id or call.caller.id, "")
        found = await self._history.page(account.id, Page.asked_for(request))
        return api.ListMatchesResponse(
            matches=[
                each for each in found.matches if each.table.public or account.id == call.caller.id
            ],
            next_page_token=found.next_page_token,
        )


def _standing(variant: Variant, row: Row) -> api.Standing:
    standing = row.standing
    return api.Standing(
        variant=variant_to_proto(variant),
        played=standing.played,
        won=standing.won,
        rated_played=standing.rated_played,
        rating=standing.rating,
        deviation=standing.deviation,
        rank_score=standing.rank_score,
        rank=row.rank,
    )
