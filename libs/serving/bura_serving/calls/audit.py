"""The audit log of operators' actions, as one service holds it in Redis.

Tables forward theirs to the matchmaker, and the matchmaker to the archive if there is one.
"""

import asyncio
import secrets
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import suppress
from typing import Any

import grpc

from bura.internal.v1 import auditing_pb2, auditing_pb2_grpc
from bura.v1.archive_pb2 import AuditEntry
from bura_serving.auth.peers import Peer
from bura_serving.redis.client import Redis
from bura_serving.redis.script import Script
from bura_serving.refusals import Refused

Forward = Callable[[Sequence[AuditEntry]], Awaitable[object]]
"""Idempotent. Unless the entries are now kept elsewhere, it raises `Refused` or `grpc.RpcError`."""

_AUDIT = Script(__file__, "audit", when_full=True)  # An operator must be able to free space.
_BATCH_SIZE = 25
_TIME_BYTES, _ID_LENGTH = 6, 20
_MAX_OPERATOR_LENGTH = 64
_FORWARD_SECONDS = 1
_RETRY_SECONDS = 2


class AuditLog:
    def __init__(
        self, redis: Redis, service: str, forward: Forward | None, keep_days: float = 0
    ) -> None:
        """Entries stay until `forward` has taken them, or with none for `keep_days`."""
        self._redis = redis
        self._keys = [f"bura:{{audit}}:{service}"]
        self._forward = forward
        self._keep_ms = None if forward else max(1, int(keep_days * 86_400_000))

    async def record(
        self, operator: str, action: str, account_id: str = "", table_id: str = "", detail: str = ""
    ) -> None:
        """`action` is named as the `bura admin` command is."""
        entry = AuditEntry(
            operator=operator[:_MAX_OPERATOR_LENGTH],
            action=action,
            account_id=account_id,
            table_id=table_id,
            detail=detail,
        )
        entry.made_at.GetCurrentTime()
        # The time in the id keeps one millisecond's entries in order.
        entry.id = f"{entry.made_at.ToMicroseconds():014x}{secrets.token_hex(3)}"
        await self.add([entry])
        with suppress(Refused, grpc.RpcError, TimeoutError):  # `keep_forwarding` tries again.
            async with asyncio.timeout(_FORWARD_SECONDS):
                await self._forward_all()

    async def add(self, entries: Sequence[AuditEntry]) -> None:
        """Idempotent."""
        await self._run("change", 0, *map(_stored, entries), durable=True)

    async def before(self, cursor: bytes = b"") -> AsyncIterator[AuditEntry]:
        """Newest first, from the start if `cursor` is empty."""
        while stored := await self._run("list", b"(" + cursor if cursor else b"+", 200):
            for entry in map(_parsed, stored):
                yield entry
            cursor = stored[-1]

    async def erase_details(self, account_id: str) -> None:
        async for entry in self.before():
            if entry.account_id == account_id and entry.detail:
                old = _stored(entry)
                entry.ClearField("detail")
                await self._run("change", 1, old, _stored(entry), durable=True)

    async def keep_forwarding(self) -> None:
        while self._forward:
            with suppress(Refused, grpc.RpcError):
                await self._forward_all()
            await asyncio.sleep(_RETRY_SECONDS)

    async def _forward_all(self) -> None:
        while self._forward and (stored := await self._run("list", "+", _BATCH_SIZE)):
            await self._forward(list(map(_parsed, stored)))
            await self._run("change", len(stored), *stored)

    async def _run(self, action: str, *details: str | bytes | int, durable: bool = False) -> Any:
        oldest_ms = max(0, int(time.time() * 1000) - self._keep_ms) if self._keep_ms else 0
        retention = oldest_ms.to_bytes(_TIME_BYTES), self._keep_ms or ""
        return await self._redis.run(
            _AUDIT, self._keys, *retention, action, *details, durable=durable
        )


def cursor_of(entry: AuditEntry) -> bytes:
    """The same as in the archive's page tokens."""
    return entry.made_at.ToMilliseconds().to_bytes(_TIME_BYTES) + entry.id.encode()


def to_matchmaker(matchmaker: Peer) -> Forward:
    stub = auditing_pb2_grpc.AuditingServiceStub(matchmaker.channel)
    return lambda entries: stub.RecordActions(
        auditing_pb2.RecordActionsRequest(entries=entries), metadata=matchmaker.metadata, timeout=5
    )


def _stored(entry: AuditEntry) -> bytes:
    return cursor_of(entry) + entry.SerializeToString(deterministic=True)


def _parsed(stored: bytes) -> AuditEntry:
    return AuditEntry.FromString(stored[_TIME_BYTES + _ID_LENGTH :])
