"""Checks what clients were told against the tables' final logs."""

import json
from collections import Counter, defaultdict
from itertools import pairwise

from bura.v1 import table_pb2
from bura_client.table import view_in
from bura_players.ratings.model import Standing
from bura_rules.match import StopReason
from bura_rules.replay import BadRecord, replay
from bura_serving.calls.text import ERASED_NAME
from bura_table.domain.events import Moved, Returned
from bura_table.domain.records import record_of
from bura_table.domain.state import (
    BODY_START,
    HASH_BYTES,
    BrokenLog,
    LogPosition,
    fold,
    request_digest,
)
from bura_table.wire.event_writer import EventWriter
from bura_table.wire.messages import (
    finished_match,
    position_and_clocks,
    result_message,
    snapshot_message,
)
from bura_wire.cards import move_from_proto
from tests.chaos import ledger
from tests.chaos.leaks import LeakFinder, names_a_card
from tests.chaos.seats import seated_twice
from tests.chaos.spans import span_of
from tests.chaos.tournaments import check_tournaments

KINDS = (
    "lost",
    "doubled",
    "misreported",
    "stuck",
    "leaks",
    "results",
    "tickets",
    "seats",
    "company",
    "errors",
)


class Findings:
    def __init__(self):
        self.faults = {kind: [] for kind in KINDS}
        self.counts = Counter()
        self._deleted_ids = set()

    @property
    def is_clean(self):
        return not any(self.faults.values())

    def check_run(self, evidence):
        histories, spans = {}, {}
        self._deleted_ids |= evidence.company.deleted_ids if evidence.company else set()
        for table_id, table in evidence.tables.items():
            try:
                history, *rolled_back = _final_first([list(fold(log)) for log in table.logs], table)
            except BrokenLog as error:
                self.faults["doubled"].append(f"{table_id}: {error}")
                continue
            self.check_table(table_id, history, table.sittings, rolled_back, table.log_seen_at)
            if history:
                histories[table_id] = history
                spans[table_id] = span_of(history, table.lengths_seen_at)
                self._check_what_is_kept(table_id, history, table)
                self._check_chat(table_id, table)
        last_states = {table_id: history[-1] for table_id, history in histories.items()}
        for account in evidence.accounts:
            self._check_account(account, last_states, spans)
        for reader, results in evidence.archived.items():
            self._check_archive(reader, results, histories)
        if evidence.ledger:
            self._check_ledger(evidence, last_states)
        self._check_groups(evidence.accounts, last_states)
        check_tournaments(evidence.tournaments, histories, self.faults, self.counts)
        self.faults["seats"] += seated_twice((each.setup for each in last_states.values()), spans)
        self._check_service_logs(evidence.log_lines)
        self.faults["stuck"] += [f"at the end: {each}" for each in evidence.still_waiting]
        self.faults["errors"] += evidence.errors
        if evidence.company:
            self.faults["company"] += evidence.company.broken
            self.counts += evidence.company.counts
        self.counts += evidence.counts
        self.counts["left by a search given up"] += evidence.resigned

    def check_table(self, table_id, history, sittings, rolled_back=(), log_seen_at=float("inf")):
        """`history` is the fold of the stored log, and `sittings` what each client was told."""
        if not history:
            self.faults["lost"].append(f"{table_id} has no log")
            return
        leaks = LeakFinder([history, *rolled_back]).leaks_to(sittings)
        self.faults["leaks"] += [f"{table_id}: {leak}" for leak in leaks]
        self.counts["messages"] += sum(len(sitting.updates) for sitting in sittings)
        self.counts["spectators"] += sum(sitting.seat is None for sitting in sittings)
        for sitting in sittings:
            self._check_moves(table_id, history, sitting, log_seen_at)
        if not history[-1].match.is_over:
            self.faults["stuck"].append(f"{table_id} {_what_it_awaits(history[-1])}")
            return
        try:
            replay(record_of(history))
        except BadRecord as error:
            self.faults["misreported"].append(f"{table_id} does not replay: {error}")
        self.counts["matches"] += 1
        self.counts["moves"] += sum(isinstance(state.event, Moved) for state in history)
        self.counts.update(s.event.origin.value for s in history if isinstance(s.event, Moved))
        by_version = [state for state in history if not isinstance(state.event, Returned)]
        for sitting in sittings:
            self._check_stream(table_id, by_version, sitting)
            if sitting.resignation not in (None, result_message(history[-1])):
                self.faults["lost"].append(f"{table_id}: seat {sitting.seat}'s resignation")

    def _check_moves(self, table_id, history, sitting, log_seen_at):
        made = defaultdict(list)
        for before, state in pairwise(history):
            made[state.entry[HASH_BYTES:BODY_START]].append((before, state))
        acknowledged = {attempt.request_id for attempt in sitting.attempts if attempt.stored_at}
        self.counts["acknowledged"] += len(acknowledged)
        for attempt in sitting.attempts:
            found, refusal = made[request_digest(sitting.seat, attempt.request_id)], attempt.refusal
            what = f"{table_id}: seat {sitting.seat}'s move at version {attempt.expected.version}"
            self.counts["cancelled calls"] += not attempt.stored_at and not refusal
            if len(found) > 1:
                self.faults["doubled"].append(what)
            elif attempt.stored_at and not found:
                self.faults["lost"].append(what)
            elif found:
                self._check_stored_move(what, attempt, sitting.seat, *found[0], log_seen_at)
            elif refusal and refusal.reason != "STALE_POSITION":
                self._check_rules_refusal(what, attempt, sitting.updates)

    def _check_rules_refusal(self, what, attempt, updates):
        """Only a move from a stale view is illegal, and only a rollback lets the rules judge it."""
        self.counts["judged after a rollback"] += 1
        refused = f"refused as {attempt.refusal.reason}"
        views = [v for v in map(view_in, updates) if v and v.position == attempt.expected]
        if any(attempt.move in view.legal_moves for view in views):
            self.faults["misreported"].append(f"{what} was legal, but {refused}")
        elif not any(update.snapshot.reset for update in updates[attempt.updates_seen :]):
            self.faults["misreported"].append(f"{what} was stale, but {refused} with no reset")

    def _check_stored_move(self, what, attempt, seat, before, after, log_seen_at):
        if attempt.refusal and attempt.ended_at > log_seen_at:
            self.counts["repeated after the retry window"] += 1
        elif attempt.refusal:
            self.faults["misreported"].append(
                f"{what} was made, but refused as {attempt.refusal.reason}"
            )
        if after.event.move != move_from_proto(attempt.move, seat):
            self.faults["misreported"].append(f"{what} was stored as another move")
        if before.position != _position(attempt.expected):
            self.faults["misreported"].append(f"{what} was made at another position")
        if attempt.stored_at and after.position != _position(attempt.stored_at):
            self.faults["lost"].append(f"{what} is not where it was acknowledged")

    def _check_stream(self, table_id, by_version, sitting):
        """Each event comes once and in order. One that the log lacks must be undone by a reset."""
        version, has_strayed = None, False
        where = f"{table_id}: seat {sitting.seat}"
        for update in filter(view_in, sitting.updates):
            is_event, position = update.HasField("event"), _position(view_in(update).position)
            if is_event:
                is_in_order = position.version - 1 == version
            else:
                is_in_order = update.snapshot.reset == (version is not None)
            if not is_in_order:
                self.faults["misreported"].append(
                    f"{where} went from {version} to {position.version}"
                )
            self.counts["resets"] += update.snapshot.reset
            version = position.version
            is_stray = version >= len(by_version) or by_version[version].position != position
            if has_strayed and is_event and not is_stray:
                self.faults["misreported"].append(
                    f"{where} had no reset between a stray event and version {version}"
                )
            has_strayed = is_stray
            self.counts["rolled back"] += is_stray
            if not is_stray and not self._tells_truly(update, by_version[version], sitting.seat):
                self.faults["misreported"].append(f"{where} was told otherwise at {version}")
        if has_strayed or version != len(by_version) - 1:
            self.faults["misreported"].append(f"{where} was left at {version}, not at the end")

    def _tells_truly(self, update, state, seat):
        told = table_pb2.Update.FromString(update.SerializeToString())
        if told.HasField("event"):
            written = EventWriter(seat).update(state, position_and_clocks(state, state.at))
            true = table_pb2.Update.FromString(written)
        else:
            snapshot = snapshot_message(state, seat, state.at, told.snapshot.reset)
            true = table_pb2.Update(snapshot=snapshot)
        for each in (told, true):
            view_in(each).ClearField("time_left")
        return told == true

    def _check_what_is_kept(self, table_id, history, table):
        """Wherever its log has gone, the service gives the table as the log left it."""
        last = history[-1]
        if table.final_view is None:
            if not _was_aborted(last):  # That is kept only for the retry window.
                self.faults["lost"].append(f"{table_id} is no longer found")
        elif not self._is_view_of(last, table.final_view):
            self.faults["lost"].append(f"{table_id} is not where its log ended")
        elif last.match.is_over and not _was_aborted(last):
            true = _record_as_sent(history)
            given = [record for sitting in table.sittings for record in sitting.records]
            given += [table.record] * any(sitting.seat is not None for sitting in table.sittings)
            self.counts["records"] += len(given)
            if any(record != true for record in given):
                self.faults["misreported"].append(f"{table_id}'s record is not its log's")

    def _is_view_of(self, state, view):
        """A position's tag covers the players' names, and a deletion takes one away."""
        if self._deleted_ids.isdisjoint(player.account_id for player in state.setup.players):
            return _position(view.position) == state.position
        ending = view.position.version, view.match_result
        return ending == (state.position.version, result_message(state))

    def _records_of(self, history):
        """As it was archived, and once the deleted have lost their names."""
        erased = _record_as_sent(history)
        for player, shown in zip(history[-1].setup.players, erased["players"], strict=True):
            if player.account_id in self._deleted_ids:
                shown["name"] = ERASED_NAME
        return _record_as_sent(history), erased

    def _check_chat(self, table_id, table):
        kept = Counter((message.seat, message.text) for message in table.chat)
        is_whole = not table.chat or table.chat[0].number == 1
        said = {(s.seat, remark.text): remark for s in table.sittings for remark in s.remarks}
        for (seat, text), remark in said.items():
            self.counts["chat messages"] += remark.acknowledged_at is not None
            if kept[seat, text] > 1:
                self.faults["doubled"].append(f"{table_id}: seat {seat}'s {text}")
            # What was said in the chat's last moments may be missing from the copy.
            was_copied = remark.acknowledged_at and remark.acknowledged_at < table.log_seen_at
            if was_copied and is_whole and not kept[seat, text]:
                self.faults["lost"].append(f"{table_id}: seat {seat}'s {text}")
        for sitting in table.sittings:
            for heard in (update.chat for update in sitting.updates if update.HasField("chat")):
                if sitting.seat is None:
                    self.faults["leaks"].append(f"{table_id}: a spectator heard {heard.text}")
                if (heard.seat, heard.text) not in said:
                    self.faults["misreported"].append(f"{table_id}: nobody said {heard.text}")

    def _check_archive(self, reader, results, histories):
        """Each match that began is there exactly once, as its log has it."""
        times = Counter(result.match.table.id for result in results)
        for table_id, history in histories.items():
            if history[-1].match.is_over and history[-1].match.hand and not times[table_id]:
                self.faults["lost"].append(f"{table_id} is not in the archive, for {reader}")
        self.faults["doubled"] += [
            f"{table_id} is in the archive {count} times, for {reader}"
            for table_id, count in times.items()
            if count > 1
        ]
        self.counts[f"archived, for {reader}"] += len(results)
        for result in results:
            history = histories.get(table_id := result.match.table.id)
            if not history or json.loads(result.record_json) not in self._records_of(history):
                self.faults["misreported"].append(f"{table_id}'s archived record is not its log's")

    def _check_ledger(self, evidence, last_states):
        stored = evidence.ledger
        played = {key: finished_match(s) for key, s in last_states.items() if s.match.is_over}
        self.faults["results"] += ledger.differences(stored, played, self._deleted_ids)
        self.faults["results"] += [
            f"{account.id} is ranked {each.rank}, not {right}"
            for account in evidence.accounts
            for each in account.standings
            if each.rank != (right := ledger.rank_in(stored, account.id, each.variant))
        ]
        never_resent = evidence.lost_in_failovers - {each.table.id for each in stored.matches}
        self.faults["lost"] += [f"{each} was lost in a failover" for each in never_resent]
        self.counts["sent again after a failover"] += len(evidence.lost_in_failovers - never_resent)
        self.counts["standings recounted"] += len(stored.standings)
        self.counts["rated matches"] += sum(bool(each.rating_changes) for each in stored.matches)

    def _check_account(self, account, last_states, spans):
        """Each search ended at exactly one table, and each result counted once."""
        own = {key: s for key, s in last_states.items() if s.setup.seat_of(account.id) is not None}
        sat_at = [sitting.table_id for sitting in account.sittings]
        never_told_of = own.keys() - set(sat_at) - _ended_while_away(own, spans)
        self.counts["searches given up"] += account.searches_given_up
        if len(sat_at) > len(set(sat_at)) or len(never_told_of) > account.searches_given_up:
            self.faults["tickets"].append(
                f"{account.id} was never told of {never_told_of}, and sat at {sat_at}"
            )
        standings, history = account.standings, account.history
        decided = [state for state in own.values() if state.match.winner is not None]
        won = sum(state.match.winner == state.setup.seat_of(account.id) % 2 for state in decided)
        counted = sum(each.played for each in standings), sum(each.won for each in standings)
        self.counts["results"] += counted[0]
        if counted != (len(decided), won):
            self.faults["results"].append(f"{account.id}: {counted}, not {(len(decided), won)}")
        if sorted(m.table.id for m in history) != sorted(s.setup.table_id for s in decided):
            self.faults["results"].append(f"{account.id}'s history is not the matches it played")
            return
        rated = [match for match in history if match.table.rated]
        seats = [last_states[match.table.id].setup.seat_of(account.id) for match in rated]
        earned = sum(
            sum(match.rating_changes[seat : seat + 1])
            for match, seat in zip(rated, seats, strict=True)
        )
        self.counts["rated results"] += len(rated)
        if earned != sum(each.rating - Standing().rating for each in standings if each.played):
            self.faults["results"].append(f"{account.id}'s rating is not the sum of its changes")

    def _check_groups(self, accounts, last_states):
        """Partners and friends met at each table that got as far as a deal.

        By the logs, since a bot that leaves as it takes its seat is told of no table.
        """
        seats = defaultdict(lambda: defaultdict(list))
        for account in (each for each in accounts if each.group):
            for table_id, state in last_states.items():
                if state.match.hand and (seat := state.setup.seat_of(account.id)) is not None:
                    seats[account.group][table_id].append(seat)
        for group, tables in seats.items():
            self.counts[f"tables of {group.split()[0]}"] += len(tables)
            for table_id, taken in tables.items():
                if len(taken) != 2 or (group.startswith("partners") and sum(taken) % 2):
                    self.faults["tickets"].append(f"{group} had seats {taken} at {table_id}")

    def _check_service_logs(self, lines):
        for name, line in lines:
            if '"level": "error"' in line or "Traceback" in line:
                self.faults["errors"].append(f"{name}: {line}")
            if names_a_card(line):
                self.faults["leaks"].append(f"{name}: {line}")


def _final_first(histories, table):
    """The branch that ends where the service says, or else the last that was seen."""
    final = table.final_view and _position(table.final_view.position)
    return sorted(histories, key=lambda history: history[-1].position == final)[::-1] or [[]]


def _record_as_sent(history):
    return json.loads(json.dumps(record_of(history)))


def _was_aborted(state):
    return bool(state.match.stop) and state.match.stop.reason is StopReason.ABORTED


def _what_it_awaits(state):
    if not state.match.hand:
        return "was never dealt, and did not abort"
    if state.is_computer_turn:
        return "awaits the computer's move"
    clock = "a clock" if state.setup.clock else "no clock"
    return f"awaits the people in seats {state.people_to_act}, with {clock}"


def _position(message):
    return LogPosition(message.version, message.tag)


def _ended_while_away(last_states, spans):
    """Of one account's tables, those that ended undealt before its next was opened.

    A search that is cut off for that long goes on, and never tells of them.
    """
    return {
        span.table_id
        for span, later in pairwise(sorted(spans[table_id] for table_id in last_states))
        if (match := last_states[span.table_id].match).is_over
        and not match.hand
        and not span.overlaps(later)
    }
