"""The authorization code flow with PKCE, and the checks of an ID token.

No state is kept between the steps. The player's client holds one secret, from which the state, the
nonce and the code verifier all derive.
"""

import hashlib
import hmac
import secrets
from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl

import httpx
import structlog
from authlib.oauth2 import ClientAuth
from authlib.oauth2.rfc6749.parameters import prepare_grant_uri, prepare_token_request
from authlib.oauth2.rfc7636 import create_s256_code_challenge
from authlib.oidc.core import CodeIDToken
from joserfc import jws, jwt
from joserfc.errors import InvalidKeyIdError, JoseError

from bura_players.accounts.account import ExternalId
from bura_players.oidc.discovery import Discovery, Metadata
from bura_players.oidc.quirks import quirks_of
from bura_players.oidc.settings import ProviderSettings
from bura_serving.refusals import Reason, Refused

log = structlog.get_logger()

_MAX_TOKEN_LENGTH, _MAX_URI_LENGTH, _MAX_QUERY_LENGTH = 16_384, 2048, 8192
_SECRET_LENGTHS = range(16, 257)
_LEEWAY_SECONDS = 60
_ALGORITHMS = [f"{family}{bits}" for family in ("RS", "PS", "ES") for bits in (256, 384, 512)]
_SIGNATURES = jws.JWSRegistry(algorithms=_ALGORITHMS, strict_check_header=False)


class Provider:
    def __init__(self, settings: ProviderSettings, http: httpx.AsyncClient) -> None:
        self._settings = settings
        self._discovery = Discovery(settings, http)
        self._client_ids = [settings.client_id, *settings.app_client_ids]
        self._quirks = quirks_of(settings.issuer)
        self._issuers = [settings.issuer, self._quirks.other_issuer or settings.issuer]

    async def start(self, redirect_uri: str) -> tuple[str, str]:
        """The provider's page, and the secret. It is asked for who the player is, and no more."""
        _check_length("A redirect URI", redirect_uri, _MAX_URI_LENGTH)
        secret = secrets.token_urlsafe(32)
        url = prepare_grant_uri(
            (await self._discovery.published()).metadata.authorization_endpoint,
            self._settings.client_id,
            "code",
            redirect_uri,
            scope=self._quirks.scope,
            state=self._derived(secret, "state"),
            nonce=_nonce_of(secret),
            code_challenge=create_s256_code_challenge(self._derived(secret, "verifier")),
            code_challenge_method="S256",
        )
        return url, secret

    async def finish(self, redirect_uri: str, secret: str, query: str) -> str:
        """The ID token, not yet checked."""
        _check_length("A redirect URI", redirect_uri, _MAX_URI_LENGTH)
        _check_length("A query", query, _MAX_QUERY_LENGTH)
        _check_secret(secret)
        answer = dict(parse_qsl(query.removeprefix("?")))
        if answer.get("state") != self._derived(secret, "state"):
            raise self._failed("the state is not this sign-in's")
        metadata = (await self._discovery.published()).metadata
        # RFC 9207: otherwise one provider could have another's code sent to itself.
        is_named = metadata.authorization_response_iss_parameter_supported or "iss" in answer
        if is_named and answer.get("iss") != metadata.issuer:
            raise self._failed("the answer is from another issuer")
        if "code" not in answer:
            raise self._failed(answer.get("error", "no code"))
        form = prepare_token_request(
            "authorization_code",
            redirect_uri=redirect_uri,
            code=answer["code"],
            code_verifier=self._derived(secret, "verifier"),
        )
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        url, sent, body = self._auth(metadata).prepare(
            "POST", metadata.token_endpoint, headers, form
        )
        with self._discovery.refusing_failures():
            tokens = await self._discovery.call("POST", url, headers=sent, content=body)
        if not isinstance(id_token := tokens.get("id_token"), str):
            raise self._failed(str(tokens.get("error", "no ID token")))
        return id_token

    async def identify(self, id_token: str, secret: str) -> ExternalId:
        _check_length("An ID token", id_token, _MAX_TOKEN_LENGTH)
        _check_secret(secret)
        keys = (await self._discovery.published()).keys
        try:
            try:
                token = jwt.decode(id_token, keys, registry=_SIGNATURES)
            except InvalidKeyIdError:  # The provider may have rotated its keys.
                keys = (await self._discovery.fetch()).keys
                token = jwt.decode(id_token, keys, registry=_SIGNATURES)
            claims = CodeIDToken(
                token.claims,
                token.header,
                {
                    "iss": {"essential": True, "values": self._issuers},
                    "sub": {"essential": True},
                    "aud": {"essential": True, "validate": self._is_for_us},
                    "azp": {"values": self._client_ids},
                },
                {"nonce": _nonce_of(secret)},
            )
            claims.validate(leeway=_LEEWAY_SECONDS)
        except (JoseError, TypeError, ValueError) as error:
            claim = getattr(error, "claim", None)
            cause = f"its {claim} does not hold" if claim else "it is not signed by the provider"
            raise Refused(Reason.ID_TOKEN_INVALID, f"That ID token is refused: {cause}.") from None
        object_id = self._quirks.object_id_claim and claims.get(self._quirks.object_id_claim)
        return ExternalId(
            issuer=self._settings.issuer,
            subject=claims["sub"],
            object_id=object_id if isinstance(object_id, str) else "",
        )

    def _is_for_us(self, claims: Mapping[str, Any], audience: str | list[str]) -> bool:
        """OpenID Connect Core, 3.1.3.7. Other audiences are trusted only in a token that was issued
        to a client of ours. They cannot use it here, since they lack the nonce's secret."""
        listed = {*([audience] if isinstance(audience, str) else audience)}
        ours = listed & {*self._client_ids}
        return bool(ours) and (listed == ours or claims.get("azp") in ours)

    def _auth(self, metadata: Metadata) -> ClientAuth:
        secret = self._settings.client_secret.get_secret_value()
        is_basic = "client_secret_basic" in metadata.token_endpoint_auth_methods_supported
        method = "client_secret_basic" if is_basic else "client_secret_post"
        return ClientAuth(self._settings.client_id, secret, method if secret else "none")

    def _derived(self, secret: str, purpose: str) -> str:
        return hmac.digest(
            secret.encode(), f"{self._settings.id} {purpose}".encode(), "sha256"
        ).hex()

    def _failed(self, cause: str) -> Refused:
        log.info("authorization failed", provider=self._settings.id, cause=cause[:100])
        sentence = f"{self._settings.name} did not sign you in. Start again."
        return Refused(Reason.AUTHORIZATION_FAILED, sentence)


def _nonce_of(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def _check_length(what: str, text: str, most: int) -> None:
    if not 0 < len(text) <= most:
        raise Refused(Reason.MALFORMED_REQUEST, f"{what} has 1 to {most:,} characters.")


def _check_secret(secret: str) -> None:
    if len(secret) not in _SECRET_LENGTHS:
        low, high = _SECRET_LENGTHS[0], _SECRET_LENGTHS[-1]
        raise Refused(Reason.MALFORMED_REQUEST, f"A secret has {low} to {high} characters.")
