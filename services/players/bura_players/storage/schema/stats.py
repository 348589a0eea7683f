"""Counts by day, for staff."""

from sqlalchemy import BigInteger, Column, Integer, Table

from bura_players.storage.schema.base import Id, metadata

daily_counts = Table(
    "daily_counts",
    metadata,
    Column("day", Integer, primary_key=True, autoincrement=False),
    Column("name", Id, primary_key=True),
    Column("count", BigInteger, nullable=False),
)
"""See `stats.counts`. Days are counted from 1970, by UTC."""

active_days = Table(
    "active_days",
    metadata,
    Column("account_id", Id, primary_key=True),
    Column("day", Integer, nullable=False),
)
"""The last on which each account was counted as active."""
