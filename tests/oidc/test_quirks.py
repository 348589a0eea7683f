"""Providers that depart from the standard, each played by a stand-in on loopback.

A provider is known by its issuer, so these use the real issuers, and a transport that sends every
request to the stand-in whatever its host.
"""

import hashlib
import secrets
import time
from urllib.parse import parse_qsl, urlencode

import httpx
import pytest
from joserfc import jwt
from joserfc.jwk import RSAKey

from bura_players.accounts import rows
from bura_players.accounts.external import ExternalAccounts
from bura_players.accounts.store import AccountStore
from bura_players.accounts.throttle import Throttle
from bura_players.oidc.provider import Provider
from bura_players.oidc.settings import ProviderSettings
from bura_players.ratings.standings import relist
from bura_serving.auth.revocations import Revocations
from bura_serving.language.blocked_words import BlockedWords
from bura_serving.refusals import Reason, Refused
from tests.oidc.stand_in import StandIn
from tests.support.accounts import unique_name
from tests.support.archives import opened_database

pytestmark = pytest.mark.extended

GOOGLE, FACEBOOK = "https://accounts.google.com", "https://www.facebook.com"
MICROSOFT = "https://login.microsoftonline.com/first-tenant/v2.0"
CLUB = "https://id.example.com"
KEY = RSAKey.generate_key(2048, auto_kid=True)
PUBLIC = KEY.as_dict()
SECRET = secrets.token_hex(16)


def token_from(issuer, **claims):
    now, nonce = int(time.time()), hashlib.sha256(SECRET.encode()).hexdigest()
    usual = {"iss": issuer, "sub": "nino", "aud": "web", "iat": now, "exp": now + 600}
    return jwt.encode({"alg": "RS256", "kid": KEY.kid}, usual | {"nonce": nonce} | claims, KEY)


def refused(reason, text=None):
    return pytest.raises(Refused, match=text, check=lambda refusal: refusal.reason.name == reason)


@pytest.fixture
async def stand_in(exits):
    return exits.enter_context(StandIn())


@pytest.fixture
def provider_at(stand_in, exits):
    def provider_at(issuer, keys=(PUBLIC,), has_token_endpoint=True):
        metadata = {
            "issuer": issuer,
            "authorization_endpoint": f"{issuer}/auth",
            "jwks_uri": f"{issuer}/keys",
        } | ({"token_endpoint": f"{issuer}/token"} if has_token_endpoint else {})
        stand_in.answers[f"{issuer}/.well-known/openid-configuration"] = metadata
        stand_in.answers[f"{issuer}/keys"] = {"keys": keys}
        http = httpx.AsyncClient(transport=stand_in.transport(), trust_env=False)
        exits.push_async_callback(http.aclose)
        clients = {"client_id": "web", "app_client_ids": ["phone"]}
        return Provider(ProviderSettings(id="it", name="It", issuer=issuer, **clients), http)

    return provider_at


@pytest.fixture
async def store(databases, exits):
    database = await exits.enter_async_context(opened_database(await databases.new_database()))
    return AccountStore(database, 1, Revocations(), relist)


@pytest.fixture
def account_at(store, provider_at):
    """The id of the account that a token with these claims signs in to, or makes."""
    sign_ups = Throttle("sign-ups", 100, Reason.TOO_MANY_SIGN_UPS).of("")
    accounts = ExternalAccounts(store, BlockedWords(fetch=None))

    async def account_at(issuer, **claims):
        who = await provider_at(issuer).identify(token_from(issuer, **claims), SECRET)
        return (
            await accounts.sign_in_by_provider(who, unique_name(), "", False, sign_ups)
        ).account.id

    return account_at


async def test_microsoft_s_clients_share_an_account_until_it_is_deleted(
    account_at, provider_at, store
):
    for issuer, scope in ((MICROSOFT, "openid profile"), (CLUB, "openid")):
        url, _ = await provider_at(issuer).start("https://bura.example/")
        assert httpx.URL(url).params["scope"] == scope
    account = await account_at(MICROSOFT, sub="on the web", oid="nino")
    assert await account_at(MICROSOFT, sub="on a phone", oid="nino", aud="phone") == account
    assert await account_at(MICROSOFT, sub="on the web") == account
    await store.database.write(rows.delete, account)
    assert await account_at(MICROSOFT, sub="on a phone", oid="nino", aud="phone") != account


