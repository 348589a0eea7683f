"""Guests who sign up while the standby is behind, and so may be lost with the primary."""

from collections import Counter

from tests.support.bots import expecting


class Latecomers:
    def __init__(self, client):
        """The client has reached the service already, and so waits out a fault."""
        self._client = client
        self._refresh_tokens = []

    async def sign_up(self):
        guest = self._client.another()
        await guest.sign_in_as_guest("Latecomer")
        self._refresh_tokens.append(guest.credentials.refresh_token)
        await guest.close()

    async def count(self):
        """One who was lost must be refused plainly, which makes a client sign up again."""
        counts = Counter()
        for token in self._refresh_tokens:
            guest, fate = self._client.another(), "lost in a failover"
            with expecting("REFRESH_TOKEN_INVALID"):
                await guest.sign_in_with_token(token)
                fate = "kept, as the standby caught up"
            counts[f"late sign-ups {fate}"] += 1
            await guest.close()
        return counts
