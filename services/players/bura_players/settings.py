"""The players service's own settings."""

from pydantic import Field

from bura_players.accounts.settings import AccountSettings
from bura_players.internal_api import MAX_MESSAGE_BYTES
from bura_players.matches.settings import MatchSettings
from bura_players.storage.settings import DatabaseSettings
from bura_serving.settings import Settings

__all__ = [
    "DEFAULT_PORT",
    "MAX_MESSAGE_BYTES",
    "DatabaseSettings",
    "PlayersPeers",
    "PlayersSettings",
]

DEFAULT_PORT = 50054


class PlayersSettings(MatchSettings, AccountSettings):
    pass


class PlayersPeers(Settings):
    matchmaker_address: str = Field(
        "127.0.0.1:50051", description="Where the players service reaches live play."
    )
    table_address: str = Field(
        "127.0.0.1:50052", description="Where it takes a deleted name out of tables."
    )
