"""Signing in by OpenID Connect, against a real provider."""

import asyncio
import json
import secrets
from urllib.parse import parse_qsl, urlencode

import grpc
import pytest
from joserfc import jwt
from joserfc.jwk import OctKey, RSAKey

from bura.v1 import account_pb2 as api
from bura.v1.account_pb2_grpc import AccountServiceStub
from bura_client.errors import from_rpc_error
from tests.oidc.provider import REDIRECT_URI, Provider, sign_in_at
from tests.support.accounts import PASSWORD, unique_name
from tests.support.deployment import deployed
from tests.support.playing import refused, resigned_match
from tests.support.redis_servers import local_redis
from tests.support.stored_keys import rows_of

pytestmark = pytest.mark.node


@pytest.fixture(scope="module")
async def providers(tmp_path_factory):
    """`twin` signs with the club's key, so that only its issuer tells their tokens apart."""
    folder = tmp_path_factory.mktemp("providers")
    club = Provider(folder)
    found = {"club": club, "twin": Provider(folder, club.key)}
    found |= {name: Provider(folder) for name in ("rotating", "frail", "late")}
    await asyncio.gather(*(each.start() for name, each in found.items() if name != "late"))
    yield found
    for each in found.values():
        each.kill()


@pytest.fixture(scope="module")
async def services(providers, tmp_path_factory):
    folder = tmp_path_factory.mktemp("services")
    listed = [each.settings_as(name) for name, each in providers.items()]
    listed.append(listed[0] | {"id": "misnamed", "issuer": f"{listed[0]['issuer']}/"})
    options = {"players": 2, "coaches": 0, "oidc_providers": json.dumps(listed)}
    async with (
        local_redis("single", folder) as redis,
        deployed(folder, redis, **options) as running,
    ):
        yield running
    logs = "".join(process.output for process in running.processes)
    assert "eyJ" not in logs
    assert "only for: tests" not in logs


@pytest.fixture
def connect(services, exits):
    return lambda: exits.enter_async_context(services.connect(patience=0))


@pytest.fixture
def call(services, stub):
    stubs = [stub(AccountServiceStub, each) for each in services.players]

    async def call(method, replica=0, **fields):
        try:
            return await getattr(stubs[replica], method)(getattr(api, f"{method}Request")(**fields))
        except grpc.aio.AioRpcError as error:
            raise from_rpc_error(error, "") from None

    return call


@pytest.fixture
def user():
    return secrets.token_hex(8)


async def come_back(call, user, provider="club"):
    """The fields for FinishAuthorization."""
    fields = {"provider": provider, "redirect_uri": REDIRECT_URI}
    started = await call("StartAuthorization", **fields)
    return fields | {"secret": started.secret, "query": await sign_in_at(started.url, user)}


async def test_the_code_flow_spans_replicas_and_a_code_works_once(call, connect, providers, user):
    client, name = await connect(), unique_name()
    assert [each.name for each in await client.providers()][:2] == ["Club", "Twin"]
    answer = await come_back(call, user)
    proof = (await call("FinishAuthorization", 1, **answer)).id_token, answer["secret"]
    with refused("AUTHORIZATION_FAILED"):
        await call("FinishAuthorization", **answer)
    with refused("NAME_NEEDED"):
        await client.sign_in_with_id_token("club", *proof)
    account = await client.sign_in_with_id_token("club", *proof, name=name)
    assert (account.name, account.kind) == (name, api.ACCOUNT_KIND_REGISTERED)
    assert client.credentials.passwordless

    phone, on_phone = await connect(), await providers["club"].app_token(user)
    assert await phone.sign_in_with_id_token("club", *on_phone) == account
    with refused("NAME_NEEDED"):
        await phone.sign_in_with_id_token("twin", *await providers["twin"].app_token(user))


async def test_an_answer_to_another_sign_in_or_from_another_issuer_is_refused(call, user):
    own, other = await come_back(call, user), await come_back(call, "someone else")
    answer, stolen = dict(parse_qsl(own["query"])), dict(parse_qsl(other["query"]))["code"]
    for query in (
        other["query"],
        urlencode(answer | {"code": stolen}),
        urlencode(answer | {"iss": "https://elsewhere.example"}),
        urlencode({name: answer[name] for name in ("code", "state")}),
    ):
        with refused("AUTHORIZATION_FAILED"):
            await call("FinishAuthorization", **own | {"query": query})
    with refused("AUTHORIZATION_FAILED"):
        await call("FinishAuthorization", **await come_back(call, ""))
    assert (await call("FinishAuthorization", **own)).id_token


