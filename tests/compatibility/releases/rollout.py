"""A replica of each service from the last release, and one from this tree, on one Redis."""

import asyncio
from typing import NamedTuple

import bura_client
from tests.support.deployment import Deployment, target
from tests.support.lobby import Lobby
from tests.support.processes import Process


class Replicas(NamedTuple):
    table: Process
    matchmaker: Process
    coach: Process


class Rollout:
    """Each replica calls its peers of both releases. A test starts only those that it wants."""

    def __init__(self, exits, folder, redis, released):
        self._exits = exits
        self._old = Deployment(folder / "old", redis, program=released.bura)
        self._new = Deployment(folder / "new", redis)
        self.old, self.new = Replicas(*self._old.processes), Replicas(*self._new.processes)
        addresses = {
            f"{name}_address": target(pair)
            for name, *pair in zip(Replicas._fields, self.old, self.new, strict=True)
        }
        for process in (*self.old, *self.new):
            process.log.touch()
            process.settings = process.settings | addresses

    async def start(self, *processes):
        await asyncio.gather(*(process.start() for process in processes))

    async def player(self, matchmaker, table, same_as=None):
        """A client of just those two replicas, with a new account or with another client's."""
        client = await self._exits.enter_async_context(
            bura_client.connect(matchmaker.address, table_server=table.address, patience=60)
        )
        if same_as:
            await client.sign_in_with_token(same_as.credentials.refresh_token)
        else:
            await client.sign_in_as_guest()
        return client

    def lobby(self, matchmaker, client):
        return Lobby(self._exits, matchmaker, client)

    def finish(self):
        """An old replica may fail a call about a house table. Its background work may not fail."""
        for process in (*self.old, *self.new):
            process.kill()
        assert not self._new.failures_logged
        assert not [line for line in self._old.failures_logged if "call failed" not in line]
