"""Checks what clients were told against the tables' final logs."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from bura.v1 import game_pb2, table_pb2
from bura_matchmaker.standings.ratings import Standing
from bura_rules.match import Match
from bura_rules.moves import Verb
from bura_rules.replay import BadRecord, replay
from bura_table.domain.events import Moved, Returned
from bura_table.domain.records import record_of
from bura_table.domain.state import LogPosition, request_digest
from bura_table.wire.event_writer import EventWriter
from bura_table.wire.messages import position_and_clocks, snapshot_message
from bura_wire.cards import card_from_proto, move_from_proto

KINDS = ("lost", "doubled", "misreported", "stuck", "leaks", "results", "tickets", "errors")


def cards_in(message):
    """Every card anywhere in a message, whatever the field."""
    if isinstance(message, game_pb2.Card):
        return {card_from_proto(message)}
    found = set()
    for field, value in message.ListFields():
        if field.message_type:
            for part in value if field.is_repeated else [value]:
                found |= cards_in(part)
    return found


def cards_known(record, seat):
    """By position version, the cards that the rules let `seat` know. It does not use `view_of`."""
    known, match = [], Match(record.rules)
    for recorded in record.hands:
        match = match.deal(recorded.deal)
        seen = {recorded.deal.stock[-1], *match.hand.held[seat]}
        known.append(set(seen))
        for move, _ in recorded.moves:
            before, match = match.hand, match.play(move)
            if not (record.rules.variant.name == "three-card" and move.verb is Verb.THROW):
                seen |= before.held[move.seat] - match.hand.held[move.seat]
            seen |= match.hand.held[seat]
            if match.hand.outcome and match.hand.outcome.end.value not in ("bura", "fold"):
                seen |= match.hand.pile(0) | match.hand.pile(1)
            known.append(set(seen))
    return known


def leaks_in(updates, seat, record, people=None):
    """The first deal comes after one event for each person who sat down."""
    known, leaks = cards_known(record, seat), []
    first_deal = (people or record.rules.variant.seats) + 1
    for update in updates:
        view = update.event.view if update.HasField("event") else update.snapshot.view
        index = min(view.position.version - first_deal, len(known) - 1)
        if hidden := cards_in(update) - (known[index] if index >= 0 else set()):
            leaks.append(
                f"seat {seat} was shown {sorted(hidden)} at version {view.position.version}"
            )
    return leaks


class Findings:
    def __init__(self):
        self.faults = {kind: [] for kind in KINDS}
        self.counts = Counter()

    @property
    def is_clean(self):
        return not any(self.faults.values())

    def check_table(self, table_id, history, sittings):
        """`history` is the fold of the stored log, and `sittings` what each client was told."""
        if not history or not history[-1].match.is_over:
            self.faults["stuck" if history else "lost"].append(f"{table_id} never finished")
            return
        try:
            record = replay(record_of(history)).record
        except BadRecord as error:
            self.faults["misreported"].append(f"{table_id} does not replay: {error}")
            return
        self.counts["matches"] += 1
        self.counts["moves"] += sum(isinstance(state.event, Moved) for state in history)
        self.counts.update(s.event.origin.value for s in history if isinstance(s.event, Moved))
        by_version = [state for state in history if not isinstance(state.event, Returned)]
        for sitting in sittings:
            self._check_moves(table_id, history, sitting)
            self._check_stream(table_id, by_version, sitting, record)

    def check_account(self, bot, standings, history, last_states):
        """Each search ended at exactly one table, and each result counted once."""
        account_id = bot.client.credentials.account.id
        own = {key: s for key, s in last_states.items() if s.setup.seat_of(account_id) is not None}
        sat_at = [sitting.table_id for sitting in bot.sittings]
        never_told_of = own.keys() - set(sat_at)
        if len(sat_at) > len(set(sat_at)) or len(never_told_of) > bot.searches_given_up:
            self.faults["tickets"].append(
                f"{account_id} sat at {sat_at}, and was seated at {list(own)}"
            )
        decided = [state for state in own.values() if state.match.winner is not None]
        won = sum(state.match.winner == state.setup.seat_of(account_id) % 2 for state in decided)
        counted = sum(each.played for each in standings), sum(each.won for each in standings)
        self.counts["results"] += counted[0]
        if counted != (len(decided), won):
            self.faults["results"].append(f"{account_id}: {counted}, not {(len(decided), won)}")
        if sorted(m.table.id for m in history) != sorted(s.setup.table_id for s in decided):
            self.faults["results"].append(f"{account_id}'s history is not the matches it played")
        rated = [match for match in history if match.table.rated]
        seats = [last_states[match.table.id].setup.seat_of(account_id) for match in rated]
        earned = sum(match.rating_changes[seat] for match, seat in zip(rated, seats, strict=True))
        self.counts["rated results"] += len(rated)
        if earned != sum(each.rating - Standing().rating for each in standings if each.played):
            self.faults["results"].append(f"{account_id}'s rating is not the sum of its changes")

    def check_groups(self, bots, groups):
        """Partners and friends met at each table that got as far as a deal."""
        seats = defaultdict(lambda: defaultdict(list))
        for bot, group in zip(bots, groups, strict=True):
            for sitting in bot.sittings if group else ():
                if any(update.event.view.hand_number for update in sitting.updates):
                    seats[group][sitting.table_id].append(sitting.seat)
        for group, tables in seats.items():
            self.counts[f"tables of {group.split()[0]}"] += len(tables)
            for table_id, taken in tables.items():
                if len(taken) != 2 or (group.startswith("partners") and sum(taken) % 2):
                    self.faults["tickets"].append(f"{group} had seats {taken} at {table_id}")

    def _check_moves(self, table_id, history, sitting):
        made = {}
        for before, state in pairwise(history):
            made.setdefault(state.requests[-8:], []).append((before, state))
        for attempt in sitting.attempts:
            found = made.get(request_digest(sitting.seat, attempt.request_id), [])
            what = f"{table_id}: seat {sitting.seat}'s move at version {attempt.expected.version}"
            self.counts["acknowledged"] += attempt.stored_at is not None
            if len(found) > 1:
                self.faults["doubled"].append(what)
            elif attempt.stored_at and not found:
                self.faults["lost"].append(what)
            elif found and attempt.refusal:
                self.faults["misreported"].append(
                    f"{what} was made, but refused as {attempt.refusal.reason}"
                )
            elif found:
                before, after = found[0]
                if after.event.move != move_from_proto(attempt.move, sitting.seat):
                    self.faults["misreported"].append(f"{what} was stored as another move")
                if before.position != _position(attempt.expected):
                    self.faults["misreported"].append(f"{what} was made at another position")
                if attempt.stored_at and after.position != _position(attempt.stored_at):
                    self.faults["lost"].append(f"{what} is not where it was acknowledged")
            if attempt.refusal and re.search("[♠♥♦♣]", str(attempt.refusal)):
                self.faults["leaks"].append(f"{what}: {attempt.refusal}")

    def _check_stream(self, table_id, by_version, sitting, record):
        """Each event comes once and in order. One that the log lacks must be undone by a reset."""
        version, has_diverged, kept = None, False, []
        where = f"{table_id}: seat {sitting.seat}"
        for update in sitting.updates:
            is_event = update.HasField("event")
            if not is_event and not update.HasField("snapshot"):
                kept.append(update)
                continue
            told = update.event if is_event else update.snapshot
            position = _position(told.view.position)
            if position.version != version + 1 if is_event else (version is not None) != told.reset:
                self.faults["misreported"].append(
                    f"{where} went from {version} to {position.version}"
                )
            self.counts["resets"] += not is_event and told.reset
            version = position.version
            has_diverged = version >= len(by_version) or by_version[version].position != position
            if has_diverged:
                self.counts["rolled back"] += 1
                continue
            kept.append(update)
            state = by_version[version]
            if is_event:
                written = EventWriter(sitting.seat).update(
                    state, position_and_clocks(state, state.at)
                )
                true = table_pb2.Update.FromString(written).event
            else:
                true = snapshot_message(state, sitting.seat, state.at, told.reset)
            for message in (told, true):
                message.view.ClearField("time_left")
            if told != true:
                self.faults["misreported"].append(f"{where} was told otherwise at {version}")
        if has_diverged or version != len(by_version) - 1:
            self.faults["misreported"].append(f"{where} was left at {version}, not at the end")
        people = sum(bool(player.account_id) for player in by_version[0].setup.players)
        self.counts["messages"] += len(kept)
        self.faults["leaks"] += leaks_in(kept, sitting.seat, record, people)


def _position(message):
    return LogPosition(message.version, message.tag)
