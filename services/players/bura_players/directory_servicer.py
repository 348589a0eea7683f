"""bura.internal.v1.DirectoryService."""

from collections import Counter

from sqlalchemy import Connection

from bura.internal.v1 import directory_pb2 as api
from bura.v1.lobby_pb2 import Relation
from bura_players.accounts import rows as accounts
from bura_players.accounts.erased import erased_among
from bura_players.checks import ACCOUNT_ID, checked_account_id, malformed
from bura_players.contacts import relations
from bura_players.moderation import sanctions, staff
from bura_players.ratings import leaderboards
from bura_players.ratings import standings as stored_standings
from bura_players.storage.database import Database
from bura_players.times import DAY_MS, now_ms
from bura_serving.calls.rpc import Call

_MAX_ACCOUNTS = 1000
_SETTLED_MATCHES = 10


class DirectoryServicer:
    def __init__(self, database: Database, settled_days: float) -> None:
        self._settled_days = settled_days
        self._database = database

    async def ReadPlayers(
        self, request: api.ReadPlayersRequest, call: Call
    ) -> api.ReadPlayersResponse:
        if len(request.account_ids) > _MAX_ACCOUNTS:
            raise malformed(f"Ask for at most {_MAX_ACCOUNTS:,} accounts.")
        return await self._database.read(_players, request, self._settled_days)

    async def StoreRelation(
        self, request: api.StoreRelationRequest, call: Call
    ) -> api.StoreRelationResponse:
        if request.relation not in Relation.values():
            raise malformed(f"There is no relation number {request.relation}.")
        if request.account_id == request.other_id:
            raise malformed("You cannot follow or block yourself.")
        await self._database.write(
            relations.store, request.account_id, request.other_id, request.relation
        )
        return api.StoreRelationResponse()

    async def ReadRelations(
        self, request: api.ReadRelationsRequest, call: Call
    ) -> api.ReadRelationsResponse:
        account_id = checked_account_id(request.account_id)
        other_id = request.other_id and checked_account_id(request.other_id)
        found = await self._database.read(relations.of, account_id, other_id)
        return api.ReadRelationsResponse(relations=found)

    async def ReadBlocks(
        self, request: api.ReadBlocksRequest, call: Call
    ) -> api.ReadBlocksResponse:
        ids = list(map(checked_account_id, request.account_ids))
        return api.ReadBlocksResponse(blocks=await self._database.read(relations.blocks_among, ids))


def _players(
    connection: Connection, request: api.ReadPlayersRequest, settled_days: float
) -> api.ReadPlayersResponse:
    found = accounts.profiles(connection, request.account_ids)
    if not found and (named := accounts.find_profile(connection, "", request.name)):
        found = {named.id: named}
    missing, standings = request.account_ids - found.keys(), {}
    if request.with_standings:
        standings = leaderboards.standings_of(connection, found, request.with_ranks)
    conduct = _conduct_of(connection, found, settled_days) if request.with_conduct else {}
    return api.ReadPlayersResponse(
        players=[
            api.PlayerEntry(
                account=each.as_message(),
                ban=each.ban,
                standings=standings.get(each.id),
                conduct=conduct.get(each.id),
            )
            for each in found.values()
        ],
        erased_account_ids=erased_among(connection, filter(ACCOUNT_ID.fullmatch, missing)),
    )


def _conduct_of(
    connection: Connection, found: dict[str, accounts.Profile], settled_days: float
) -> dict[str, api.Conduct]:
    roles, excluded = staff.roles_of(connection, found), sanctions.excluded_among(connection, found)
    played = Counter[str]()
    for (account_id, _), entry in stored_standings.read(connection, found).items():
        played[account_id] += entry.standing.played

    def is_settled(account: accounts.Profile) -> bool:
        is_old = account.created_ms <= now_ms() - settled_days * DAY_MS
        return not settled_days or (is_old and played[account.id] >= _SETTLED_MATCHES)

    return {
        each.id: api.Conduct(
            staff=each.id in roles,
            settled=each.id in roles or is_settled(each),
            excluded=each.id in excluded,
        )
        for each in found.values()
    }
