"""The settings of a service that uses Redis."""

from pydantic import Field, SecretStr, field_validator

from bura_serving.redis.url import RedisUrl
from bura_serving.settings import Settings


class RedisSettings(Settings):
    redis_url: SecretStr = Field(
        SecretStr("redis://127.0.0.1:6379"),
        description="redis://, redis+sentinel:// or redis+cluster://; rediss for TLS.",
    )
    redis_wait_replicas: int | None = Field(
        default=None,
        ge=0,
        description="Redis replicas that must hold a write before it is acknowledged; 0 accepts "
        "that Redis may lose some. Default: 1, or none if a lone Redis syncs every write.",
    )

    @field_validator("redis_url")
    @classmethod
    def _readable(cls, url: SecretStr) -> SecretStr:
        RedisUrl.parse(url.get_secret_value())
        return url
