"""The right to touch the staged tables, which one restore has at a time among all replicas."""

import secrets

from sqlalchemy import Connection, exists, select

from bura_players.storage.schema.restores import restore_lease
from bura_players.times import now_ms
from bura_serving.refusals import Reason, Refused

LEASE_MS = 15_000


class Lease:
    """Clearing up holds one with no life, so that a restore may take it over at once."""

    def __init__(self, life_ms: int) -> None:
        self._life_ms = life_ms
        self._token = secrets.token_hex(8)
        self._is_own = restore_lease.c.token == self._token
        self._steps = 0

    def take(self, connection: Connection) -> None:
        if connection.scalar(select(exists().where(restore_lease.c.until_ms > now_ms()))):
            raise Refused(Reason.TOO_MANY_STREAMS, "Another restore is running.", retry_after=5)
        connection.execute(restore_lease.delete())
        row = {"token": self._token, "until_ms": self._until_ms(), "steps": 0}
        connection.execute(restore_lease.insert(), row)

    def step(self, connection: Connection) -> None:
        """Last in each transaction. They are counted, since a failover may lose some."""
        chosen = restore_lease.update().where(self._is_own, restore_lease.c.steps == self._steps)
        values = {"steps": self._steps + 1, "until_ms": self._until_ms()}
        if not connection.execute(chosen.values(values)).rowcount:
            raise Refused(
                Reason.ARCHIVE_UNAVAILABLE,
                "The restore stalled and lost its turn, or the database failed over.",
            )
        self._steps += 1

    def renew(self, connection: Connection) -> None:
        chosen = restore_lease.update().where(self._is_own)
        connection.execute(chosen.values(until_ms=self._until_ms()))

    def give_up(self) -> None:
        """From its next step or renewal on."""
        self._life_ms = 0

    def end(self, connection: Connection) -> None:
        """Once nothing is left to clear."""
        connection.execute(restore_lease.delete().where(self._is_own))

    def _until_ms(self) -> int:
        return now_ms() + self._life_ms if self._life_ms else 0


def has_lapsed(connection: Connection) -> bool:
    return bool(connection.scalar(select(exists().where(restore_lease.c.until_ms <= now_ms()))))
