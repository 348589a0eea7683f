"""bura.v1.StandingsService."""

import asyncio

from bura.v1 import account_pb2, game_pb2
from bura.v1 import standings_pb2 as api
from bura_matchmaker.accounts.account import checked_id
from bura_matchmaker.accounts.store import AccountStore
from bura_matchmaker.standings.matches import Matches, MatchFilter
from bura_matchmaker.standings.store import StandingStore
from bura_rules.errors import Malformed
from bura_rules.variants import Variant
from bura_serving.calls.pages import Page
from bura_serving.calls.rpc import Call
from bura_serving.refusals import Reason, Refused
from bura_wire.terms import rules_from_proto, variant_to_proto
from bura_wire.times import time_to_proto


class StandingsServicer:
    def __init__(self, store: StandingStore, matches: Matches, accounts: AccountStore) -> None:
        self._store = store
        self._matches = matches
        self._accounts = accounts

    async def GetProfile(
        self, request: api.GetProfileRequest, call: Call
    ) -> api.GetProfileResponse:
        account_id = request.account_id or ("" if request.name else call.caller.id)
        account = await self._accounts.find(account_id, request.name)
        return api.GetProfileResponse(
            account=account.as_message(),
            standings=await self._store.messages_of(account.id),
            created_at=time_to_proto(account.created_at),
        )

    async def GetLeaderboard(
        self, request: api.GetLeaderboardRequest, call: Call
    ) -> api.GetLeaderboardResponse:
        variant = _variant(request.variant)
        page = Page.asked_for(request)
        if (board := request.board) not in api.Board.values():
            raise Refused(Reason.MALFORMED_REQUEST, f"There is no board number {board}.")
        total, rows = await self._store.leaders(variant, board, page.offset, page.size)
        accounts = await asyncio.gather(*(self._accounts.get(row.account_id) for row in rows))
        call.charge(len(rows) / 5)
        return api.GetLeaderboardResponse(
            leaders=[
                api.Leader(account=account.as_message(), standing=row.as_message(variant))
                for account, row in zip(accounts, rows, strict=True)
                if account and account.ban is None
            ],
            next_page_token=page.next_offset_token(total),
            own=(await self._store.of(variant, call.caller.id, board)).as_message(variant),
            total=total,
        )

    async def ListMatches(
        self, request: api.ListMatchesRequest, call: Call
    ) -> api.ListMatchesResponse:
        account = await self._accounts.find(request.account_id or call.caller.id, "")
        wanted = MatchFilter(
            variant=request.variant and variant_to_proto(_variant(request.variant)),
            opponent_id=request.opponent_id and checked_id(request.opponent_id),
            rated=request.rated if request.HasField("rated") else None,
            public_only=account.id != call.caller.id,
        )
        page = Page.asked_for(request)
        if account.kind == account_pb2.ACCOUNT_KIND_LOAD_TEST:
            return api.ListMatchesResponse()
        return await self._matches.page(account.id, wanted, page, call.charge)


def _variant(number: game_pb2.Variant.ValueType) -> Variant:
    try:
        return rules_from_proto(game_pb2.Rules(variant=number)).variant
    except Malformed as error:
        raise Refused(Reason.INVALID_TERMS, str(error)) from None
