"""The revocation list: access tokens ended early by a ban, a sign-out or a deletion.

Every process polls for it and keeps a copy, so that no call waits on the matchmaker.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

import grpc

from bura.internal.v1 import access_pb2, access_pb2_grpc
from bura_serving.auth.peers import Peer
from bura_serving.auth.tokens import Identity, token_expired
from bura_serving.refusals import Reason, Refused

_POLL_SECONDS = 1

Fetch = Callable[[str], Awaitable[access_pb2.ListRevocationsResponse]]


def banned(why: str = "") -> Refused:
    sentence = f"This account is banned. {why}".strip()
    return Refused(Reason.ACCOUNT_BANNED, sentence, metadata={"reason": why} if why else None)


class Revocations:
    def __init__(self) -> None:
        self._latest: dict[str, access_pb2.Revocation] = {}
        self._expires_at: dict[str, float] = {}
        self._streams: dict[str, dict[asyncio.Timeout, Identity]] = {}

    def check(self, caller: Identity) -> None:
        revocation = self._latest.get(caller.id)
        if revocation and caller.generation < revocation.generation:
            raise banned() if revocation.banned else token_expired()

    def apply(self, revocation: access_pb2.Revocation) -> None:
        account = revocation.account_id
        if account in self._latest and self._latest[account].generation >= revocation.generation:
            return
        self._latest[account] = revocation
        self._expires_at[account] = time.monotonic() + revocation.keep_seconds
        for stream, caller in self._streams.get(account, {}).items():
            if caller.generation < revocation.generation and not stream.expired():
                stream.reschedule(0)

    @asynccontextmanager
    async def guarding(self, caller: Identity) -> AsyncIterator[None]:
        """Interrupts its body, with the refusal, as soon as the caller's token is revoked."""
        streams = self._streams.setdefault(caller.id, {})
        try:
            async with asyncio.timeout(None) as stream:
                streams[stream] = caller
                yield
        except TimeoutError:
            self.check(caller)
            raise
        finally:
            del streams[stream]
            if not streams:
                del self._streams[caller.id]

    async def keep_polling(self, fetch: Fetch) -> None:
        cursor = ""
        while True:
            with suppress(grpc.RpcError, Refused):  # Fails open if the matchmaker is down.
                page = await fetch(cursor)
                cursor = page.cursor
                for revocation in page.revocations:
                    self.apply(revocation)
                if page.more:
                    continue
            now = time.monotonic()
            for account in [account for account, at in self._expires_at.items() if at < now]:
                del self._expires_at[account], self._latest[account]
            await asyncio.sleep(_POLL_SECONDS)


def fetch_from(matchmaker: Peer) -> Fetch:
    stub = access_pb2_grpc.AccessServiceStub(matchmaker.channel)
    return lambda cursor: stub.ListRevocations(
        access_pb2.ListRevocationsRequest(cursor=cursor), metadata=matchmaker.metadata, timeout=2
    )
