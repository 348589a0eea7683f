"""Who is present or online, as leases in Redis that each matchmaker renews for its own callers."""

import asyncio
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager

from bura.v1 import account_pb2
from bura_matchmaker.keys import SCRIPT_KEYS
from bura_matchmaker.presence.lua import PRESENCE_LUA
from bura_serving.auth.tokens import Identity
from bura_serving.redis.client import Redis
from bura_serving.redis.script import Script
from bura_serving.refusals import Refused

_PRESENCE = Script(__file__, *PRESENCE_LUA, "leases", when_full=True)
_FLUSH_SECONDS, _SWEEP_SECONDS = 0.2, 1
_BATCH_SIZE = 250
_RENEWALS_PER_LEASE = 3
_GRACE_SHARE = 0.4
"""Of a lease: what is left of it when an account's stream closes. It outlasts a renewal, so another
matchmaker's stream keeps the account present."""
_KINDS = ("present", "online", "bot")


class Presence:
    def __init__(self, redis: Redis, lease_seconds: float) -> None:
        self._redis = redis
        self._lease_seconds = lease_seconds
        self._streams: dict[str, Counter[str]] = {kind: Counter() for kind in _KINDS}
        self._unwritten: dict[str, set[str]] = {kind: set() for kind in ("left", *_KINDS)}

    def note_call(self, caller: Identity) -> None:
        self._unwritten["present"].add(caller.id)

    @contextmanager
    def holding(self, account_id: str, kind: str = "present") -> Iterator[None]:
        """For the life of a stream. Its lease then runs out as that of any call does."""
        streams = self._streams[kind]
        streams[account_id] += 1
        self._unwritten[kind].add(account_id)
        try:
            yield
        finally:
            streams[account_id] -= 1
            if not streams[account_id]:
                del streams[account_id]

    @contextmanager
    def watching(self, caller: Identity, is_away: bool) -> Iterator[None]:
        """For an account's own stream, whose end says that its player has gone."""
        if is_away and caller.id not in self._streams["present"]:
            self._unwritten["present"].discard(caller.id)
        try:
            with ExitStack() as held:
                held.enter_context(self.holding(caller.id, "online" if is_away else "present"))
                if caller.kind == account_pb2.ACCOUNT_KIND_BOT:
                    held.enter_context(self.holding(caller.id, "bot"))
                yield
        finally:
            self._unwritten["left"].add(caller.id)
            for kind, streams in self._streams.items():
                change = set.add if caller.id in streams else set.discard
                change(self._unwritten[kind], caller.id)

    async def bots(self) -> list[str]:
        found = await self._redis.run(_PRESENCE, SCRIPT_KEYS, "list bots", 0)
        return sorted(each.decode() for each in found)

    async def keep_renewing(self) -> None:
        """After a start or an outage, it gives the others time to renew before it sweeps."""
        renew_at, sweep_at = 0.0, time.monotonic() + self._lease_seconds
        while True:
            try:
                if time.monotonic() >= renew_at:
                    renew_at = time.monotonic() + self._lease_seconds / _RENEWALS_PER_LEASE
                    for kind, streams in self._streams.items():
                        self._unwritten[kind].update(streams)
                await self._write_all()
                if time.monotonic() >= sweep_at:
                    sweep_at = time.monotonic() + _SWEEP_SECONDS
                    await self._redis.run(_PRESENCE, SCRIPT_KEYS, "sweep", 0)
            except Refused:
                renew_at, sweep_at = 0, time.monotonic() + self._lease_seconds
            await asyncio.sleep(_FLUSH_SECONDS)

    async def _write_all(self) -> None:
        unwritten, self._unwritten = self._unwritten, {kind: set() for kind in self._unwritten}
        for kind, accounts in unwritten.items():
            await self._write(kind, accounts)

    async def _write(self, kind: str, accounts: Iterable[str]) -> None:
        lease_ms = int(self._lease_seconds * 1000 * (_GRACE_SHARE if kind == "left" else 1))
        ids = list(accounts)
        for start in range(0, len(ids), _BATCH_SIZE):
            batch = ids[start : start + _BATCH_SIZE]
            await self._redis.run(_PRESENCE, SCRIPT_KEYS, kind, lease_ms, *batch)
