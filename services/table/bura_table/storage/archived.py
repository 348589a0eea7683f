"""Finished matches in the archive service."""

from collections.abc import AsyncIterator

import grpc
from google.protobuf.timestamp_pb2 import Timestamp

from bura.internal.v1 import archiving_pb2 as api
from bura.internal.v1 import archiving_pb2_grpc
from bura_serving.auth.peers import Peer, Request, Response
from bura_serving.refusals import players_unavailable
from bura_table.storage.packing import frames_of, with_names

_READ_SECONDS, _WRITE_SECONDS = 2, 5


class MatchRejected(Exception):
    """The archive is there, and finds fault with this match."""


class Archive:
    def __init__(self, peer: Peer) -> None:
        self._peer = peer
        self._stub = archiving_pb2_grpc.ArchiveServiceStub(peer.channel)

    async def store(self, request: api.StoreMatchRequest) -> float:
        """Returns the seconds after which to `confirm` it."""
        try:
            response: api.StoreMatchResponse = await self._stub.StoreMatch(
                request, metadata=self._peer.metadata, timeout=_WRITE_SECONDS
            )
        except grpc.aio.AioRpcError as error:
            if error.code() in (grpc.StatusCode.INVALID_ARGUMENT, grpc.StatusCode.INTERNAL):
                raise MatchRejected(error.details()) from None
            raise players_unavailable() from None
        return response.confirm_after_ms / 1000

    async def confirm(self, table_id: str) -> float | None:
        """0 if the match is there to stay, None if it is not there, or else when to ask again."""
        request = api.ConfirmMatchRequest(table_id=table_id)
        response = await self._find(self._stub.ConfirmMatch, request)
        return response.confirm_after_ms / 1000 if response else None

    async def get(self, table_id: str) -> api.GetMatchResponse | None:
        return await self._find(self._stub.GetMatch, api.GetMatchRequest(table_id=table_id))

    async def export(self, since: Timestamp | None) -> AsyncIterator[api.ExportMatchesResponse]:
        request = api.ExportMatchesRequest(since=since)
        call = self._stub.ExportMatches(request, metadata=self._peer.metadata)
        try:
            async for response in call:
                yield response
        except grpc.RpcError:
            raise players_unavailable() from None
        finally:
            call.cancel()

    async def _find(
        self, method: grpc.aio.UnaryUnaryMultiCallable[Request, Response], request: Request
    ) -> Response | None:
        try:
            return await method(request, metadata=self._peer.metadata, timeout=_READ_SECONDS)
        except grpc.aio.AioRpcError as error:
            if error.code() is grpc.StatusCode.NOT_FOUND:
                return None
            raise players_unavailable() from None


def nameless_log(entries: list[bytes]) -> bytes:
    """For the archive, which erases names and cannot read a log."""
    return with_names(frames_of(entries), lambda seat, account_id: "")


def log_of(archived: api.GetMatchResponse) -> bytes:
    """As frames, with the names that the archive has now."""
    players = archived.match.table.players
    return with_names(archived.details.log, lambda seat, account_id: players[seat].name)
