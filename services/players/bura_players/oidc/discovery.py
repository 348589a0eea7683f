"""What a provider publishes, its endpoints and its keys, and how it is called."""

import asyncio
import json
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Annotated, Any, NamedTuple

import httpx
import structlog
from joserfc.errors import JoseError
from joserfc.jwk import JWKRegistry, KeySet
from pydantic import AfterValidator, BaseModel

from bura_players.oidc.quirks import quirks_of
from bura_players.oidc.settings import ProviderSettings, secure_url
from bura_serving.refusals import Reason, Refused

log = structlog.get_logger()

_TIMEOUT_SECONDS = 4
_MAX_ANSWER_BYTES = 256 * 1024
_FRESH_SECONDS, _USABLE_SECONDS = 600, 86_400
_SECONDS_BETWEEN_FETCHES = 1
_MALFORMED = (JoseError, KeyError, TypeError, ValueError)

_Endpoint = Annotated[str, AfterValidator(secure_url)]


class Metadata(BaseModel):
    issuer: str
    authorization_endpoint: _Endpoint
    token_endpoint: _Endpoint
    jwks_uri: _Endpoint
    token_endpoint_auth_methods_supported: list[str] = ["client_secret_basic"]
    authorization_response_iss_parameter_supported: bool = False


class Published(NamedTuple):
    metadata: Metadata
    keys: KeySet
    fetched_at: float


class Discovery:
    def __init__(self, settings: ProviderSettings, http: httpx.AsyncClient) -> None:
        self._settings = settings
        self._http = http
        self._latest: Published | None = None
        self._fetching: asyncio.Task[Published] | None = None
        self._fetch_began_at = -math.inf

    async def published(self) -> Published:
        """While the provider is away, what it last published stands for a day."""
        if not self._latest or time.monotonic() - self._latest.fetched_at > _USABLE_SECONDS:
            return await self.fetch()
        if time.monotonic() - self._latest.fetched_at > _FRESH_SECONDS:
            with suppress(Refused):
                return await self.fetch()
        return self._latest

    async def fetch(self) -> Published:
        """Callers share one fetch a second, so that made-up tokens cannot flood the provider."""
        if not self._fetching or self._fetching.done():
            self._fetching = asyncio.create_task(self._fetch())
            self._fetching.add_done_callback(lambda task: task.cancelled() or task.exception())
        return await asyncio.shield(self._fetching)

    async def call(self, method: str, url: str, **options: Any) -> dict[str, Any]:
        """An OAuth error is an answer too."""
        async with (
            asyncio.timeout(_TIMEOUT_SECONDS),
            self._http.stream(method, url, **options) as response,
        ):
            if response.status_code not in (200, 400, 401):
                raise ValueError(f"{url} answered {response.status_code}")
            body = b""
            async for chunk in response.aiter_bytes():
                if len(body := body + chunk) > _MAX_ANSWER_BYTES:
                    raise ValueError(f"{url} answered with over {_MAX_ANSWER_BYTES:,} bytes")
        return dict(json.loads(body))

    @contextmanager
    def refusing_failures(self) -> Iterator[None]:
        try:
            yield
        except (httpx.HTTPError, TimeoutError, *_MALFORMED) as error:
            cause = str(error) or type(error).__name__
            log.warning("sign-in provider failed", provider=self._settings.id, cause=cause)
            sentence = f"{self._settings.name} does not answer. Try again shortly."
            raise Refused(Reason.PROVIDER_UNAVAILABLE, sentence, retry_after=1) from None

    async def _fetch(self) -> Published:
        await asyncio.sleep(
            max(0, self._fetch_began_at + _SECONDS_BETWEEN_FETCHES - time.monotonic())
        )
        issuer, self._fetch_began_at = self._settings.issuer, time.monotonic()
        with self.refusing_failures():
            url = f"{issuer.removesuffix('/')}/.well-known/openid-configuration"
            known = {"token_endpoint": quirks_of(issuer).token_endpoint}
            metadata = Metadata.model_validate(known | await self.call("GET", url))
            if metadata.issuer != issuer:
                raise ValueError(f"it calls itself {metadata.issuer}, and not {issuer}")
            keys = _usable_keys((await self.call("GET", metadata.jwks_uri))["keys"])
        self._latest = Published(metadata, keys, time.monotonic())
        return self._latest


def _usable_keys(listed: list[Any]) -> KeySet:
    """RFC 7517, section 5. The library skips an unknown type, but fails on an unknown curve."""
    keys = []
    for each in listed:
        with suppress(*_MALFORMED):
            keys.append(JWKRegistry.import_key(dict(each)))
    if not keys:
        raise ValueError("it publishes no key that can be used")
    return KeySet(keys)
