"""From another machine, with no TLS and no trusted proxy, `bura up` serves guests only."""

import asyncio
import json
import re
import ssl
import sys
from base64 import b64decode
from contextlib import AsyncExitStack, asynccontextmanager, closing
from functools import partial

import grpc
import httpx
import pytest
import trustme
from google.protobuf.message_factory import GetMessageClass
from websockets.asyncio.client import unix_connect

import bura_client
from bura.internal.v1 import feed_pb2
from bura.v1 import account_pb2, admin_pb2, refusal_pb2, table_pb2
from bura_client.errors import from_rpc_error
from bura_serving.auth.tokens import Identity, Role, Tokens
from tests.services.gateway.calling import detail, enveloped
from tests.services.gateway.two_machines import HOST, PROXY, STRANGER, two_machines
from tests.support.accounts import PASSWORD, token_for, unique_name
from tests.support.deployment import SECRET
from tests.support.playing import play_out, refused
from tests.support.processes import BURA, Process

pytestmark = [
    pytest.mark.extended,
    pytest.mark.skipif(sys.platform != "linux", reason="It needs network namespaces."),
]

PORT, HTTP_PORT = 50051, 8080
ACCOUNTS = account_pb2.DESCRIPTOR.services_by_name["AccountService"].methods_by_name
ADMIN = admin_pb2.DESCRIPTOR.services_by_name["AdminService"].methods_by_name
FEED = feed_pb2.DESCRIPTOR.services_by_name["FeedService"].methods_by_name
FOR_GUESTS = {
    *("SignInAsGuest", "RefreshToken", "SignOut", "DeleteAccount", "DownloadData"),
    *("ListBotKeys", "RevokeBotKey"),  # They carry no secret.
    *("SetFace", "ListNotices", "DismissNotice", "AcceptTerms"),
}
FOR_BACKENDS = {"SignInByUserId", "CreateSignInLink"}
CLAIMS = {
    "x-forwarded-for": f"127.0.0.1, {PROXY}",
    "x-forwarded-proto": "https",
    "bura-clear-from": "127.0.0.1",
}
PROTOCOLS = ("grpc", "connect", "grpc_web")


class Route:
    """A way to the server. A call returns its refusal's reason, or "OK"."""

    def __init__(self, exits, folder, machine, source, host=HOST, authority=None):
        self.target, self._http_socket = f"unix:{folder}/{source}", f"{folder}/{source}-http"
        machine.forward(f"{folder}/{source}", source, host, PORT)
        machine.forward(self._http_socket, source, host, HTTP_PORT)
        self._channel, self._tls = grpc.aio.insecure_channel(self.target), None
        if authority:
            trust = grpc.ssl_channel_credentials(authority.cert_pem.bytes())
            name = [("grpc.ssl_target_name_override", "bura.test")]
            self._channel = grpc.aio.secure_channel(self.target, trust, name)
            authority.configure_trust(tls := ssl.create_default_context())
            self._tls = tls
        self._http = httpx.AsyncClient(
            transport=httpx.AsyncHTTPTransport(uds=self._http_socket, verify=self._tls or False),
            base_url=f"{'https' if authority else 'http'}://bura.test/api",
            timeout=60,
        )
        exits.push_async_callback(self._channel.close)
        exits.push_async_callback(self._http.aclose)

    async def call(self, protocol, method, token="", headers=(), **fields):
        path = f"/{method.containing_service.full_name}/{method.name}"
        request = GetMessageClass(method.input_type)(**fields).SerializeToString()
        headers = dict(headers) | ({"authorization": f"Bearer {token}"} if token else {})
        return await getattr(self, f"_by_{protocol}")(path, request, headers)

    async def play(self, token, headers=()):
        """At a table that does not exist."""
        url = f"{'wss' if self._tls else 'ws'}://bura.test/api/play"
        options = {"ssl": self._tls, "additional_headers": headers}
        async with unix_connect(self._http_socket, url, **options) as socket:
            await socket.send(f"Bearer {token}")
            request = table_pb2.PlayRequest(subscribe={"table_id": "0" * 24})
            await socket.send(request.SerializeToString())
            return table_pb2.PlayResponse.FromString(await socket.recv()).refusal.reason

    async def _by_grpc(self, path, request, headers):
        try:
            await self._channel.unary_unary(path)(request, metadata=tuple(headers.items()))
        except grpc.aio.AioRpcError as error:
            return from_rpc_error(error, "").reason
        return "OK"

    async def _by_connect(self, path, request, headers):
        headers["content-type"] = "application/proto"
        response = await self._http.post(path, content=request, headers=headers)
        return "OK" if response.is_success else detail(response.json()).reason

    async def _by_grpc_web(self, path, request, headers):
        headers["content-type"] = "application/grpc-web"
        response = await self._http.post(path, content=enveloped(request), headers=headers)
        if b"grpc-status: 0" in response.content:
            return "OK"
        trailer = re.search(rb"bura-refusal-bin: (\S+)", response.content)[1]
        return refusal_pb2.Refusal.FromString(b64decode(trailer)).reason


