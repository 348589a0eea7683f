"""Applies a table's pub/sub notifications to its cache.

Delivery is at most once, so a notification is only a shortcut: any doubt is settled by a sync.
"""

from functools import partial

from bura_table.domain.setup import UnknownFormat
from bura_table.domain.state import BrokenLog, fold
from bura_table.live.audience import Audience
from bura_table.live.cache import TableCache
from bura_table.storage import notifications
from bura_table.storage.notifications import EntriesAppended, PresenceChanged, SyncNeeded
from bura_table.storage.store import TableStore

_MAX_DEFERRED = 32
"""Notifications that may wait for the cache's lock. One sync replaces any more."""


class NotificationListener:
    def __init__(self, cache: TableCache, audience: Audience, store: TableStore) -> None:
        self._cache = cache
        self._audience = audience
        self._subscriptions = store.subscriptions

    def start(self) -> None:
        self._subscriptions.add(self._cache.keys.channel, self._on_notification)

    def stop(self) -> None:
        self._subscriptions.remove(self._cache.keys.channel, self._on_notification)

    def _on_notification(self, payload: bytes | None) -> None:
        """None means that the subscription is new, and so may have missed some."""
        lock = self._cache.lock
        if payload is None or len(lock.deferred) >= _MAX_DEFERRED:
            self._cache.schedule_sync()
        else:
            lock.call_when_free(partial(self._apply, payload))

    def _apply(self, payload: bytes) -> None:
        cache, state = self._cache, self._cache.state
        match notifications.decode(payload):
            case PresenceChanged(connected) if connected != self._audience.attendance.connected:
                cache.schedule_sync()  # It may be older than the last sync, so read again.
            case SyncNeeded():
                cache.schedule_sync()
            case EntriesAppended(length, entries) if state and length >= state.length:
                if entries[-1] != state.entry:
                    try:
                        cache.advance(list(fold(entries, state)))
                    except (BrokenLog, UnknownFormat):  # A gap or a rollback, as a rule.
                        cache.schedule_sync()
