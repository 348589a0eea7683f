"""A worker's accounts, multiplexed over connections at a set number each."""

from collections import Counter
from contextlib import AsyncExitStack

import grpc

import bura_client
from bura_client import Client
from bura_loadtest.gateway.channel import connect_to_gateway
from bura_loadtest.plan import Plan, Target, Transport

RETRY_SECONDS = 45
"""A call or a stream that has not worked for this long is an error."""

_CONNECTION_GROUPS = 5
"""One for each of four seats, and one for the spectators."""


class AccountPool:
    def __init__(self, target: Target, plan: Plan, exits: AsyncExitStack) -> None:
        self._target = target
        self._transport = plan.transport
        self._per_connection = plan.players_per_connection
        self._exits = exits
        self._latest_connections: dict[int, Client] = {}
        self._counts: Counter[int] = Counter()

    async def new_account(self, place: int) -> Client:
        """Accounts in different places at a table never share a connection."""
        place = min(place, _CONNECTION_GROUPS - 1)
        if self._counts[place] % self._per_connection:
            client = self._latest_connections[place].another()
            self._exits.push_async_callback(client.close)
        else:
            client = self._latest_connections[place] = await self._connect(place)
        self._counts[place] += 1
        name = f"Load {self._counts.total()}"
        if self._target.ordinary_guests:
            await client.sign_in_as_guest(name)
        else:
            await client.sign_in_for_load_test(name, token=self._target.token)
        return client

    async def _connect(self, place: int) -> Client:
        target = self._target
        if self._transport != Transport.GRPC:
            return await self._exits.enter_async_context(
                connect_to_gateway(
                    target.gateway,
                    uses_socket=self._transport == Transport.WEBSOCKET,
                    ca_pem=target.ca_pem,
                    patience=RETRY_SECONDS,
                )
            )
        tls = grpc.ssl_channel_credentials(target.ca_pem.encode()) if target.ca_pem else target.tls
        table_servers = target.table_servers or [target.server]
        connecting = bura_client.connect(
            target.server,
            table_server=table_servers[place % len(table_servers)],
            coach_server=target.coach_server,
            players_server=target.players_server,
            tls=tls,
            patience=RETRY_SECONDS,
            own_connection=True,
        )
        return await self._exits.enter_async_context(connecting)
