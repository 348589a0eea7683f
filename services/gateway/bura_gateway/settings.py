"""The gateway's own settings."""

import re

from pydantic import Field, field_validator

from bura_serving.settings import PlayersPeer, Settings
from bura_site.settings import SiteSettings

DEFAULT_PORT = 8080

_MOST_ANCESTORS = 20
_ORIGIN = re.compile(r"[a-z][a-z0-9+.-]*://([a-z0-9.-]+|\[[0-9a-f:]+\])(:\d{1,5})?")


class GatewaySettings(SiteSettings):
    allowed_origins: str = Field(
        "",
        description="Other sites whose pages may call the HTTP API, such as "
        "https://example.com, with commas between; * for all.",
    )
    frame_ancestors: str = Field(
        "",
        description="Sites whose pages may show the web table in a frame, such as "
        "https://example.com, with commas between.",
    )
    console: bool = Field(
        True, description="Whether to serve /console, and relay admin calls for staff."
    )
    http_connections: int = Field(
        10_000, ge=1, description="Open HTTP connections; any more are answered with 503."
    )

    @property
    def origins(self) -> frozenset[str]:
        return _origins_in(self.allowed_origins)

    @property
    def ancestors(self) -> frozenset[str]:
        return _origins_in(self.frame_ancestors)

    @field_validator("allowed_origins")
    @classmethod
    def _are_origins(cls, text: str) -> str:
        _check_origins(_origins_in(text) - {"*"})
        return text

    @field_validator("frame_ancestors")
    @classmethod
    def _are_a_few_origins(cls, text: str) -> str:
        _check_origins(origins := _origins_in(text))
        if len(origins) > _MOST_ANCESTORS:
            raise ValueError(f"at most {_MOST_ANCESTORS} sites may show the table in a frame")
        return text


class HttpPortSettings(Settings):
    """For a gateway that shares a process with gRPC, which has `port`."""

    http_port: int = Field(
        DEFAULT_PORT, ge=0, le=65535, description="The web table's port; 0 picks a free one."
    )


class GatewayPeers(PlayersPeer):
    matchmaker_address: str = Field(
        "127.0.0.1:50051", description="Where the gateway reaches the matchmaker."
    )
    table_address: str = Field("127.0.0.1:50052", description="Where it reaches the tables.")
    coach_address: str = Field("127.0.0.1:50053", description="Where it reaches the coach.")


def _origins_in(text: str) -> frozenset[str]:
    """As browsers write them: in lower case, and with no default port."""
    written = (each.lower().removesuffix("/") for each in text.replace(",", " ").split())
    return frozenset(re.sub(r"^(http://.*):80$|^(https://.*):443$", r"\1\2", o) for o in written)


def _check_origins(origins: frozenset[str]) -> None:
    for origin in origins:
        if not _ORIGIN.fullmatch(origin):
            raise ValueError(
                f"{origin!r} is not an origin: give a scheme and a host with no path, "
                "as in https://example.com"
            )
