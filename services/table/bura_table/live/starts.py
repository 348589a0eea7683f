"""Finding a practice table's start: in the log of the table that it forks, or in a record."""

from bura_rules.errors import Malformed
from bura_rules.record import Practice, Record, RecordedHand
from bura_rules.replay import replay_json
from bura_serving.refusals import Reason, Refused
from bura_serving.runtime.slicing import in_slices
from bura_table.domain import forks
from bura_table.domain.records import hands_in
from bura_table.domain.replay import states_from
from bura_table.domain.start import PracticeStart, checkpoints
from bura_table.domain.state import LogPosition, event_in
from bura_table.live.live_table import LiveTable
from bura_table.live.records import WholeLog


async def plan_fork(table: LiveTable, account_id: str, position: LogPosition | None) -> Practice:
    """With no `position`, just before the account's latest move."""
    seat = forks.lone_seat((await table.load()).setup, account_id)
    log = latest, entries = await table.confirmed_log()
    if position is None:
        return forks.before_latest_move(latest.setup, await _hands_of(log), seat)
    if (index := latest.log_index.index_of_position(*position)) is None:
        raise forks.no_such_position()
    prefix = entries[: index + 1]
    (state,) = await in_slices(states_from(prefix, latest.log_index, index))
    if not state.match.to_act:
        raise forks.no_such_position()
    hands = await _hands_of(WholeLog(latest, prefix))
    return forks.fork_at(latest.setup, len(hands), len(hands[-1].moves))


async def fork(table: LiveTable, account_id: str, planned: Practice) -> PracticeStart:
    """Cancels the table, if it is live, once nothing is left that could refuse the fork."""
    log = await table.confirmed_log()
    forks.lone_seat(log.latest.setup, account_id)
    start = await _start_of(forks.record_up_to(log.latest, await _hands_of(log), planned))
    if not start.match.to_act:
        raise forks.no_such_position()
    await table.change(forks.give_way)
    return start


async def start_from(record_json: str) -> PracticeStart:
    """For a record of one unfinished hand."""
    try:
        replayed = replay_json(record_json)
    except Malformed as error:
        raise Refused(Reason.BAD_RECORD, str(error)) from None
    if len(replayed.hands) > 1 or not replayed.match.to_act:
        raise Refused(Reason.BAD_RECORD, "A table starts from one hand, which is in progress.")
    count = len(replayed.record.hands[0].moves)
    return await _start_of(replayed.record._replace(practice=Practice(1, count, "", count)))


async def _start_of(record: Record) -> PracticeStart:
    return PracticeStart(record, (await in_slices(checkpoints(record)))[-1])


async def _hands_of(log: WholeLog) -> list[RecordedHand]:
    return await in_slices(hands_in(log.latest, (event_in(entry)[0] for entry in log.entries)))
