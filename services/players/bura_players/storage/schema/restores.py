"""What backups and restores keep."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Integer, Table, Text

from bura_players.storage.schema.base import Id, metadata

last_backup = Table(
    "last_backup",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("made_ms", BigInteger, nullable=False),
    Column("volume_ratio", Double, nullable=False),
)
"""One row, once a whole backup has been made."""

restore_lease = Table(
    "restore_lease",
    metadata,
    Column("token", Id, primary_key=True),
    Column("until_ms", BigInteger, nullable=False),
    Column("steps", BigInteger, nullable=False),
)
"""One row, while a restore runs or has left tables behind: see `backups.lease`."""

past_epochs = Table(
    "past_epochs",
    metadata,
    Column("epoch", Id, primary_key=True),
    Column("known_until_ms", BigInteger, nullable=False),
    Column("is_whole", Boolean, nullable=False),
)
"""See `backups.lineage`."""

dropped_accounts = Table(
    "dropped_accounts",
    metadata,
    Column("id", Id, primary_key=True),
    Column("used_ms", BigInteger, nullable=False),
    Column("expires_ms", BigInteger),
    Column("ban", Text),
    Column("generation", BigInteger, nullable=False),
    Column("password", Text, nullable=False),
    Column("password_set_ms", BigInteger, nullable=False),
    Column("recovery", Text, nullable=False),
)
"""Accounts that a restored backup lacked, with what must hold if another brings them back. The
columns are those of `accounts`, but a ban has no reason. Their sign-ins and blocks stay where they
were, and are of no use without the account."""
