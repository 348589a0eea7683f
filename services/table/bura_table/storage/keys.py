"""The names of the table service's keys. Those of one shard share a hash tag."""

import re
import zlib
from typing import NamedTuple

SHARDS = 64
"""Part of the stored format: a table's id decides its shard."""

TABLE_ID = re.compile("[0-9a-f]{24}")


class ShardKeys(NamedTuple):
    clock: str
    deadlines: str
    matchmaker_outbox: str
    archive_outbox: str
    """An outbox holds table ids, each scored by the Unix time at which it is next due."""

    @property
    def outboxes(self) -> tuple[str, str]:
        return self.matchmaker_outbox, self.archive_outbox


class TableKeys(NamedTuple):
    id: str
    shard: int
    log: str
    archive: str
    """The log once it is packed, and then its tombstone."""
    presence: str
    chat: str
    mutes: str
    options: str
    seen: str
    """When each seat was last there and was warned, at a table that allows claims."""
    channel: str
    damaged: str


def _prefix(shard: int | str) -> str:
    return f"bura:{{tables-{shard}}}"


SHARD_KEYS = [
    ShardKeys(*(f"{_prefix(shard)}:{name.replace('_', '-')}" for name in ShardKeys._fields))
    for shard in range(SHARDS)
]


def table_keys(table_id: str) -> TableKeys:
    shard = zlib.crc32(table_id.encode()) % SHARDS
    names = (f"{_prefix(shard)}:{table_id}:{name}" for name in TableKeys._fields[2:])
    return TableKeys(table_id, shard, *names)


def outbox_key(shard: int, consumer: str) -> str:
    return str(getattr(SHARD_KEYS[shard], f"{consumer}_outbox"))


def pattern_of(name: str) -> str:
    """Matches that key of every table."""
    return f"{_prefix('*')}:*:{name}"


def table_id_in(key: str) -> str:
    return key.split(":")[2]


def revoked_key(account_id: str) -> str:
    return f"bura:{{revoked}}:{account_id}"


LOSS_KEY = "bura:{format}:tables-lost"
"""It shares a hash tag with the store's marks, from which it is made."""
