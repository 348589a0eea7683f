"""The matchmaker's own settings."""

from pydantic import Field

from bura_serving.settings import PlayersPeer, Settings


class MatchmakerSettings(Settings):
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


class MatchmakerPeers(PlayersPeer):
    table_address: str = Field("127.0.0.1:50052", description="Where the matchmaker opens tables.")
