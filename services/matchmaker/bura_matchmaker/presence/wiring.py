"""Wires presence."""

from bura_matchmaker.presence.notifications import Notifications
from bura_matchmaker.presence.presence import Presence
from bura_serving.redis.client import Redis


class PresenceFeature:
    def __init__(self, redis: Redis, lease_seconds: float) -> None:
        self.leases = Presence(redis, lease_seconds)
        self.notifications = Notifications(redis.subscriptions)
        # A restore changes what every stream shows, and publishes nothing.
        redis.watch.on_restored(self.notifications.notify_all)
        self.loops = [self.leases.keep_renewing]
