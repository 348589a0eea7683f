"""The archive's side of a backup and of a restore, over its API."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import grpc

from bura.internal.v1 import archiving_pb2 as api
from bura.internal.v1 import archiving_pb2_grpc
from bura.v1.archive_pb2 import AuditEntry
from bura_cli.failure import Failure
from bura_serving.auth.channels import channel_to
from bura_serving.auth.peers import Peer
from bura_serving.auth.tokens import Tokens

_FIRST_BACKUP_ID = "first-backup"
_CALL_SECONDS = 30


class ArchiveLocation(NamedTuple):
    address: str
    secret: str
    ca: Path | None = None
    is_optional: bool = False
    """Whether a server that has no archive may be at that address, as a `bura up` may."""


class ArchiveFailed(Failure):
    def __init__(self, address: str, error: grpc.aio.AioRpcError) -> None:
        super().__init__(f"The archive at {address} failed: {str(error.details()).rstrip('.')}.")
        self.code = error.code()


class Archive:
    def __init__(self, peer: Peer) -> None:
        self._peer = peer
        self._stub = archiving_pb2_grpc.ArchiveBackupServiceStub(peer.channel)
        self._audit = archiving_pb2_grpc.ArchiveServiceStub(peer.channel)

    async def answers(self) -> bool:
        """False if the server has no archive, or has another secret."""
        call = self._stub.DumpTables(api.DumpTablesRequest(), metadata=self._peer.metadata)
        try:
            await call.read()
        except grpc.aio.AioRpcError as error:
            if error.code() not in (grpc.StatusCode.UNIMPLEMENTED, grpc.StatusCode.UNAUTHENTICATED):
                raise
            return False
        finally:
            call.cancel()
        return True

    async def identity(self, operator: str) -> str | None:
        """The time of the audit entry for its first backup, which this call may make.

        Nothing prunes the audit log, so the entry is lost only with the database, and comes back
        with a restore. None if there is no such entry, and the database takes no writes.
        """
        if found := await self._first_backup():
            return found
        entry = AuditEntry(
            id=_FIRST_BACKUP_ID,
            operator=operator,
            action="backup",
            detail="the first of this archive into a folder",
        )
        entry.made_at.GetCurrentTime()
        with suppress(grpc.aio.AioRpcError):
            await self._audit.AppendAuditEntries(
                api.AppendAuditEntriesRequest(entries=[entry]),
                metadata=self._peer.metadata,
                timeout=_CALL_SECONDS,
            )
        return await self._first_backup()

    async def _first_backup(self) -> str | None:
        request = api.ListAuditEntriesRequest(page_size=100)
        while True:
            page = await self._audit.ListAuditEntries(
                request, metadata=self._peer.metadata, timeout=_CALL_SECONDS
            )
            for entry in page.entries:
                if entry.id == _FIRST_BACKUP_ID:
                    return str(entry.made_at.ToJsonString())
            if not page.next_page_token:
                return None
            request.page_token = page.next_page_token

    def dump(self) -> AsyncIterator[api.DumpTablesResponse]:
        """The dump is of a moment before its first response."""
        return aiter(self._stub.DumpTables(api.DumpTablesRequest(), metadata=self._peer.metadata))

    def load(self) -> "Load":
        return Load(self._stub.LoadTables(metadata=self._peer.metadata))


class Load:
    """One transaction, which changes nothing unless it is committed."""

    def __init__(
        self, call: grpc.aio.StreamStreamCall[api.LoadTablesRequest, api.LoadTablesResponse]
    ) -> None:
        self._call = call

    async def begin(self, replace: bool) -> None:
        await self._ask(api.LoadTablesRequest(begin=api.BeginLoad(replace=replace)))

    async def add(self, piece: bytes) -> None:
        await self._send(api.LoadTablesRequest(piece=piece))

    async def finish(self) -> api.LoadTablesResponse:
        return await self._ask(api.LoadTablesRequest(finish=True))

    async def commit(self) -> None:
        await self._ask(api.LoadTablesRequest(commit=True))

    async def _send(self, request: api.LoadTablesRequest) -> None:
        try:
            await self._call.write(request)
        except (asyncio.InvalidStateError, grpc.aio.AioRpcError):
            await self._call.read()  # It raises the archive's own reason.
            raise

    async def _ask(self, request: api.LoadTablesRequest) -> api.LoadTablesResponse:
        await self._send(request)
        answer = await self._call.read()
        if not isinstance(answer, api.LoadTablesResponse):
            raise Failure("The archive ended the restore without an answer.")
        return answer


@asynccontextmanager
async def reach_archive(where: ArchiveLocation | None) -> AsyncIterator[Archive | None]:
    if where is None:
        yield None
        return
    tls = grpc.ssl_channel_credentials(where.ca.read_bytes()) if where.ca else None
    peer = Peer(channel_to(where.address, tls), Tokens(where.secret), "backup")
    try:
        archive = Archive(peer)
        yield archive if not where.is_optional or await archive.answers() else None
    except grpc.aio.AioRpcError as error:
        raise ArchiveFailed(where.address, error) from None
    finally:
        await peer.close()


def describe_rows(counts: Sequence[api.RowCount]) -> str:
    matches = sum(count.rows for count in counts if count.table == "matches")
    return f"the archive's {matches:,} {'match' if matches == 1 else 'matches'}"
