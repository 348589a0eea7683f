"""The archive: the finished matches that the players service keeps."""

from collections.abc import AsyncIterator, Sequence
from typing import NamedTuple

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


class Receipt(NamedTuple):
    confirm_in: float
    """Seconds until the match is there to stay, or 0 if it is."""
    erased_ids: Sequence[str]
    """Those of its accounts that are deleted."""


class Archive:
    def __init__(self, peer: Peer) -> None:
        self._peer = peer
        self._stub = archiving_pb2_grpc.ArchiveServiceStub(peer.channel)

    async def store(self, request: api.StoreMatchRequest) -> Receipt:
        try:
            response: api.StoreMatchResponse = await self._stub.StoreMatch(
                request, metadata=self._peer.metadata, timeout=_WRITE_SECONDS
            )
        except grpc.aio.AioRpcError as error:
            if error.code() in (grpc.StatusCode.INVALID_ARGUMENT, grpc.StatusCode.INTERNAL):
                raise MatchRejected(error.details()) from None
            raise players_unavailable() from None
        return _receipt(response)

    async def confirm(self, table_id: str) -> Receipt | None:
        """None if the match is not there."""
        request = api.ConfirmMatchRequest(table_id=table_id)
        response = await self._find(self._stub.ConfirmMatch, request)
        return _receipt(response) if response else None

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


def _receipt(response: api.StoreMatchResponse | api.ConfirmMatchResponse) -> Receipt:
    return Receipt(response.confirm_after_ms / 1000, response.erased_account_ids)


def nameless_log(entries: list[bytes]) -> bytes:
    """For the archive, which erases names and cannot read a log."""
    return with_names(frames_of(entries), lambda seat, account_id: "")


def log_of(archived: api.GetMatchResponse) -> bytes:
    """As frames, with the names that the archive has now."""
    players = archived.match.table.players
    return with_names(archived.details.log, lambda seat, account_id: players[seat].name)
