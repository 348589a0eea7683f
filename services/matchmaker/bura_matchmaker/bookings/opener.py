"""The calls to tables about bookings. The idempotent CreateTable is retried until it succeeds."""

import asyncio
from contextlib import suppress

import grpc

from bura.internal.v1 import hosting_pb2, hosting_pb2_grpc
from bura.v1 import game_pb2, table_pb2
from bura_matchmaker.bookings.booking import Booking
from bura_matchmaker.bookings.store import BookingStore
from bura_serving.auth.peers import Peer, Request, Response
from bura_serving.refusals import Reason, Refused
from bura_serving.runtime.tasks import report_failure

_TIMEOUT_SECONDS = 2.5
_SWEEP_SECONDS = 0.5
_REPLICAS_TRIED = 3

_CANNOT_START = (
    Reason.BAD_RECORD,
    Reason.CANNOT_TAKE_BACK,
    Reason.NOT_YOUR_TABLE,
    Reason.TABLE_DAMAGED,
    Reason.TABLE_NOT_FOUND,
)
"""Why a practice table is refused for good."""


class Opener:
    def __init__(self, store: BookingStore, tables: Peer) -> None:
        self._store = store
        self._tables = tables
        self._hosting = hosting_pb2_grpc.HostingServiceStub(tables.channel)

    async def open(self, booking: Booking, drop_if_full: bool = False) -> Booking:
        final_reasons = _CANNOT_START if booking.terms.practice else ()
        request = hosting_pb2.CreateTableRequest(
            table=booking.as_table(),
            options=booking.as_table_options(),
            record_json=booking.terms.record_json,
        )
        try:
            opened = await self._call(self._hosting.CreateTable, request, *final_reasons)
        except Refused as refusal:
            if refusal.reason is Reason.SERVICE_FULL:
                await self._store.back_off(booking.table_id if drop_if_full else "")
            elif refusal.reason in final_reasons:
                await self._store.release(booking.table_id)
            raise
        if opened.HasField("result"):
            await self._store.release(booking.table_id, opened.result)
        else:
            await self._store.confirm(booking.table_id, opened.table.secret_hash)
        return booking._replace(secret_hash=opened.table.secret_hash)

    async def try_to_open(self, booking: Booking) -> bool:
        """If it fails, `keep_opening` tries again."""
        try:
            return bool(await self.open(booking))
        except Refused:
            return False
        except Exception as error:  # The rest of the sweep goes on.
            report_failure(error)
            return False

    async def describe(self, table_id: str) -> hosting_pb2.DescribeTableResponse:
        request = hosting_pb2.DescribeTableRequest(table_id=table_id)
        return await self._call(self._hosting.DescribeTable, request, Reason.TABLE_NOT_FOUND)

    async def remove_player(
        self, booking: Booking, account_id: str, removal: game_pb2.Removal.ValueType, cancel: bool
    ) -> None:
        if not booking.secret_hash:
            await self.open(booking)
        request = hosting_pb2.RemovePlayerRequest(
            table_id=booking.table_id, account_id=account_id, removal=removal, cancel=cancel
        )
        await self._call(self._hosting.RemovePlayer, request)

    async def plan_fork(self, request: hosting_pb2.PlanForkRequest) -> table_pb2.Table:
        reasons = Reason.ARCHIVE_UNAVAILABLE, *_CANNOT_START
        return (await self._call(self._hosting.PlanFork, request, *reasons)).table

    async def keep_opening(self) -> None:
        """Retries the bookings left unopened by a matchmaker's crash or the tables' outage."""
        opened = 0
        while True:
            with suppress(Refused):
                due = await self._store.sweep(opened)
                opened = sum(await asyncio.gather(*map(self.try_to_open, due)))
            await asyncio.sleep(_SWEEP_SECONDS)

    async def _call(
        self,
        method: grpc.aio.UnaryUnaryMultiCallable[Request, Response],
        request: Request,
        *passed_on: Reason,
    ) -> Response:
        """Each try goes to the next replica, so one that is full does not stop the rest."""
        for _ in range(_REPLICAS_TRIED):
            try:
                return await method(
                    request, metadata=self._tables.metadata, timeout=_TIMEOUT_SECONDS
                )
            except grpc.RpcError as error:
                refusal = Refused.passed_on(
                    error, _tables_unavailable(), Reason.SERVICE_FULL, *passed_on
                )
                if refusal.reason is not Reason.SERVICE_FULL:
                    break
        raise refusal


def _tables_unavailable() -> Refused:
    return Refused(Reason.TABLES_UNAVAILABLE, "No table can be opened just now.", retry_after=0.25)
