"""The table service's own settings."""

from pydantic import Field

from bura_serving.settings import Settings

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
    retry_window: float = Field(
        300, gt=0, le=_MONTH, description="Seconds after a match in which a move may be repeated."
    )
    record_days: float = Field(90, gt=0, description="Days to keep a finished match's record.")


class TablePeers(Settings):
    coach_address: str = Field("127.0.0.1:50053", description="Where tables reach the coach.")
    matchmaker_address: str = Field(
        "127.0.0.1:50051", description="Where tables report results to the matchmaker."
    )
