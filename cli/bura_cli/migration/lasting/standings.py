"""Standings, and the counts by score from which ranks follow."""

from collections import Counter
from collections.abc import AsyncIterator

from sqlalchemy import Connection, func, select

from bura.v1.standings_pb2 import BOARD_UNSPECIFIED
from bura_cli.migration import old_keys
from bura_cli.migration.bulk_redis import batches
from bura_cli.migration.job import Job
from bura_cli.migration.lasting.erasures import being_erased
from bura_cli.migration.lasting.results import standing_from, undelivered
from bura_cli.migration.lasting.rows import among, put
from bura_players.accounts.rows import Profile
from bura_players.ratings.model import Standing
from bura_players.ratings.standings import Entry, Key, standing_row
from bura_players.storage.dialects import dialect_of
from bura_players.storage.schema.accounts import accounts
from bura_players.storage.schema.ratings import score_counts, standings
from bura_rules.variants import VARIANTS
from bura_wire.terms import variant_to_proto

Standings = list[tuple[Key, Standing]]


async def read_standings(job: Job) -> AsyncIterator[Standings]:
    counted_now = (await undelivered(job)).standings
    for name, variant in VARIANTS.items():
        number, changed = variant_to_proto(variant), counted_now.get(name, {})
        key, opponents_key = (old_keys.standings(name, each) for each in ("standings", "opponents"))
        async for page in job.redis.fields(key):
            opponents = await job.redis.ask("HMGET", opponents_key, *(field for field, _ in page))
            found: Standings = []
            for (field, stored), met in zip(page, opponents, strict=True):
                with job.decoding(key, b" ".join([stored, met]) if met else stored, field):
                    if (account_id := field.decode()) not in changed:
                        found.append(((account_id, number), standing_from(stored, met)))
            yield found
        for batch in batches(changed.items()):
            yield [((account_id, number), standing) for account_id, standing in batch]


async def write_standings(job: Job, batch: Standings) -> int:
    ids = {account_id for (account_id, _), _ in batch}

    def read_profiles(connection: Connection) -> dict[str, Profile]:
        """With guests that have just expired, or a repeat would find their rows changed."""
        query = select(accounts.c.id, accounts.c.kind, accounts.c.ban)
        query = query.where(among(connection, accounts.c.id, ids))
        return {
            account_id: Profile(account_id, "", kind, ban, 0)
            for account_id, kind, ban in connection.execute(query).all()
        }

    profiles = await job.sql(read_profiles)
    swept = await _about_to_be_swept(job, list(ids - profiles.keys()))
    rows = [
        standing_row(key, Entry.of(standing, profiles.get(key[0])))
        for key, standing in batch
        if key[0] not in swept
    ]
    return await job.sql(put, standings, rows)


async def _about_to_be_swept(job: Job, absent: list[str]) -> set[str]:
    """Lapsed guests. An erasure keeps a standing until the account's last match has been rated."""
    if not absent:
        return set()
    due = await job.redis.ask("ZMSCORE", old_keys.EXPIRY_CHECKS, *absent)
    exist = await job.redis.ask_all(("EXISTS", old_keys.account(each)) for each in absent)
    lapsed = {
        each for each, at, exists in zip(absent, due, exist, strict=True) if at and not exists
    }
    return lapsed - await being_erased(job.redis)


async def read_variants(job: Job) -> AsyncIterator[list[int]]:
    for name, variant in VARIANTS.items():
        has_standings = await job.redis.ask("EXISTS", old_keys.standings(name, "standings"))
        if has_standings or (await undelivered(job)).standings.get(name):
            yield [variant_to_proto(variant)]


async def write_score_counts(job: Job, variants: list[int]) -> int:
    return sum([await job.sql(_count_scores, variant) for variant in variants])


def _count_scores(connection: Connection, variant: int) -> int:
    key = standings.c.board, standings.c.score
    query = select(*key, func.count()).where(standings.c.variant == variant, key[1].is_not(None))
    counts = Counter[tuple[int, int]]()
    for board, score, count in connection.execute(query.group_by(*key)).all():
        counts.update({(each, score): count for each in {BOARD_UNSPECIFIED, board}})
    wanted = {(variant, board, score, count) for (board, score), count in counts.items()}
    own = score_counts.c.variant == variant
    if wanted == set(map(tuple, connection.execute(select(score_counts).where(own)))):
        return 0
    connection.execute(score_counts.delete().where(own))
    if wanted:
        columns = score_counts.c.keys()
        dialect_of(connection).bulk_insert(connection, score_counts, columns, list(wanted))
    return 1
