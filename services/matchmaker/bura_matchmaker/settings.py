"""The matchmaker's own settings."""

from pydantic import Field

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


class MatchmakerPeers(ArchivePeer):
    table_address: str = Field("127.0.0.1:50052", description="Where the matchmaker opens tables.")
