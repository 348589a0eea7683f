"""The matchmaker's calls to the archive. Each raises `Refused` while the archive is away."""

from collections.abc import AsyncGenerator, Sequence

import grpc

from bura.internal.v1 import archiving_pb2 as api
from bura.internal.v1 import archiving_pb2_grpc, tournament_data_pb2, tournament_data_pb2_grpc
from bura.v1.archive_pb2 import AuditEntry
from bura.v1.standings_pb2 import FinishedMatch
from bura_serving.auth.peers import Peer, Request, Response
from bura_serving.refusals import Reason, players_unavailable

_TIMEOUT_SECONDS = 4
_EXPORT_SECONDS = 3600


class Archive:
    def __init__(self, peer: Peer) -> None:
        self._peer = peer
        self._stub = archiving_pb2_grpc.ArchiveServiceStub(peer.channel)
        self._tournaments = tournament_data_pb2_grpc.TournamentDataServiceStub(peer.channel)

    async def matches(self, request: api.ListPlayerMatchesRequest) -> api.ListPlayerMatchesResponse:
        return await self._call(self._stub.ListPlayerMatches, request)

    async def store_rating_changes(self, matches: Sequence[FinishedMatch]) -> set[str]:
        """Returns the ids of the matches that it does not have yet."""
        request = api.StoreRatingChangesRequest(
            matches=[
                api.RatingChanges(table_id=each.table.id, changes=each.rating_changes)
                for each in matches
            ]
        )
        return set((await self._call(self._stub.StoreRatingChanges, request)).missing_table_ids)

    async def export(self, account_id: str) -> AsyncGenerator[api.ExportPlayerResponse, None]:
        stream = self._stub.ExportPlayer(
            api.ExportPlayerRequest(account_id=account_id),
            metadata=self._peer.metadata,
            timeout=_EXPORT_SECONDS,
        )
        try:
            async for response in stream:
                yield response
        except grpc.RpcError:
            raise players_unavailable() from None
        finally:
            stream.cancel()

    async def erase(self, account_id: str) -> None:
        request = api.EraseAccountRequest(account_id=account_id)
        while not (await self._call(self._stub.EraseAccount, request)).done:
            pass

    async def append_audit_entries(self, entries: Sequence[AuditEntry]) -> None:
        request = api.AppendAuditEntriesRequest(entries=entries)
        await self._call(self._stub.AppendAuditEntries, request)

    async def audit_entries(
        self, request: api.ListAuditEntriesRequest
    ) -> api.ListAuditEntriesResponse:
        return await self._call(self._stub.ListAuditEntries, request)

    async def store_tournament(self, request: tournament_data_pb2.StoreTournamentRequest) -> None:
        await self._call(self._tournaments.StoreTournament, request)

    async def tournament(
        self, request: tournament_data_pb2.ReadTournamentRequest
    ) -> tournament_data_pb2.ReadTournamentResponse:
        return await self._call(self._tournaments.ReadTournament, request)

    async def tournaments(
        self, request: tournament_data_pb2.ReadTournamentsRequest
    ) -> tournament_data_pb2.ReadTournamentsResponse:
        return await self._call(self._tournaments.ReadTournaments, request)

    async def _call(
        self, method: grpc.aio.UnaryUnaryMultiCallable[Request, Response], request: Request
    ) -> Response:
        return await self._peer.call(
            method, request, _TIMEOUT_SECONDS, players_unavailable, Reason.MALFORMED_REQUEST
        )
