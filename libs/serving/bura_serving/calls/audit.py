"""Operators' actions, on their way to the audit log.

They wait in Redis, so that an operator can still act on live play while the database is away.
"""

import asyncio
import secrets
from contextlib import suppress

from bura.internal.v1 import moderation_pb2, moderation_pb2_grpc
from bura.v1.archive_pb2 import AuditEntry
from bura_serving.auth.peers import Peer
from bura_serving.auth.tokens import Identity
from bura_serving.calls.text import clean_text
from bura_serving.redis.client import Redis
from bura_serving.redis.script import Script
from bura_serving.refusals import Reason, Refused, players_unavailable

_AUDIT = Script(__file__, "audit", when_full=True)  # An operator must be able to free space.
_KEYS = ["bura:{audit}:outbox"]
_BATCH_SIZE = 25
_MAX_OPERATOR_LENGTH, _MAX_REASON_LENGTH = 64, 200
_TIMEOUT_SECONDS = 1
_RETRY_SECONDS = 2


def reason_given(text: str, caller: Identity) -> str:
    """Staff must give one. Whoever holds the secret need not, since scripts use it."""
    reason = clean_text(text, "A reason", _MAX_REASON_LENGTH)
    if caller.is_staff and not reason:
        raise Refused(Reason.REASON_NEEDED, "Give a reason, for the audit log.")
    return reason


def with_reason(detail: str, reason: str) -> str:
    return ": ".join(filter(None, (detail, reason)))


def audit_entry(
    operator: str, action: str, account_id: str = "", table_id: str = "", detail: str = ""
) -> AuditEntry:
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
    return entry


class AuditLog:
    def __init__(self, redis: Redis, players: Peer) -> None:
        self._redis = redis
        self._players = players
        self._stub = moderation_pb2_grpc.ModerationServiceStub(players.channel)

    async def record(
        self, operator: str, action: str, account_id: str = "", table_id: str = "", detail: str = ""
    ) -> None:
        entry = audit_entry(operator, action, account_id, table_id, detail)
        await self._redis.run(_AUDIT, _KEYS, "add", entry.SerializeToString(), durable=True)
        await self._forward()

    async def keep_forwarding(self) -> None:
        while True:
            await self._forward()
            await asyncio.sleep(_RETRY_SECONDS)

    async def _forward(self) -> None:
        if not self._redis.watch.is_own_store:
            return
        with suppress(Refused):
            while stored := await self._redis.run(_AUDIT, _KEYS, "list", _BATCH_SIZE):
                entries = map(AuditEntry.FromString, stored)
                request = moderation_pb2.RecordActionsRequest(entries=entries)
                await self._players.call(
                    self._stub.RecordActions, request, _TIMEOUT_SECONDS, players_unavailable
                )
                await self._redis.run(_AUDIT, _KEYS, "remove", *stored)
