"""The revocation list: access tokens ended early by a ban, a sign-out or a deletion.

Every process keeps a copy from the feed, so that no call waits on the players service.
"""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from itertools import takewhile

from bura.internal.v1.feed_pb2 import ListChangesResponse, Revocation
from bura_serving.auth.tokens import Identity, token_expired
from bura_serving.refusals import Reason, Refused

NEVER = 253_402_300_799
"""In Unix time, the end of a sanction that has none."""
GRACE_SECONDS = 7 * 86_400
"""How long after its expiry a token may still hold a seat, while the players service is away."""
KEEP_SECONDS = GRACE_SECONDS + 86_400 + 60
"""Until no token that a revocation ends could be taken anyway. A token lasts a day at most."""


def banned(why: str = "", until: float = NEVER) -> Refused:
    facts = {"reason": why} if why else {}
    sentence = f"This account is banned{until_text(until)}. {why}".strip()
    return Refused(Reason.ACCOUNT_BANNED, sentence, metadata=facts | until_facts(until))


def until_text(until: float) -> str:
    when = datetime.fromtimestamp(until, UTC)
    return f" until {when:%Y-%m-%d %H:%M} UTC" if until < NEVER else ""


def until_facts(until: float) -> dict[str, str]:
    when = datetime.fromtimestamp(until, UTC)
    return {"until": when.isoformat(timespec="seconds")} if until < NEVER else {}


class Revocations:
    def __init__(self) -> None:
        self._latest: dict[str, Revocation] = {}
        self._expires_at: dict[str, float] = {}
        self._in_doubt: set[str] = set()
        self._streams: dict[str, dict[asyncio.Timeout, Identity]] = {}

    def check(self, caller: Identity) -> None:
        revocation = self._latest.get(caller.id)
        if revocation and caller.generation < revocation.generation:
            raise banned() if revocation.banned else token_expired()

    def apply(self, revocation: Revocation) -> None:
        account = revocation.account_id
        held = None if account in self._in_doubt else self._latest.get(account)
        if held and held.generation >= revocation.generation:
            return
        self._in_doubt.discard(account)
        self._latest[account] = revocation
        self._expires_at.pop(account, None)  # So that the first to expire stays first.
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

    async def read(self, page: ListChangesResponse) -> None:
        """A restore can lower a generation, so what a restarted feed does not repeat is dropped."""
        if page.restarted:
            self._in_doubt = set(self._latest)
        for change in page.changes:
            if change.HasField("revocation"):
                self.apply(change.revocation)
        if not page.more:
            now = time.monotonic()
            expired = takewhile(lambda each: self._expires_at[each] < now, self._expires_at)
            for account in self._in_doubt | set(expired):
                del self._expires_at[account], self._latest[account]
            self._in_doubt = set()