@asynccontextmanager
async def open_to_all(folder, authority=None, **settings):
    async with AsyncExitStack() as exits:
        host, other = two_machines(exits)
        command = [*host.enter, BURA, "up", "--host", "0.0.0.0", "--data", folder / "data"]
        up = Process(command, folder / "log", secret=SECRET, http_port=HTTP_PORT, **settings)
        exits.callback(up.kill)
        await up.start(ready="terminal")
        route = partial(Route, exits, folder, authority=authority)
        up.stranger, up.proxy = route(other, STRANGER), route(other, PROXY)
        up.loopback, up.own_address = route(host, "127.0.0.1", "127.0.0.1"), route(host, HOST)
        yield up
        assert await up.stop() == 0
        assert "Traceback" not in up.output


@pytest.fixture(scope="module")
async def up(tmp_path_factory):
    async with open_to_all(tmp_path_factory.mktemp("clear"), trusted_proxies=PROXY) as running:
        yield running


@pytest.fixture(scope="module")
async def accounts(up):
    """Credentials, got on the server's own machine. A newcomer's guest token has yet to end."""
    found = {}
    for kind in ("guest", "person", "newcomer", "bot"):
        async with bura_client.connect(up.loopback.target) as client:
            await client.sign_in_as_guest(kind)
            if kind != "guest":
                found[f"{kind} as a guest"] = client.credentials
                await client.register(unique_name(), PASSWORD, bot=kind == "bot")
            found[kind] = client.credentials
            if kind == "bot":
                found["key"] = (await client.create_bot_key("tests")).secret
    return found


def test_up_says_what_other_machines_get_and_how_to_add_tls(up):
    assert "can only be guests" in up.output
    assert "--tls-cert" in up.output


async def test_a_guest_plays_a_match_and_is_told_why_it_cannot_register(up):
    async with bura_client.connect(up.stranger.target) as client:
        await client.sign_in_as_guest("Nino")
        await play_out(table := await client.play_computer(target=7))
        assert (await client.get_record(table.id))["players"][0]["name"] == "Nino"
        with refused("NEEDS_TLS", "FAILED_PRECONDITION") as caught:
            await client.register(unique_name(), PASSWORD)
        assert "BURA_TLS_CERT" in str(caught.value)


async def test_the_client_sends_no_password_that_would_be_refused(up, tmp_path):
    sent = bytearray()

    async def copy(reader, writer, into):
        with closing(writer):
            while data := await reader.read(65536):
                into += data
                writer.write(data)

    async def listen_in(reader, writer):
        answers, onward = await asyncio.open_unix_connection(up.stranger.target[len("unix:") :])
        await asyncio.gather(copy(reader, onward, sent), copy(answers, writer, bytearray()))

    async with (
        await asyncio.start_unix_server(listen_in, tmp_path / "tap"),
        bura_client.connect(f"unix:{tmp_path}/tap") as client,
    ):
        await client.sign_in_as_guest("Overheard")
        for call in (client.register, client.sign_in, partial(client.recover_account, "Nino")):
            with refused("NEEDS_TLS"):
                await call("Nino", PASSWORD)
    assert b"Overheard" in sent
    assert PASSWORD.encode() not in sent


