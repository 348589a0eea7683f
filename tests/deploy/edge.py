"""The one TLS address, as players and operators reach it."""

import ssl
from contextlib import asynccontextmanager

import grpc
import httpx

import bura_client
from bura.v1.archive_pb2 import StreamResultsRequest
from bura.v1.archive_pb2_grpc import ArchiveAdminServiceStub
from bura.v1.table_pb2 import GetTableRequest
from bura.v1.table_pb2_grpc import TableServiceStub
from bura_loadtest.gateway.channel import connect_to_gateway
from bura_serving.auth.tokens import Identity, Role, Tokens
from tests.services.gateway.calling import Caller
from tests.support.playing import bearer, view_where
from tests.support.waiting import eventually


class Edge:
    HOST = "edge"
    ADDRESS = f"{HOST}:8443"

    def __init__(self, secrets):
        self.certificate = secrets / "tls.crt"
        self.secrets = dict(
            each.split("=", 1) for each in (secrets / "bura.env").read_text().split()
        )
        self._credentials = grpc.ssl_channel_credentials(self.certificate.read_bytes())

    def connect(self):
        return bura_client.connect(self.ADDRESS, tls=self._credentials, patience=90)

    def connect_by_socket(self):
        url, ca_pem = f"https://{self.ADDRESS}", self.certificate.read_text()
        return connect_to_gateway(url, uses_socket=True, ca_pem=ca_pem, patience=90)

    def channel(self):
        """Unlike the client, it repeats no call that fails."""
        options = [("grpc.enable_retries", 0)]
        return grpc.aio.secure_channel(self.ADDRESS, self._credentials, options)

    @asynccontextmanager
    async def browser(self):
        async with httpx.AsyncClient(
            base_url=f"https://{self.ADDRESS}",
            verify=ssl.create_default_context(cafile=self.certificate),
            timeout=60,
            trust_env=False,
        ) as http:
            yield Caller(None, http)

    async def archives_a_match(self):
        async with self.connect() as client, self.channel() as channel:
            await client.sign_in_as_guest()
            table = await client.play_computer(target=7, level="easy")
            await view_where(table, lambda view: view.hand_number)
            await table.resign()
            token = Tokens(self.secrets["BURA_SECRET"]).issue(Identity(Role.OPERATOR, "tests"), 600)

            async def is_archived():
                results = ArchiveAdminServiceStub(channel).StreamResults(
                    StreamResultsRequest(stop_at_end=True), metadata=bearer(token)
                )
                return table.id in [result.match.table.id async for result in results]

            await eventually(is_archived, 120, ignoring=grpc.RpcError)
            return table.id

    async def reaches_everything(self, has_database=True):
        """Services that started before their peers had names take a moment to find them."""

        async def is_reached():
            async with self.browser() as caller:
                await caller.call("TableService/Resign", tableId=await caller.open_table())
                return await caller.call("CoachService/GetOdds", variant="VARIANT_THREE_CARD")

        async def routes_grpc_to_the_tables():
            """The proxy finds them for itself, and may do so later than the gateway."""
            async with self.channel() as channel:
                get_table = TableServiceStub(channel).GetTable
                codes = {await get_table(GetTableRequest(), timeout=5).code() for _ in range(6)}
            return codes == {grpc.StatusCode.UNAUTHENTICATED}

        await eventually(is_reached, 180, ignoring=(AssertionError, httpx.TransportError))
        await eventually(routes_grpc_to_the_tables, 180)
        if has_database:
            await self.archives_a_match()
