"""bura.v1.StandingsService."""

from sqlalchemy import Connection

from bura.v1 import account_pb2, game_pb2
from bura.v1 import standings_pb2 as api
from bura_players.accounts import rows as accounts
from bura_players.accounts.account import account_not_found, checked_id
from bura_players.accounts.faces import face_of
from bura_players.checks import malformed
from bura_players.matches import history, sharing
from bura_players.ratings import leaderboards
from bura_players.storage.database import Database
from bura_players.times import now_ms, timestamp
from bura_serving.calls.pages import Page
from bura_serving.calls.rpc import Call
from bura_serving.refusals import Reason, Refused

_MOST_OPPONENTS = 200


class StandingsServicer:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def GetProfile(
        self, request: api.GetProfileRequest, call: Call
    ) -> api.GetProfileResponse:
        account_id = request.account_id or ("" if request.name else call.caller.id)
        return await self._database.read(_profile, account_id, request.name)

    async def GetLeaderboard(
        self, request: api.GetLeaderboardRequest, call: Call
    ) -> api.GetLeaderboardResponse:
        variant, page = _checked(request.variant), Page.asked_for(request)
        if request.board not in api.Board.values():
            raise malformed(f"There is no board number {request.board}.")
        return await self._database.read(
            leaderboards.page_of, variant, request.board, page, call.caller.id
        )

    async def ListMatches(
        self, request: api.ListMatchesRequest, call: Call
    ) -> api.ListMatchesResponse:
        account_id = request.account_id or call.caller.id
        wanted = history.Filter(
            account_id,
            request.opponent_id and checked_id(request.opponent_id),
            _checked(request.variant) if request.variant else None,
            request.rated if request.HasField("rated") else None,
            is_public=account_id != call.caller.id or None,
            is_scored=True,
        )
        return await self._database.read(_matches, wanted, Page.asked_for(request))

    async def ListOpponents(
        self, request: api.ListOpponentsRequest, call: Call
    ) -> api.ListOpponentsResponse:
        account_id = request.account_id or call.caller.id
        return await self._database.read(_opponents, account_id, account_id != call.caller.id)

    async def CreateShare(
        self, request: api.CreateShareRequest, call: Call
    ) -> api.CreateShareResponse:
        share = await self._database.write(sharing.create, call.caller.id, request, now_ms())
        return api.CreateShareResponse(share=share)

    async def ListShares(
        self, request: api.ListSharesRequest, call: Call
    ) -> api.ListSharesResponse:
        return api.ListSharesResponse(
            shares=await self._database.read(sharing.made_by, call.caller.id)
        )

    async def WithdrawShare(
        self, request: api.WithdrawShareRequest, call: Call
    ) -> api.WithdrawShareResponse:
        await self._database.write(sharing.withdraw, call.caller.id, request.code)
        return api.WithdrawShareResponse()


def _opponents(
    connection: Connection, account_id: str, only_public: bool
) -> api.ListOpponentsResponse:
    if not accounts.find_profile(connection, account_id):
        raise account_not_found()
    ids = history.opponents(connection, account_id, only_public, _MOST_OPPONENTS)
    found = accounts.profiles(connection, ids)
    return api.ListOpponentsResponse(
        opponents=[found[each].as_message() for each in ids if each in found]
    )


def _profile(connection: Connection, account_id: str, name: str) -> api.GetProfileResponse:
    if not (profile := accounts.find_profile(connection, account_id, name)):
        raise account_not_found()
    return api.GetProfileResponse(
        account=profile.as_message(),
        standings=leaderboards.standings_of(connection, [profile.id])[profile.id],
        created_at=timestamp(profile.created_ms),
        face=face_of(connection, profile.id),
    )


def _matches(connection: Connection, wanted: history.Filter, page: Page) -> api.ListMatchesResponse:
    if not (profile := accounts.find_profile(connection, wanted.account_id)):
        raise account_not_found()
    if profile.kind == account_pb2.ACCOUNT_KIND_LOAD_TEST:
        return api.ListMatchesResponse()
    matches, token = history.summaries(connection, wanted, page)
    return api.ListMatchesResponse(matches=matches, next_page_token=token)


def _checked(variant: game_pb2.Variant.ValueType) -> game_pb2.Variant.ValueType:
    if variant not in leaderboards.VARIANTS:
        names = ", ".join(map(game_pb2.Variant.Name, leaderboards.VARIANTS))
        raise Refused(Reason.INVALID_TERMS, f"Choose a variant: {names}.")
    return variant
