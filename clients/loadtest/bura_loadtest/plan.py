"""A load test's target and workload."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

from bura_client.house import House


class Transport(StrEnum):
    GRPC = "grpc"
    WEBSOCKET = "websocket"
    CONNECT = "connect"


@dataclass(frozen=True)
class Target:
    server: str
    table_servers: Sequence[str] = ()
    """A table's seats are spread over these, round robin."""
    coach_server: str | None = None
    players_server: str | None = None
    tls: bool = False
    ca_pem: str = ""
    token: str = ""
    """A load tester's token, which lifts the sign-up limit."""
    gateway: str = ""
    """Its URL, with no path. Every transport but gRPC goes there."""
    ordinary_guests: bool = False
    """Their matches are counted, rated and archived, so this is for a stack that is thrown away."""


@dataclass(frozen=True)
class Plan:
    """Times are in seconds, and a share is from 0 to 1."""

    tables: int
    duration: float
    variant: str = "three-card"
    think: float = 0
    ramp: float = 0
    raises: bool = True
    computer_share: float = 0
    """The share of tables that play against the computer."""
    level: str = "normal"
    advice_share: float = 0
    """The share of moves that ask the coach."""
    reconnect_share: float = 0
    """The share of moves after which the seat reconnects."""
    spectators: float = 0
    """At each table, on average."""
    advice_rate: float = 0
    """Calls a second, beside any that the tables make."""
    players_per_connection: int = 100
    workers: int = 1
    seed: int = 1
    house: House = field(default_factory=dict)
    transport: str = Transport.GRPC
    rated: bool = False
    like_browsers: bool = False
    """Whether players also make the calls that the web table makes by itself."""

    @property
    def players(self) -> int:
        return sum(map(self.people_at, range(self.tables)))

    def people_at(self, table_number: int) -> int:
        if portion(self.computer_share, table_number):
            return 1
        return 4 if self.variant == "two-vs-two" else 2

    def for_one_worker(self) -> "Plan":
        return replace(self, advice_rate=self.advice_rate / self.workers)


def portion(share: float, number: int) -> int:
    """The whole units that item `number` gets, so that the items average `share` each."""
    return int((number + 1) * share + 0.5) - int(number * share + 0.5)
