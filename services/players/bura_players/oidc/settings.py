"""One entry of BURA_OIDC_PROVIDERS."""

from urllib.parse import urlsplit

from pydantic import ConfigDict, Field, SecretStr, field_validator

from bura_serving.settings import Settings

_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class ProviderSettings(Settings):
    model_config = ConfigDict(extra="forbid")

    id: str = Field(pattern=r"^[a-z0-9-]{1,32}$")
    name: str = Field(min_length=1, max_length=40)
    issuer: str
    client_id: str = Field(min_length=1)
    client_secret: SecretStr = SecretStr("")
    app_client_ids: tuple[str, ...] = ()
    """Of mobile apps, whose ID tokens are accepted too."""

    @field_validator("issuer")
    @classmethod
    def _secure(cls, issuer: str) -> str:
        return secure_url(issuer)


def secure_url(url: str) -> str:
    parts = urlsplit(url)
    is_local = parts.scheme == "http" and parts.hostname in _LOOPBACK
    if not (is_local or (parts.scheme == "https" and parts.hostname)):
        raise ValueError("it must be an https address")
    return url
