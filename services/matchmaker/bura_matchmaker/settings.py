"""The matchmaker's own settings."""

from pydantic import Field

from bura_serving.settings import Settings


class MatchmakerSettings(Settings):
    token_seconds: int = Field(3600, ge=1, description="How long an access token lasts.")
    guest_days: float = Field(90, gt=0, description="Days after its last use that a guest expires.")
    tables_per_account: int = Field(32, ge=1, description="Unfinished matches, for each account.")


class MatchmakerPeers(Settings):
    table_address: str = Field("127.0.0.1:50052", description="Where the matchmaker opens tables.")
