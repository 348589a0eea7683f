"""What the services hold once play is over, gathered for the checker."""

import time
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from bura_serving.auth.tokens import Role
from bura_table.domain.state import BrokenLog, fold
from tests.chaos.ledger import Ledger, read_ledger
from tests.chaos.tournaments import TournamentEvidence
from tests.support.accounts import token_for
from tests.support.bots import expecting
from tests.support.waiting import eventually

_LIVE_KEYS = ("*bookings", "*outbox", "*deadlines", "*:log", "*tournament-plans")
"""None of these outlasts the last match and its retry window."""


@dataclass
class TableEvidence:
    sittings: list = field(default_factory=list)
    logs: list = field(default_factory=list)
    """Each branch of its history that Redis was seen to hold."""
    chat: tuple = ()
    log_seen_at: float = float("inf")
    """Until this time at least, the log had not been compacted."""
    lengths_seen_at: dict = field(default_factory=dict)
    final_view: object = None
    """As an operator is shown it at the end. None if there is no such table."""
    record: dict | None = None


class AccountEvidence(NamedTuple):
    id: str
    group: str
    sittings: list
    searches_given_up: int
    standings: list
    history: list


@dataclass
class Evidence:
    tables: dict = field(default_factory=lambda: defaultdict(TableEvidence))
    accounts: list = field(default_factory=list)
    archived: dict = field(default_factory=dict)
    """By who read them, the matches in the archive's stream of results."""
    ledger: Ledger | None = None
    lost_in_failovers: set = field(default_factory=set)
    """Tables whose matches had to be sent again."""
    counts: Counter = field(default_factory=Counter)
    still_waiting: list = field(default_factory=list)
    errors: list = field(default_factory=list)
    log_lines: list = field(default_factory=list)
    tournaments: TournamentEvidence = field(default_factory=TournamentEvidence)
    resigned: int = 0
    faults: list = field(default_factory=list)
    company: object = None


async def gather_evidence(plan, stack, crowd, copies, feed):
    evidence = Evidence()
    evidence.still_waiting += ["play stopped"] * bool(crowd.stalls)
    for member, run in crowd.runs.items():
        who = f"{type(member).__name__} {member.client.credentials.account.id}"
        if not run.done():
            evidence.still_waiting.append(f"{who}, at {[s.table_id for s in member.sittings[-1:]]}")
            run.cancel()
        elif run.exception():
            last = [sitting.table_id for sitting in member.sittings[-1:]]
            evidence.errors.append(f"{who} met {run.exception()!r}, last at {last}")
        for sitting in member.sittings:
            evidence.tables[sitting.table_id].sittings.append(sitting)

    evidence.resigned = await _settle(plan, stack.redis, crowd.bots, copies)
    evidence.still_waiting += await _live_keys(stack.redis)
    for table_id, logs in copies.logs.items():
        table = evidence.tables[table_id]
        table.logs, table.chat = logs, copies.chats[table_id]
        table.log_seen_at = copies.seen_at[table_id]
        table.lengths_seen_at = copies.lengths_seen_at[table_id]
    async with stack.connect() as client:
        operator = client.as_operator(token_for(Role.OPERATOR))
        for table_id, table in evidence.tables.items():
            with expecting("TABLE_NOT_FOUND"):
                table.final_view = (await operator.inspect_table(table_id)).snapshot.view
    evidence.archived["a follower"] = await feed.catch_up()
    evidence.archived["a new reader"] = await feed.read_afresh()
    evidence.ledger = read_ledger(stack.database_url)
    evidence.counts = await crowd.latecomers.count() + stack.counts
    evidence.counts["cursors undone"] = feed.times_undone
    if stack.database and stack.database.failovers:
        evidence.lost_in_failovers = stack.database.lost_table_ids
    elif feed.times_undone:
        evidence.errors.append("a cursor was undone, with no failover")
    for bot, group in zip(crowd.bots, crowd.groups, strict=True):
        evidence.accounts.append(await _account_of(bot, group))
        for table_id in (sitting.table_id for sitting in bot.sittings):
            if not evidence.tables[table_id].record:
                with expecting("TABLE_NOT_FOUND", "MATCH_NOT_OVER"):
                    evidence.tables[table_id].record = await bot.client.get_record(table_id)
    for bot in crowd.contestants.bots:
        for table_id in (sitting.table_id for sitting in bot.sittings):
            with expecting("TABLE_NOT_FOUND", "MATCH_NOT_OVER"):
                evidence.tables[table_id].record = await bot.client.get_record(table_id)
    evidence.tournaments = await crowd.contestants.evidence()
    evidence.log_lines = stack.log_lines
    return evidence


async def _account_of(bot, group):
    client = bot.client
    return AccountEvidence(
        client.credentials.account.id,
        group,
        bot.sittings,
        bot.searches_given_up,
        await client.standings(),
        [match async for match in client.history(page_size=100)],
    )


async def _live_keys(redis):
    return [key for pattern in _LIVE_KEYS for key in await redis.keys(pattern)]


async def _settle(plan, redis, bots, copies):
    """Waits for every table to end and be put away. Returns how many it had to resign."""
    quitters = {bot.client.credentials.account.id: bot for bot in bots if bot.searches_given_up}
    resigned, next_look = set(), 0

    async def is_settled():
        nonlocal next_look
        if time.monotonic() < next_look:
            return False
        await copies.copy_now()
        for table_id in copies.present - resigned:
            with suppress(BrokenLog):
                *_, state = fold(copies.logs[table_id][-1])
                if bot := quitter_awaited_at(state, quitters):
                    resigned.add(table_id)
                    await (await bot.client.join(table_id)).resign()
        next_look = time.monotonic() + 1
        return not await _live_keys(redis)

    with suppress(AssertionError):  # Whatever is left is reported as stuck.
        await eventually(is_settled, plan.patience)
    return len(resigned)


def quitter_awaited_at(state, quitters):
    """A search given up just as it took its seat leaves a table that waits a day for its move.

    Any other table must end by itself: one not yet dealt, on a clock, or on the computer's turn.
    """
    if state.setup.clock or not state.match.hand:
        return None
    for seat in state.people_to_act:
        bot = quitters.get(state.setup.players[seat].account_id)
        if bot and all(sitting.table_id != state.setup.table_id for sitting in bot.sittings):
            return bot
    return None
