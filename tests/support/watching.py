"""An account's stream, as a test reads it."""

import asyncio
from contextlib import aclosing

from tests.support.accounts import PASSWORD, unique_name
from tests.support.waiting import eventually


def id_of(client):
    return client.credentials.account.id


async def as_bot(client):
    await client.register(unique_name("Bot"), PASSWORD, bot=True)
    return client


class Watching:
    """Keeps the latest that a stream has sent."""

    def __init__(self, stream):
        self.latest = None
        self._reading = asyncio.create_task(self._read(stream))

    async def until(self, condition):
        def holds():
            assert not self._reading.done(), self._reading.exception()
            return self.latest is not None and condition(self.latest)

        return await eventually(holds)

    async def invitation(self, code, condition=lambda each: True):
        def found(state):
            return next((i for i in state.invitations if i.code == code and condition(i)), None)

        return await self.until(found)

    async def close(self):
        self._reading.cancel()
        await asyncio.wait([self._reading])
        if not self._reading.cancelled():
            self._reading.exception()

    async def _read(self, stream):
        async with aclosing(stream):
            async for each in stream:
                self.latest = each
