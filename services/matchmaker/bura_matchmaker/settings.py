"""The matchmaker's own settings."""

import json

from pydantic import Field, field_validator

from bura_matchmaker.oidc.settings import ProviderSettings
from bura_serving.settings import ArchivePeer, RetentionSettings


class MatchmakerSettings(RetentionSettings):
    token_seconds: int = Field(3600, ge=1, le=86_400, description="How long an access token lasts.")
    guest_days: float = Field(
        90, gt=0, description="Days after its last use that a guest, or a sign-in, expires."
    )
    sign_ups_per_hour: int = Field(
        2000,
        ge=1,
        le=10**9,
        description="New guests and names from one address: at once, and then in an hour.",
    )
    tables_per_account: int = Field(32, ge=1, description="Unfinished matches, for each account.")
    presence_seconds: float = Field(
        15, ge=1, le=600, description="How long after a call to a matchmaker an account is present."
    )
    challenge_seconds: float = Field(
        120, ge=1, le=3600, description="How long a challenge waits for its answer."
    )
    abort_wait: float = Field(
        30,
        ge=0,
        le=3600,
        description="Seconds out of the queue for a third aborted pairing. It doubles five times.",
    )
    rated_needs_registration: bool = Field(
        False, description="Keep rated matches for registered players and bots."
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


class MatchmakerPeers(ArchivePeer):
    table_address: str = Field("127.0.0.1:50052", description="Where the matchmaker opens tables.")
