"""Settings that services share. Each field is also a flag and a BURA_* variable."""

from pydantic import BaseModel, ConfigDict, Field, SecretStr, field_validator

from bura_serving.redis.url import RedisUrl

MIN_SECRET_LENGTH = 16


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, hide_input_in_errors=True, allow_inf_nan=False)


class ServerSettings(Settings):
    host: str = Field("127.0.0.1", description="The address to listen on; 0.0.0.0 for all.")
    port: int = Field(50051, ge=0, le=65535, description="The gRPC port; 0 picks a free one.")
    secret: SecretStr = Field(
        description=f"Signs tokens: {MIN_SECRET_LENGTH} or more random characters, the same for "
        "every service. `openssl rand -hex 32` makes one."
    )
    calls_per_second: float = Field(
        200, ge=1, description="Calls and streamed moves a second, for each account."
    )
    streams_per_account: int = Field(64, ge=1, description="Open streams, for each account.")
    drain_delay: float = Field(
        0, ge=0, description="Seconds to go on serving after SIGTERM, while balancers catch up."
    )

    @field_validator("secret")
    @classmethod
    def _long_enough(cls, secret: SecretStr) -> SecretStr:
        text = secret.get_secret_value().strip()
        if len(text) < MIN_SECRET_LENGTH:
            raise ValueError(f"it needs at least {MIN_SECRET_LENGTH} characters")
        return SecretStr(text)


class RedisSettings(Settings):
    redis_url: SecretStr = Field(
        SecretStr("redis://127.0.0.1:6379"),
        description="redis://, redis+sentinel:// or redis+cluster://; rediss for TLS.",
    )
    redis_wait_replicas: int = Field(
        0, ge=0, description="Redis replicas that must hold a write before it is acknowledged."
    )

    @field_validator("redis_url")
    @classmethod
    def _readable(cls, url: SecretStr) -> SecretStr:
        RedisUrl.parse(url.get_secret_value())
        return url
