"""No help for an account that is seated in a rated match."""

import asyncio
import math
import time
from collections import Counter
from contextlib import suppress

from bura.internal.v1 import access_pb2, access_pb2_grpc
from bura_serving.auth.peers import Peer
from bura_serving.calls.limits import RATED_SEATS_TRUSTED_SECONDS
from bura_serving.refusals import Reason, Refused

_HEARTBEAT_SECONDS = 0.3
_PATIENCE_SECONDS = 0.5
"""For the next heartbeat, so that a short stall refuses nobody."""


class FairPlay:
    """Follows the matchmaker's feed of rated tables.

    The coach asks for each heartbeat, and counts its trust from when it asked. A heartbeat that was
    pushed could have been held up on the way, and would then vouch for seats that have changed.
    """

    def __init__(self, matchmaker: Peer) -> None:
        self._matchmaker = matchmaker
        self._stub = access_pb2_grpc.AccessServiceStub(matchmaker.channel)
        self._tables: dict[str, list[str]] = {}
        self._seats: Counter[str] = Counter()
        self._trusted_until = -math.inf
        self._heartbeat = asyncio.Event()

    async def check(self, account_id: str) -> None:
        if not self._is_trusted:
            await self._until_trusted()
        if account_id in self._seats:
            sentence = "The coach is silent until your rated or tournament match is over."
            raise Refused(Reason.RATED_MATCH, sentence)

    async def keep_following(self) -> None:
        request = access_pb2.ListRatedTablesRequest()
        while True:
            asked_at = time.monotonic()
            with suppress(Refused):
                page = await self._matchmaker.call(
                    self._stub.ListRatedTables, request, RATED_SEATS_TRUSTED_SECONDS, _seats_unknown
                )
                self._take(page)
                request.cursor.CopyFrom(page.cursor)
                if page.more:
                    continue
                self._trusted_until = asked_at + RATED_SEATS_TRUSTED_SECONDS
                self._heartbeat.set()
            await asyncio.sleep(asked_at + _HEARTBEAT_SECONDS - time.monotonic())

    @property
    def _is_trusted(self) -> bool:
        return time.monotonic() < self._trusted_until

    async def _until_trusted(self) -> None:
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                while not self._is_trusted:
                    self._heartbeat.clear()
                    await self._heartbeat.wait()
        except TimeoutError:
            raise _seats_unknown() from None

    def _take(self, page: access_pb2.ListRatedTablesResponse) -> None:
        if page.restarted:
            self._tables, self._seats, self._trusted_until = {}, Counter(), -math.inf
        for table in page.tables:
            self._seats.update(table.account_ids)
            for account_id in self._tables.pop(table.table_id, ()):
                self._seats[account_id] -= 1
                if not self._seats[account_id]:
                    del self._seats[account_id]
            if table.account_ids:
                self._tables[table.table_id] = list(table.account_ids)


def _seats_unknown() -> Refused:
    sentence = "The coach cannot tell who is in a rated match just now. Ask again in a moment."
    return Refused(Reason.RATED_SEATS_UNKNOWN, sentence, retry_after=0.5)
