"""What the steps of one migration share."""

import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Concatenate, ParamSpec, TypeVar

from google.protobuf.message import DecodeError
from sqlalchemy import Connection

from bura_cli.migration.bulk_redis import BulkRedis, batches
from bura_players.storage.database import Session
from bura_players.storage.dialects import begin, dialect_of
from bura_players.times import DAY_MS, now_ms
from bura_rules.errors import RulesError
from bura_serving.refusals import Refused
from bura_table.domain.state import BrokenLog

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

UNREADABLE_KEY = "bura:{unreadable}:entries"
"""hash: a key's name, and perhaps a field or a member's place -> what was stored there"""

_DAMAGE = (
    *(ValueError, LookupError, TypeError, AttributeError, OverflowError, struct.error),
    *(DecodeError, BrokenLog, RulesError, Refused),
)


class Job:
    def __init__(self, redis: BulkRedis, session: Session | None, record_days: float) -> None:
        """With no `session` it can only read Redis."""
        self.redis = redis
        self.began_ms = now_ms()
        self.record_ms = int(record_days * DAY_MS)
        self._session = session
        self._unreadable: dict[str, bytes] = {}

    async def sql(
        self,
        work: Callable[Concatenate[Connection, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        """One transaction."""

        def in_transaction(connection: Connection) -> Result:
            with connection.begin():
                begin(connection, dialect_of(connection).begin_migration)
                return work(connection, *args, **kwargs)

        assert self._session
        return await self._session.run(in_transaction)

    @contextmanager
    def decoding(self, key: str, stored: bytes, part: bytes | int = b"") -> Iterator[None]:
        """If the block finds damage, the entry is set aside and the migration goes on."""
        try:
            yield
        except _DAMAGE:
            self.set_aside(key, stored, part)

    def set_aside(self, key: str, stored: bytes, part: bytes | int = b"") -> None:
        where = part.decode(errors="backslashreplace") if isinstance(part, bytes) else part
        self._unreadable[f"{key} {where}".rstrip()] = stored

    async def set_aside_whole(self, key: str) -> None:
        """For a key of the wrong type. Redis's RESTORE takes what is kept."""
        self.set_aside(key, await self.redis.ask("DUMP", key) or b"")

    def take_unreadable(self) -> dict[str, bytes]:
        taken, self._unreadable = self._unreadable, {}
        return taken

    async def keep_unreadable(self) -> None:
        for batch in batches(self.take_unreadable().items(), 50):
            await self.redis.change(*(("HSET", UNREADABLE_KEY, *each) for each in batch))
