"""The coach's own settings."""

from pydantic import Field

from bura_serving.settings import PlayersPeer, Settings


class CoachSettings(Settings):
    coach_workers: int = Field(
        0, ge=0, le=256, description="Searches at once; 0 for every core that the CPU quota allows."
    )
    coach_queue: int = Field(64, ge=1, description="Searches that may wait, for each worker.")
    screening_cores: float = Field(
        0.2,
        ge=0,
        le=0.5,
        description="The most CPU that each coach gives to fair play; 0 for none.",
    )


class CoachPeers(PlayersPeer):
    matchmaker_address: str = Field(
        "127.0.0.1:50051", description="Where the coach learns of rated matches."
    )
    table_address: str = Field(
        "127.0.0.1:50052", description="Where the coach reads the matches that it replays."
    )
