"""Turns bookings into tables, retrying the idempotent CreateTable until it succeeds."""

import asyncio
from contextlib import suppress

import grpc

from bura.internal.v1 import hosting_pb2, hosting_pb2_grpc
from bura_matchmaker.pairing.booking import Booking
from bura_matchmaker.pairing.store import PairingStore
from bura_serving.auth.peers import Peer
from bura_serving.refusals import Reason, Refused

_TIMEOUT_SECONDS = 2.5
_SWEEP_SECONDS = 0.5
_REPLICAS_TRIED = 3


class Opener:
    def __init__(self, store: PairingStore, tables: Peer) -> None:
        self._store = store
        self._tables = tables
        self._hosting = hosting_pb2_grpc.HostingServiceStub(tables.channel)

    async def open(self, booking: Booking, drop_if_full: bool = False) -> Booking:
        try:
            opened = await self._create(hosting_pb2.CreateTableRequest(table=booking.as_table()))
        except Refused as refusal:
            if refusal.reason is Reason.SERVICE_FULL:
                await self._store.back_off(booking.table_id if drop_if_full else "")
            raise
        if opened.HasField("result"):
            await self._store.release(booking.table_id)
        else:
            await self._store.confirm(booking.table_id, opened.table.secret_hash)
        return booking._replace(secret_hash=opened.table.secret_hash)

    async def describe(self, table_id: str) -> hosting_pb2.DescribeTableResponse:
        request = hosting_pb2.DescribeTableRequest(table_id=table_id)
        try:
            return await self._hosting.DescribeTable(
                request, metadata=self._tables.metadata, timeout=_TIMEOUT_SECONDS
            )
        except grpc.RpcError as error:
            raise Refused.passed_on(error, _tables_unavailable(), Reason.TABLE_NOT_FOUND) from None

    async def keep_opening(self) -> None:
        """Retries the bookings left unopened by a matchmaker's crash or the tables' outage."""
        opened = 0
        while True:
            with suppress(Refused):
                due = await self._store.sweep(opened)
                opened = sum(await asyncio.gather(*map(self._try_to_open, due)))
            await asyncio.sleep(_SWEEP_SECONDS)

    async def _create(
        self, request: hosting_pb2.CreateTableRequest
    ) -> hosting_pb2.CreateTableResponse:
        """Each try goes to the next replica, so one that is full does not stop the others."""
        for _ in range(_REPLICAS_TRIED):
            try:
                return await self._hosting.CreateTable(
                    request, metadata=self._tables.metadata, timeout=_TIMEOUT_SECONDS
                )
            except grpc.RpcError as error:
                refusal = Refused.passed_on(error, _tables_unavailable(), Reason.SERVICE_FULL)
                if refusal.reason is not Reason.SERVICE_FULL:
                    break
        raise refusal

    async def _try_to_open(self, booking: Booking) -> bool:
        with suppress(Refused):
            return bool(await self.open(booking))
        return False


def _tables_unavailable() -> Refused:
    return Refused(Reason.TABLES_UNAVAILABLE, "No table can be opened just now.", retry_after=0.25)
