"""Accounts, their sign-ins and their contacts, and hourly limits."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    text,
)

from bura_players.storage.schema.base import Id, metadata

IS_DUE = text("due_ms IS NOT NULL")


def _where_set(column: str, unique: bool = False) -> Index:
    where = text(f"{column} IS NOT NULL")
    name = f"accounts_by_{column}"
    return Index(name, column, unique=unique, postgresql_where=where, sqlite_where=where)


accounts = Table(
    "accounts",
    metadata,
    Column("id", Id, primary_key=True),
    Column("name", Text, nullable=False),
    Column("kind", Integer, nullable=False),
    Column("created_ms", BigInteger, nullable=False),
    Column("used_ms", BigInteger, nullable=False),
    Column("expires_ms", BigInteger),
    Column("ban", Text),
    Column("generation", BigInteger, nullable=False),
    Column("password", Text, nullable=False),
    Column("password_set_ms", BigInteger, nullable=False),
    Column("last_change", Text, nullable=False),
    Column("recovery", Text, nullable=False),
    Column("used_recovery", Text, nullable=False),
    Column("guest_sign_in", Text, nullable=False),
    Column("external_id", Text),
    Column("external_digest", Id),
    Column("object_digest", Id),
    Column("sign_in_name", Id),
    Column("skeleton", Id),
    Column("guest_name", Id),
    _where_set("sign_in_name", unique=True),
    _where_set("skeleton"),
    _where_set("external_digest", unique=True),
    _where_set("object_digest"),
    _where_set("expires_ms"),
    Index(
        "accounts_by_guest_name",
        "guest_name",
        "used_ms",
        "id",
        postgresql_where=text("guest_name IS NOT NULL"),
        sqlite_where=text("guest_name IS NOT NULL"),
    ),
)
"""See `accounts.account`. `kind` is a bura.v1.AccountKind. The columns from `external_digest` on
are for finding an account, and are worked out from the others."""

sign_ins = Table(
    "sign_ins",
    metadata,
    Column("account_id", Id, primary_key=True),
    Column("id", Id, primary_key=True),
    Column("digest", Text, nullable=False),
    Column("made_ms", BigInteger, nullable=False),
    Column("used_ms", BigInteger, nullable=False),
    Column("key_label", Text),
    sqlite_with_rowid=False,
)

erased_accounts = Table(
    "erased_accounts",
    metadata,
    Column("account_id", Id, primary_key=True),
    Column("resume_from", LargeBinary),
    Column("due_ms", BigInteger),
    Column("erased_ms", BigInteger),
    Column("has_lapsed", Boolean),
    Column("table_ids", Text),
    Index("erased_accounts_by_due", "due_ms", postgresql_where=IS_DUE, sqlite_where=IS_DUE),
)
"""Accounts that are gone. `due_ms` is when to go on with the erasure, and null once it is finished.
`resume_from` is a cursor in the account's history, and null once its name has left those matches.
`table_ids` has the tables that may still hold its name, with spaces. A lapsed guest's row is
deleted at the end, and any other stays, so that no restore brings the account back."""

contacts = Table(
    "contacts",
    metadata,
    Column("account_id", Id, primary_key=True),
    Column("other_id", Id, primary_key=True),
    Column("relation", Integer, nullable=False),
    Index("contacts_by_other", "other_id"),
    sqlite_with_rowid=False,
)
"""`relation` is a bura.v1.Relation."""

throttles = Table(
    "throttles",
    metadata,
    Column("digest", Id, primary_key=True),
    Column("full_ms", Double, nullable=False),
    sqlite_with_rowid=False,
)
"""When each token bucket will be full again."""

faces = Table(
    "faces",
    metadata,
    Column("account_id", Id, primary_key=True),
    Column("face", Integer, nullable=False),
)

accepted_terms = Table(
    "accepted_terms",
    metadata,
    Column("account_id", Id, primary_key=True),
    Column("version", Text, nullable=False),
    Column("accepted_ms", BigInteger, nullable=False),
)

sign_in_links = Table(
    "sign_in_links",
    metadata,
    Column("digest", Id, primary_key=True),
    Column("account_id", Id, nullable=False),
    Column("generation", BigInteger, nullable=False),
    Column("expires_ms", BigInteger, nullable=False),
    Index("sign_in_links_by_account", "account_id"),
)
"""Those not yet used. One works only while its account has the same `generation`."""
