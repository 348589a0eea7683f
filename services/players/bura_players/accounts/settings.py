"""How players sign up and sign in."""

import json

from pydantic import Field, field_validator

from bura_players.oidc.settings import ProviderSettings
from bura_serving.settings import Settings


class AccountSettings(Settings):
    token_seconds: int = Field(3600, ge=1, le=86_400, description="How long an access token lasts.")
    guest_days: float = Field(
        90,
        gt=0,
        le=36_500,
        description="Days after its last use that a guest, or a sign-in, expires.",
    )
    sign_ups_per_hour: int = Field(
        2000,
        ge=1,
        le=10**9,
        description="New guests and names from one address: at once, and then in an hour.",
    )
    settled_days: float = Field(
        3,
        ge=0,
        le=365,
        description="A player's public tournaments are listed once the account is this old, and "
        "has finished 10 matches. 0 lists everyone's.",
    )
    oidc_providers: tuple[ProviderSettings, ...] = Field(
        (),
        max_length=10,
        description="OpenID Connect providers to sign in with, as a JSON list. Each has an id, a "
        "name, an issuer and a client_id, and may have a client_secret and app_client_ids.",
    )

    @field_validator("oidc_providers", mode="before")
    @classmethod
    def _from_json(cls, text: str) -> object:
        return json.loads(text)

    @field_validator("oidc_providers")
    @classmethod
    def _distinct(cls, providers: tuple[ProviderSettings, ...]) -> tuple[ProviderSettings, ...]:
        if len({each.id for each in providers}) < len(providers):
            raise ValueError("two providers have the same id")
        return providers