async def test_a_token_is_refused_for_each_claim_that_is_wrong(connect, providers, user):
    client, club = await connect(), providers["club"]
    token, secret = await club.app_token(user)
    good = jwt.decode(token, club.key)

    def signed(key=club.key, alg="RS256", **changes):
        return jwt.encode(good.header | {"alg": alg}, good.claims | changes, key), secret

    for cause, proof in (
        ("its iss", await providers["twin"].app_token(user)),
        ("its aud", await club.app_token(user, "stranger")),
        ("its exp", await club.app_token(user, "brief")),
        ("its nonce", (token, secrets.token_hex(16))),
        ("its nonce", (token, good.claims["nonce"])),
        ("its aud", signed(aud=["phone", "stranger"])),
        ("its aud", signed(aud=[])),
        ("its azp", signed(azp="stranger")),
        ("its sub", signed(sub="")),
        ("not signed", signed(RSAKey.generate_key(2048))),
        ("not signed", signed(OctKey.import_key("only for: tests+" * 2), "HS256")),
        ("not signed", (f"eyJhbGciOiJub25lIn0.{token.split('.')[1]}.", secret)),
        *(("not signed", (text, secret)) for text in ("ა", "..", "W10.W10.W10", "e30.e30.e30")),
    ):
        with refused("ID_TOKEN_INVALID") as caught:
            await client.sign_in_with_id_token("club", *proof, name=unique_name())
        assert cause in str(caught.value)
    for proof in ((token, ""), ("", secret), ("e" * 16_385, secret)):
        with refused("MALFORMED_REQUEST"):
            await client.sign_in_with_id_token("club", *proof)
    with refused("PROVIDER_NOT_FOUND"):
        await client.sign_in_with_id_token("other", token, secret)
    assert await client.sign_in_with_id_token("club", *signed(), name=unique_name())


async def test_rotated_keys_are_fetched_and_unknown_ones_share_fetches(call, providers, user):
    provider = providers["rotating"]

    def sign_in(proof):
        fields = {"id_token": proof[0], "secret": proof[1], "name": user}
        return call("SignInWithIdToken", provider="rotating", **fields)

    before = await sign_in(old := await provider.app_token(user))
    await provider.rotate_keys()
    after = await sign_in(await provider.app_token(user))
    assert after.credentials.account == before.credentials.account
    failures = await asyncio.gather(*(sign_in(old) for _ in range(50)), return_exceptions=True)
    assert {each.reason for each in failures} == {"ID_TOKEN_INVALID"}
    assert 3 <= provider.output.count("GET /jwks") < 10


async def test_a_provider_that_is_down_stops_only_what_needs_it(call, connect, providers, user):
    frail, client = providers["frail"], await connect()
    token, secret = await frail.app_token(user)
    answer = await come_back(call, user, "frail")
    for fault in (frail.pause, frail.kill):
        fault()
        with refused("PROVIDER_UNAVAILABLE"):
            await call("FinishAuthorization", **answer)
    fields = {"provider": "frail", "id_token": token, "secret": secret, "name": user}
    signed_in = await call("SignInWithIdToken", **fields)
    assert (await client.sign_in_with_token(signed_in.credentials.refresh_token)).name == user

    for name in ("late", "misnamed"):
        with refused("PROVIDER_UNAVAILABLE"):
            await come_back(call, user, name)
    await providers["late"].start()
    assert await call("FinishAuthorization", **await come_back(call, user, "late"))


async def test_a_guest_keeps_their_history_or_is_warned(services, guests, providers, user):
    first, second = pair = await guests(services, 2)
    table, guest = await resigned_match(pair), first.credentials.account
    proof = await providers["club"].app_token(user)
    await second.another().register(taken := unique_name(), PASSWORD)
    with refused("NAME_TAKEN"):
        await first.sign_in_with_id_token("club", *proof, name=taken)
    account = await first.sign_in_with_id_token("club", *proof, name=unique_name())
    assert account.id == guest.id
    assert [each.table.id async for each in first.history()] == [table.id]

    left = second.credentials
    with refused("IDENTITY_HAS_ACCOUNT"):
        await second.sign_in_with_id_token("club", *proof)
    assert await second.sign_in_with_id_token("club", *proof, leave_guest=True) == account
    assert await second.sign_in_with_token(left.refresh_token) == left.account


async def test_a_ban_holds_and_deleting_forgets_who_it_was(
    services, connect, operator, providers, user
):
    client, admin, proof = (
        await connect(),
        await operator(services),
        await providers["club"].app_token(user),
    )
    account = await client.sign_in_with_id_token("club", *proof, name=unique_name())
    external_id = (await client.download_data())["account"]["external_id"]
    assert external_id == {"issuer": providers["club"].issuer, "subject": user, "object_id": ""}
    await admin.set_ban(account.id)
    with refused("ACCOUNT_BANNED"):
        await (await connect()).sign_in_with_id_token("club", *proof)
    await admin.set_ban(account.id, False)
    client = await connect()
    assert await client.sign_in_with_id_token("club", *proof) == account
    await client.delete_account()
    url = services.players[0].settings["database_url"]
    assert not [row for rows in rows_of(url).values() for row in rows if user.encode() in row]
    again = await client.sign_in_with_id_token("club", *proof, name=account.name)
    assert again.id != account.id