async def test_accounts_stored_by_subject_alone_stay_with_their_clients(account_at, store):
    web, phone = {"sub": "on the web"}, {"sub": "on a phone", "aud": "phone"}
    first, second = await account_at(MICROSOFT, **web), await account_at(MICROSOFT, **phone)
    assert not (await store.get(first)).external_id.object_id  # As a migrated one has none.
    for _ in range(2):
        assert await account_at(MICROSOFT, oid="nino", **web) == first
        assert await account_at(MICROSOFT, oid="nino", **phone) == second
        assert await account_at(MICROSOFT, oid="nino", sub="on a third client") == first
    await store.database.write(rows.delete, second)
    assert await account_at(MICROSOFT, oid="nino", **phone) == first


async def test_an_object_id_reaches_nobody_else_s_account(account_at):
    other_tenant = MICROSOFT.replace("first", "second")
    people = [
        (MICROSOFT, {"sub": "a", "oid": "b"}),
        (MICROSOFT, {"sub": "b", "oid": "a"}),
        (other_tenant, {"sub": "a", "oid": "b"}),
        *((MICROSOFT, {"sub": sub, "oid": ""}) for sub in "cd"),
        *((CLUB, {"sub": sub, "oid": "b"}) for sub in "cd"),
    ]
    accounts = [await account_at(issuer, **claims) for issuer, claims in people]
    assert len(set(accounts)) == len(people)


async def test_only_google_may_leave_the_scheme_out_of_its_issuer(account_at, provider_at):
    assert await account_at(GOOGLE, iss="accounts.google.com") == await account_at(GOOGLE)
    for issuer, claimed in ((CLUB, "id.example.com"), (CLUB, ""), (GOOGLE, "google.com")):
        with refused("ID_TOKEN_INVALID", "its iss"):
            await provider_at(issuer).identify(token_from(claimed), SECRET)


async def test_other_audiences_need_our_client_as_the_authorized_party(provider_at):
    provider, audiences = provider_at(CLUB), ["web", "a sibling", "the project"]
    assert await provider.identify(token_from(CLUB, aud=audiences, azp="web"), SECRET)
    for claims in (
        {"aud": audiences},
        {"aud": audiences, "azp": "a sibling"},
        {"aud": audiences, "azp": "phone"},
        {"aud": audiences, "azp": ["web"]},
        {"aud": audiences[1:], "azp": "web"},
    ):
        with refused("ID_TOKEN_INVALID"):
            await provider.identify(token_from(CLUB, **claims), SECRET)


async def test_facebook_s_code_is_exchanged_though_it_names_no_endpoint(provider_at, stand_in):
    provider, back = provider_at(FACEBOOK, has_token_endpoint=False), "https://bura.example/"
    url, secret = await provider.start(back)
    asked = httpx.URL(url).params
    token = token_from(FACEBOOK, nonce=asked["nonce"])
    stand_in.answers["https://graph.facebook.com/oauth/access_token"] = {"id_token": token}
    query = urlencode({"code": "the code", "state": asked["state"]})
    assert await provider.identify(await provider.finish(back, secret, query), secret)
    assert dict(parse_qsl(stand_in.last_form))["code"] == "the code"
    with refused("PROVIDER_UNAVAILABLE"):
        await provider_at(CLUB, has_token_endpoint=False).start(back)


@pytest.mark.parametrize(
    "unknown",
    [
        {"kty": "AKP", "alg": "ML-DSA-44", "pub": "AA"},
        {"kty": "EC", "crv": "BP-256", "x": "AA", "y": "AA"},
        {"kty": "OKP", "crv": "Bls12381G2", "x": "AA"},
        {"kty": "RSA", "x5c": ["AA"]},
        PUBLIC | {"use": "tls", "kid": "another"},
        {},
        "text",
    ],
    ids=["type", "curve", "OKP curve", "no modulus", "use", "empty", "no object"],
)
async def test_a_key_that_cannot_be_used_is_skipped(provider_at, unknown):
    assert await provider_at(CLUB, [unknown, PUBLIC]).identify(token_from(CLUB), SECRET)
    with refused("PROVIDER_UNAVAILABLE"):
        await provider_at(CLUB, [unknown]).identify(token_from(CLUB), SECRET)
