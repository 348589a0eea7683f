"""Where the database is."""

from pydantic import Field, SecretStr, field_validator

from bura_players.storage.database_url import with_driver
from bura_serving.settings import Settings


class DatabaseSettings(Settings):
    database_url: SecretStr = Field(
        description="The database: postgresql://user:password@host/name, or sqlite:///file."
    )

    @field_validator("database_url")
    @classmethod
    def _supported(cls, url: SecretStr) -> SecretStr:
        return SecretStr(with_driver(url.get_secret_value()))
