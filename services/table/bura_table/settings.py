"""The table service's own settings."""

from pydantic import Field

from bura_serving.settings import PlayersPeer, Settings

_MONTH = 30 * 86_400


class TableSettings(Settings):
    start_timeout: float = Field(
        60, gt=0, le=_MONTH, description="Seconds for players to take their seats, or it aborts."
    )
    idle_timeout: float = Field(
        86_400,
        gt=0,
        le=_MONTH,
        description="Seconds without a move that end a match with no clock.",
    )
    claim_after: float = Field(
        180,
        gt=0,
        le=_MONTH,
        description="Seconds that a player must be gone, or warned, to be claimed against.",
    )
    warn_after: float = Field(
        420,
        gt=0,
        le=_MONTH,
        description="Seconds of one turn with no clock until a player is warned of a claim.",
    )
    retry_window: float = Field(
        300, gt=0, le=_MONTH, description="Seconds after a match in which a move may be repeated."
    )
    max_tables: int = Field(
        10_000, ge=1, description="Tables in a replica's memory at which it refuses new ones."
    )
    max_lag: float = Field(
        0.02,
        gt=0,
        description="Seconds of event-loop lag at which a busy replica refuses new tables.",
    )


class TablePeers(PlayersPeer):
    coach_address: str = Field("127.0.0.1:50053", description="Where tables reach the coach.")
    matchmaker_address: str = Field("127.0.0.1:50051", description="Where tables report results.")
