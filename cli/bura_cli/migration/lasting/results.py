"""Results that were still in the old outbox, and rating those that it had not delivered.

A result left that outbox only after it was counted, and counting it left a key. So a match is
uncounted exactly if it is in the outbox and has no such key, wherever else it has got to.
"""

import json
from collections.abc import AsyncIterator
from typing import NamedTuple

from bura.internal.v1.results_pb2 import RecordResultRequest
from bura.v1.account_pb2 import ACCOUNT_KIND_LOAD_TEST
from bura.v1.standings_pb2 import FinishedMatch
from bura_cli.migration import old_keys
from bura_cli.migration.job import Job
from bura_players.matches.match import is_scored
from bura_players.ratings.model import Opponents, Standing, after_match
from bura_table.storage.keys import SHARDS
from bura_wire.terms import rules_from_proto


class Undelivered(NamedTuple):
    """No more than there were live tables, since a seat was freed only by its result."""

    matches: list[FinishedMatch]
    """The scored ones, with their rating changes."""
    standings: dict[str, dict[str, Standing]]
    """By variant and account, as those that were uncounted leave them."""


def applied_key(match: FinishedMatch) -> str:
    """It holds the match's rating changes, for 30 days after it was counted."""
    return old_keys.standings(_variant_of(match), f"applied:{match.table.id}")


def standing_from(stored: bytes | None, opponents: bytes | None) -> Standing:
    played, won, rated_played, mu, sigma = json.loads(stored) if stored else Standing()[:5]
    met = Opponents(*json.loads(opponents or b"[]"))
    standing = Standing(int(played), int(won), int(rated_played), float(mu), float(sigma), met)
    standing.rank_score, standing.is_provisional  # noqa: B018 - Damage shows here.
    return standing


async def results_in(job: Job, shard: int) -> AsyncIterator[FinishedMatch]:
    for key in old_keys.result_outboxes(shard):
        async for page in job.redis.members(key):
            found = []
            for stored in page:
                with job.decoding(key, stored, stored[:40].hex().encode()):
                    match = RecordResultRequest.FromString(stored).match
                    if is_scored(match):
                        _variant_of(match)
                    found.append(match)
            for match in found:
                yield match


async def undelivered(job: Job) -> Undelivered:
    """The same at every call, since it changes nothing in Redis."""
    scored = [
        match
        for shard in range(SHARDS)
        async for match in results_in(job, shard)
        if is_scored(match)
        and all(player.kind != ACCOUNT_KIND_LOAD_TEST for player in match.table.players)
    ]
    scored.sort(key=lambda match: (match.finished_at.ToMilliseconds(), match.table.id))
    found = Undelivered(list({match.table.id: match for match in scored}.values()), {})
    for match in found.matches:
        if applied := await job.redis.ask("GET", key := applied_key(match)):
            with job.decoding(key, applied):
                match.rating_changes[:] = json.loads(applied)
        elif not match.table.HasField("practice"):
            await _count(job, match, found.standings.setdefault(_variant_of(match), {}))
    return found


async def _count(job: Job, match: FinishedMatch, changed: dict[str, Standing]) -> None:
    ids, before = [player.account_id for player in match.table.players], []
    keys = [old_keys.standings(_variant_of(match), name) for name in ("standings", "opponents")]
    for account_id in ids:
        stored, opponents = await job.redis.ask_all(("HGET", key, account_id) for key in keys)
        standing = Standing()
        with job.decoding(keys[0], stored or b"", account_id.encode()):
            standing = standing_from(stored, opponents)
        before.append(changed.get(account_id, standing))
    after = after_match(before, ids, match.result.winning_side, match.table.rated)
    if match.table.rated:
        match.rating_changes[:] = [b.rating - a.rating for a, b in zip(before, after, strict=True)]
    for account_id, standing in zip(ids, after, strict=True):
        if account_id and await job.redis.ask("EXISTS", old_keys.account(account_id)):
            changed[account_id] = standing


def _variant_of(match: FinishedMatch) -> str:
    return rules_from_proto(match.table.rules).variant.name
