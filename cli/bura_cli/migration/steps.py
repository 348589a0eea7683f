"""The migration's steps, in order. A release that changes the stored format adds its own."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from typing import Any, NamedTuple

from bura_cli.migration import old_keys
from bura_cli.migration.job import Job
from bura_cli.migration.lasting import (
    accounts,
    erasures,
    histories,
    moderation,
    standings,
    tables,
    tournaments,
)
from bura_cli.migration.live import pairing
from bura_cli.migration.live import tables as live_tables


class Copy(NamedTuple):
    """From Redis into SQL. It is repeated until it changes nothing, which verifies the copy."""

    name: str
    read: Callable[[Job], AsyncIterator[Sequence[Any]]]
    """In batches, and from Redis alone."""
    write: Callable[[Job, Any], Awaitable[int]]
    """Takes a batch, and returns how much of it SQL lacked."""


class Change(NamedTuple):
    """To Redis, once every copy is verified. It may be repeated."""

    name: str
    run: Callable[[Job], Awaitable[None]]


async def _delete_obsolete(job: Job) -> None:
    async for keys in job.redis.keys("bura:*"):
        await job.redis.delete(filter(old_keys.OBSOLETE.match, keys))


COPIES = (
    Copy("accounts", accounts.read_accounts, accounts.write_accounts),
    Copy("contacts", accounts.read_contacts, accounts.write_contacts),
    Copy("hourly limits", accounts.read_throttles, accounts.write_throttles),
    Copy("revocations", erasures.read_revocations, erasures.write_revocations),
    Copy("seated players", erasures.read_seated, erasures.write_revocations_of_seated),
    Copy("standings", standings.read_standings, standings.write_standings),
    Copy("leaderboards", standings.read_variants, standings.write_score_counts),
    Copy("tables' logs", tables.read_tables, tables.write_tables),
    Copy("history entries", histories.read_histories, histories.write_summaries),
    Copy("undelivered results", histories.read_undelivered, histories.write_summaries),
    Copy("reports", moderation.read_reports, moderation.write_reports),
    Copy("audit entries", moderation.read_audit_entries, moderation.write_audit_entries),
    Copy("finished tournaments", tournaments.read_tournaments, tournaments.write_tournaments),
    # Last, since it takes names out of what the others have stored.
    Copy("unfinished erasures", erasures.read_erasures, erasures.write_erasures),
)
CHANGES = (
    Change("delete what SQL now has", _delete_obsolete),
    Change("convert bookings", pairing.convert_bookings),
    Change("convert invitations", pairing.convert_invitations),
    Change("convert unfinished tournaments", pairing.convert_tournaments),
    Change("merge the tables' deadlines", live_tables.merge_deadlines),
    Change("queue undelivered results", live_tables.requeue_results),
    Change("retire finished tables", live_tables.retire_packed_logs),
    Change("move options out of chats", live_tables.split_chats),
)