@pytest.mark.parametrize("protocol", PROTOCOLS)
@pytest.mark.parametrize("headers", [{}, CLAIMS], ids=["plain", "claiming otherwise"])
async def test_only_a_guests_secrets_are_taken(up, accounts, protocol, headers):
    call, guest = partial(up.stranger.call, protocol, headers=headers), accounts["guest"]
    refresh = partial(call, ACCOUNTS["RefreshToken"])
    assert await call(ACCOUNTS["SignInAsGuest"]) == "OK"
    assert await refresh(refresh_token=guest.refresh_token) == "OK"
    assert await call(ACCOUNTS["ListBotKeys"], guest.access_token) == "OK"

    answers = {}
    for name in set(ACCOUNTS) - FOR_GUESTS:  # So a new call must be put on one side or the other.
        token = token_for(Role.BACKEND) if name in FOR_BACKENDS else guest.access_token
        answers[name] = await call(ACCOUNTS[name], token)
    for kind in ("person", "bot"):
        answers[f"{kind} calls"] = await call(ACCOUNTS["ListBotKeys"], accounts[kind].access_token)
    for kind in ("person", "newcomer as a guest", "bot"):
        answers[f"{kind} refreshes"] = await refresh(refresh_token=accounts[kind].refresh_token)
    answers["key"] = await refresh(refresh_token=accounts["key"])
    answers["deleting by password"] = await call(
        ACCOUNTS["DeleteAccount"], accounts["person as a guest"].access_token, password="wrong"
    )
    for role in (Role.LOAD_TESTER, Role.OPERATOR):
        answers[role] = await call(ACCOUNTS["SignInAsGuest"], token_for(role), load_test=True)
    assert answers == dict.fromkeys(answers, "NEEDS_TLS")


@pytest.mark.parametrize("headers", [{}, CLAIMS], ids=["plain", "claiming otherwise"])
async def test_the_websocket_takes_only_a_guests_token(up, accounts, headers):
    assert await up.stranger.play(accounts["guest"].access_token, headers) == "TABLE_NOT_FOUND"
    assert await up.stranger.play(accounts["person"].access_token, headers) == "NEEDS_TLS"


async def test_operators_and_services_are_refused_and_a_service_is_logged_once(up):
    call = partial(up.stranger.call, "grpc", headers=CLAIMS)
    assert await call(ADMIN["ListTables"], token_for(Role.OPERATOR)) == "NEEDS_TLS"
    for _ in range(2):
        assert await call(FEED["ListChanges"], token_for(Role.SERVICE)) == "NEEDS_TLS"
    (line,) = [line for line in up.output.splitlines() if "refused a service" in line]
    assert json.loads(line)["address"] == STRANGER


async def check_serves_everyone(route):
    name, backend = unique_name(), token_for(Role.BACKEND)
    for protocol in PROTOCOLS:
        call = partial(route.call, protocol, headers={"x-forwarded-for": STRANGER})
        assert await call(ACCOUNTS["ListProviders"]) == "OK"
        assert await call(ACCOUNTS["SignIn"], name=name, password=PASSWORD) == "WRONG_PASSWORD"
        assert await call(ACCOUNTS["SignInByUserId"], backend, user_id="1", name="Nino") == "OK"
    person = Identity(Role.PLAYER, "0" * 20, "Nino", account_pb2.ACCOUNT_KIND_REGISTERED)
    assert await route.play(Tokens(SECRET).issue(person, 600)) == "TABLE_NOT_FOUND"
    assert await route.call("grpc", ADMIN["ListTables"], token_for(Role.OPERATOR)) == "OK"
    assert await route.call("grpc", FEED["ListChanges"], token_for(Role.SERVICE)) == "OK"


@pytest.mark.parametrize("route", ["loopback", "own_address", "proxy"])
async def test_its_own_machine_and_a_trusted_proxy_are_served_in_full(up, route):
    await check_serves_everyone(getattr(up, route))


async def test_with_tls_another_machine_is_served_in_full(tmp_path):
    issued = (authority := trustme.CA()).issue_cert("bura.test")
    issued.cert_chain_pems[0].write_to_path(certificate := tmp_path / "cert.pem")
    issued.private_key_pem.write_to_path(key := tmp_path / "key.pem")
    async with open_to_all(tmp_path, authority, tls_cert=certificate, tls_key=key) as up:
        await check_serves_everyone(up.stranger)
    assert "guests" not in up.output
