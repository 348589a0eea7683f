"""Settings that services share. Each field is also a flag and a BURA_* variable."""

from ipaddress import ip_network
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, FilePath, SecretStr, field_validator

from bura_serving.addresses import Network
from bura_serving.timing import DEFAULT_SLOW_SECONDS

MIN_SECRET_LENGTH = 16


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, hide_input_in_errors=True, allow_inf_nan=False)


class ListenSettings(Settings):
    host: str = Field("127.0.0.1", description="The address to listen on; 0.0.0.0 for all.")
    port: int = Field(50051, ge=0, le=65535, description="The port; 0 picks a free one.")
    metrics_port: int | None = Field(
        None, ge=1, le=65535, description="Where to serve Prometheus metrics. Default: nowhere."
    )
    drain_delay: float = Field(
        0, ge=0, description="Seconds to go on serving after SIGTERM, while balancers catch up."
    )
    log_level: Literal["debug", "info", "warning", "error"] = Field(
        "info", description="debug, which logs every call; info; warning; or error."
    )
    slow_seconds: float = Field(
        DEFAULT_SLOW_SECONDS, gt=0, description="A call or a move that takes longer is logged."
    )
    tls_cert: FilePath | None = Field(None, description="A PEM certificate chain, to serve TLS.")
    tls_key: FilePath | None = Field(None, description="That certificate's PEM key.")
    peer_ca: FilePath | None = Field(
        None, description="The authority to trust, if the other services serve TLS."
    )
    trusted_proxies: tuple[Network, ...] = Field(
        (),
        description="Addresses or CIDR ranges, with commas, of TLS proxies and of the other "
        "services. Their x-forwarded-for is believed, and they may send secrets without TLS.",
    )
    calls_per_second: float = Field(
        200, ge=1, description="Calls and streamed moves a second, for each account."
    )
    cpu_per_account: float | None = Field(
        None,
        gt=0,
        description="The share of a core for each account, past which its calls wait. Default: "
        "1 ms for each of its calls a second, so 0.2, and more on a slower machine.",
    )

    @field_validator("trusted_proxies", mode="before")
    @classmethod
    def _networks(cls, text: str) -> list[Network]:
        return [ip_network(word, strict=False) for word in text.replace(",", " ").split()]

    @field_validator("log_level", mode="before")
    @classmethod
    def _in_any_case(cls, level: str) -> str:
        return level.strip().lower()


class SecretSettings(Settings):
    secret: SecretStr = Field(
        description=f"Signs tokens: {MIN_SECRET_LENGTH} or more random characters, the same for "
        "every service. `openssl rand -hex 32` makes one."
    )

    @field_validator("secret", "other_secret", check_fields=False)
    @classmethod
    def _long_enough(cls, secret: SecretStr) -> SecretStr:
        text = secret.get_secret_value().strip()
        if len(text) < MIN_SECRET_LENGTH:
            raise ValueError(f"it needs at least {MIN_SECRET_LENGTH} characters")
        return SecretStr(text)


class ServerSettings(SecretSettings, ListenSettings):
    other_secret: SecretStr | None = Field(
        None, description="A second secret whose tokens are accepted too, for rotation."
    )
    probe_port: int | None = Field(
        None, ge=1, le=65535, description="A port with health checks alone, and never TLS."
    )
    streams_per_account: int = Field(64, ge=1, description="Open streams, for each account.")
    max_connection_age: float = Field(
        0,
        ge=0,
        le=86_400,
        description="Seconds until callers connect anew, and so find new replicas; 0 for never.",
    )


class PlayersPeer(Settings):
    players_address: str = Field("127.0.0.1:50054", description="Where the players service is.")
