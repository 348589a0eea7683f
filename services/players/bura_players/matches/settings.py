"""How long matches are kept, and who is told of them."""

from typing import Annotated

from pydantic import Field, SecretStr, ValidationInfo, field_validator

from bura_players.matches.webhooks import parse_keys, parse_webhooks
from bura_serving.settings import Settings

_STANDARD_RETRY_DELAYS = "5,300,1800,7200,18000,36000,50400,72000,86400"


class MatchSettings(Settings):
    record_days: float | None = Field(
        None,
        gt=0,
        le=36_500,
        description="Days to keep a finished match. "
        "Default: for good, unless a migration found a limit that players were promised.",
    )
    retry_window: float = Field(
        300,
        gt=0,
        le=30 * 86_400,
        description="Seconds after a match in which a move may be repeated, "
        "and for which the database must have the match before Redis lets it go.",
    )
    webhook_urls: SecretStr = Field(
        SecretStr(""), description="Addresses, with commas, that are sent each finished match."
    )
    webhook_secret: SecretStr = Field(
        SecretStr(""),
        validate_default=True,
        description="Signs webhooks: whsec_ and then `openssl rand -base64 32`. "
        "While rotating it, give both, with a comma.",
    )
    webhook_retry_delays: tuple[Annotated[float, Field(gt=0, le=604_800)], ...] = Field(
        _STANDARD_RETRY_DELAYS,
        validate_default=True,
        max_length=100,
        description="Seconds before each retry of a webhook, with commas.",
    )

    @field_validator("webhook_urls")
    @classmethod
    def _addresses(cls, urls: SecretStr) -> SecretStr:
        parse_webhooks(urls.get_secret_value())
        return urls

    @field_validator("webhook_secret")
    @classmethod
    def _keys(cls, secret: SecretStr, others: ValidationInfo) -> SecretStr:
        if not parse_keys(secret.get_secret_value()) and others.data.get("webhook_urls"):
            raise ValueError(
                'webhooks need it, and `echo "whsec_$(openssl rand -base64 32)"` makes one'
            )
        return secret

    @field_validator("webhook_retry_delays", mode="before")
    @classmethod
    def _listed(cls, text: str) -> list[str]:
        return text.replace(",", " ").split()
