"""All that this service asks of the matchmaker and the tables. Each call may raise `Refused`."""

from collections.abc import AsyncGenerator, Sequence

import grpc
from grpc_health.v1 import health_pb2, health_pb2_grpc

from bura.internal.v1 import live_play_pb2 as api
from bura.internal.v1 import live_play_pb2_grpc, table_data_pb2, table_data_pb2_grpc
from bura.v1 import admin_pb2
from bura.v1.matchmaker_pb2 import ListedTable
from bura.v1.tournament_pb2 import AccountTournament
from bura_serving.auth.peers import Peer, Request, Response
from bura_serving.refusals import Reason, Refused

MAX_TABLES = 500
"""To erase an account from, in one call."""

_TIMEOUT_SECONDS, _LOOK_SECONDS = 10, 2
_EXPORT_SECONDS = 600
_PASSED_ON = (Reason.MALFORMED_REQUEST, Reason.STORAGE_UNAVAILABLE, Reason.WRONG_STORE)


class LivePlay:
    def __init__(self, matchmaker: Peer, tables: Peer) -> None:
        self._matchmaker = matchmaker
        self._tables = tables
        self._stub = live_play_pb2_grpc.LivePlayServiceStub(matchmaker.channel)
        self._table_data = table_data_pb2_grpc.TableDataServiceStub(tables.channel)

    async def claim_redis(self, store_id: str, replace: bool, was_paired: bool = False) -> str:
        request = api.ClaimRedisRequest(store_id=store_id, replace=replace, was_paired=was_paired)
        return (await self._call(self._stub.ClaimRedis, request)).store_id

    async def remove(self, account_id: str) -> Sequence[str]:
        """Returns the tables where it had a seat."""
        request = api.RemoveAccountRequest(account_id=account_id)
        return (await self._call(self._stub.RemoveAccount, request)).table_ids

    async def erase_from_tables(self, account_id: str, table_ids: Sequence[str]) -> list[str]:
        """Returns those to try again."""
        request = table_data_pb2.EraseFromTablesRequest(
            account_id=account_id, table_ids=table_ids[:MAX_TABLES]
        )
        response = await self._tables.call(
            self._table_data.EraseFromTables, request, _TIMEOUT_SECONDS, _away
        )
        return [*response.unfinished_table_ids, *table_ids[MAX_TABLES:]]

    async def tables_of(self, account_id: str) -> Sequence[ListedTable]:
        request = api.ReadSeatsRequest(account_id=account_id)
        return (await self._call(self._stub.ReadSeats, request)).tables

    async def all_tables(self, query: admin_pb2.ListTablesRequest) -> admin_pb2.ListTablesResponse:
        return (await self._call(self._stub.ReadTables, api.ReadTablesRequest(query=query))).page

    async def set_maintenance(self, asked: admin_pb2.SetMaintenanceRequest, operator: str) -> int:
        """Returns how many matches are still running."""
        request = api.StoreMaintenanceRequest(maintenance=asked, operator=operator)
        return (await self._call(self._stub.StoreMaintenance, request)).live_tables

    async def disqualify(self, account_id: str, tournament_id: str) -> None:
        request = api.DisqualifyRequest(account_id=account_id, tournament_id=tournament_id)
        await self._call(self._stub.Disqualify, request)

    async def activity(self) -> api.ReadActivityResponse:
        request = api.ReadActivityRequest()
        return await self._matchmaker.call(self._stub.ReadActivity, request, _LOOK_SECONDS, _away)

    async def are_tables_ready(self) -> bool:
        check = health_pb2_grpc.HealthStub(self._tables.channel).Check  # type: ignore[attr-defined]
        try:
            health = await check(health_pb2.HealthCheckRequest(), timeout=_LOOK_SECONDS)
        except grpc.RpcError:
            return False
        return bool(health.status == health_pb2.HealthCheckResponse.SERVING)

    async def tournaments_of(self, account_id: str) -> AsyncGenerator[AccountTournament, None]:
        stream = self._stub.ExportTournaments(
            api.ExportTournamentsRequest(account_id=account_id),
            metadata=self._matchmaker.metadata,
            timeout=_EXPORT_SECONDS,
        )
        try:
            async for response in stream:
                yield response.tournament
        except grpc.RpcError:
            raise _away() from None
        finally:
            stream.cancel()

    async def _call(
        self, method: grpc.aio.UnaryUnaryMultiCallable[Request, Response], request: Request
    ) -> Response:
        return await self._matchmaker.call(method, request, _TIMEOUT_SECONDS, _away, *_PASSED_ON)


def _away() -> Refused:
    return Refused(Reason.TABLES_UNAVAILABLE, "Live play cannot be reached just now.", 1)
