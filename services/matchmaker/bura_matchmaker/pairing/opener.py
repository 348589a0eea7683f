"""Turns bookings into tables, repeating the step until it is confirmed."""

import asyncio
from contextlib import suppress

import grpc

from bura.internal.v1 import hosting_pb2, hosting_pb2_grpc
from bura.v1 import table_pb2
from bura_matchmaker.pairing.store import Booking, PairingStore
from bura_serving.peers import Peer
from bura_serving.refusals import Reason, Refused
from bura_wire.terms import level_to_proto, rules_to_proto

_CALL_SECONDS = 2.5
_SWEEP_SECONDS = 0.5


class Opener:
    def __init__(self, store: PairingStore, tables: Peer) -> None:
        self._store = store
        self._tables = tables
        self._hosting = hosting_pb2_grpc.HostingServiceStub(tables.channel)

    async def open(self, booking: Booking) -> Booking:
        request = hosting_pb2.CreateTableRequest(
            table_id=booking.table_id,
            rules=rules_to_proto(booking.terms.rules),
            players=[
                table_pb2.Player(account_id=player.id, name=player.name, computer=not player.id)
                for player in booking.players
            ],
            clock=booking.terms.clock,
            computer_pace_ms=booking.terms.computer_pace_ms,
            computer_level=level_to_proto(booking.terms.computer_level),
        )
        try:
            opened = await self._hosting.CreateTable(
                request, metadata=self._tables.metadata, timeout=_CALL_SECONDS
            )
        except grpc.RpcError:
            raise Refused(
                Reason.TABLES_UNAVAILABLE, "No table can be opened just now.", retry_after=0.25
            ) from None
        if opened.HasField("result"):
            await self._store.release(booking.table_id)
        else:
            await self._store.confirm(booking.table_id, opened.table.secret_hash)
        return booking._replace(secret_hash=opened.table.secret_hash)

    async def keep_opening(self) -> None:
        """Finishes what a matchmaker that died, or found the tables away, left undone."""
        while True:
            with suppress(Refused):
                await asyncio.gather(*map(self._try_to_open, await self._store.sweep()))
            await asyncio.sleep(_SWEEP_SECONDS)

    async def _try_to_open(self, booking: Booking) -> None:
        with suppress(Refused):
            await self.open(booking)
