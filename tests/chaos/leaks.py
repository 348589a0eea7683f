"""What the rules let each seat know, worked out without the server's `Viewer`."""

import re
from typing import NamedTuple

from google.protobuf.unknown_fields import UnknownFieldSet

from bura.v1 import game_pb2
from bura_client.table import view_in
from bura_rules.match import Match
from bura_rules.moves import Verb
from bura_table.domain.events import Dealt, Moved
from bura_table.domain.state import LogPosition
from bura_wire.cards import card_from_proto

_CARD_IN_TEXT = re.compile(r"[♠♥♦♣]|\\u266[0356]|(?<![\w-])(?:10|[6-9JQKA])[SHDC](?![\w-])")


class Knowledge(NamedTuple):
    match: Match
    seen: dict
    """By seat, the cards of this hand that it has seen. None is a spectator."""

    @classmethod
    def before_any_deal(cls, match):
        return cls(match, dict.fromkeys([None, *range(match.rules.variant.seats)], frozenset()))

    def after_deal(self, deal):
        dealt = Knowledge.before_any_deal(self.match)
        return dealt._shown(self.match.deal(deal), {deal.stock[-1]})

    def after_move(self, move):
        before, match = self.match.hand, self.match.play(move)
        hand, face_up = match.hand, set()
        if not (match.rules.hides_throws and move.verb is Verb.THROW):
            face_up |= before.held[move.seat] - hand.held[move.seat]
        if hand.outcome and hand.outcome.end.value not in ("bura", "fold"):
            face_up |= hand.pile(0) | hand.pile(1)
        return self._shown(match, face_up)

    def _shown(self, match, face_up):
        held = {None: frozenset(), **dict(enumerate(match.hand.held))}
        return Knowledge(match, {seat: self.seen[seat] | face_up | held[seat] for seat in held})


class LeakFinder:
    """For one table. A message is checked whether or not the final log holds its position."""

    def __init__(self, histories):
        """The first is the final one. Any others were rolled back."""
        self._seeds = histories[0][-1].seeds
        self._nothing = Knowledge.before_any_deal(histories[0][0].match)
        self._at = {}
        """By position, what may be known there: several, after a closed throw that no log has."""
        for history in histories:
            knowledge = self._nothing
            for state in history:
                if isinstance(state.event, Dealt):
                    knowledge = knowledge.after_deal(state.match.hand.deal)
                elif isinstance(state.event, Moved):
                    knowledge = knowledge.after_move(state.event.move)
                self._at[state.position] = [knowledge]

    def leaks_to(self, sittings):
        for sitting in sittings:  # One seat's events may explain another's snapshot.
            list(self._follow(sitting.updates))
        for sitting in sittings:
            who = "a spectator" if sitting.seat is None else f"seat {sitting.seat}"
            for update, version, possible in self._follow(sitting.updates):
                shown, where = cards_in(update), f"at version {version}"
                if hidden := min((shown - each.seen[sitting.seat] for each in possible), key=len):
                    yield f"{who} was shown {sorted(hidden)} {where}"
                for what in self._other_leaks_in(update):
                    yield f"{who} was shown {what} {where}"
            for refusal in (attempt.refusal for attempt in sitting.attempts):
                if refusal and names_a_card(str(refusal)):
                    yield f"{who} was refused with {refusal}"

    def _follow(self, updates):
        """A position that nothing explains allows no more than the one before it."""
        version, possible = None, [self._nothing]
        for update in updates:
            if view := view_in(update):
                position = LogPosition(version := view.position.version, view.position.tag)
                if position not in self._at and update.HasField("event"):
                    following = [k for each in possible for k in self._after(each, update.event)]
                    if following:
                        self._at[position] = following
                possible = self._at.get(position, possible)
            yield update, version, possible

    def _after(self, knowledge, event):
        match, told = knowledge.match, event.move_made.move
        if event.HasField("hand_dealt") and not match.to_act and not match.is_over:
            variant = match.rules.amended_variant
            deal = self._seeds.deal(variant, match.hand_number + 1, match.next_leader)
            return [knowledge.after_deal(deal)]
        if not event.HasField("move_made"):
            return [knowledge]
        cards = set(map(card_from_proto, told.cards))
        return [
            knowledge.after_move(move)
            for move in match.legal_moves()
            if (move.seat, f"VERB_{move.verb.name}") == (told.seat, game_pb2.Verb.Name(told.verb))
            and (move.verb is Verb.BURA or len(move.cards - cards) == told.unseen_count)
            and (move.verb is Verb.BURA or cards <= move.cards)
        ]

    def _other_leaks_in(self, update):
        secret, data = self._seeds.secret, update.SerializeToString()
        if secret in data or secret.hex().encode() in data:
            yield "the table's secret"
        if names_a_card(update.chat.text):
            yield repr(update.chat.text)
        if any(len(UnknownFieldSet(part)) for part in _parts_of(update)):
            yield "a field that the API does not have"


def names_a_card(text):
    return bool(_CARD_IN_TEXT.search(text))


def _parts_of(message):
    parts = [message]
    for part in parts:
        if not isinstance(part, game_pb2.Card):
            for field, value in part.ListFields():
                if field.message_type:
                    parts += value if field.is_repeated else [value]
    return parts


def cards_in(message):
    """Every card anywhere in a message, whatever the field."""
    return {card_from_proto(p) for p in _parts_of(message) if isinstance(p, game_pb2.Card)}


def leaks_in(updates, seat, record):
    """For a match among people that was never rolled back, given only its record."""
    knowledge = Knowledge.before_any_deal(Match(record.rules))
    by_version = [knowledge] * (record.rules.variant.seats + 1)  # It opens, and each sits down.
    for hand in record.hands:
        by_version.append(by_version[-1].after_deal(hand.deal))
        for move, _ in hand.moves:
            by_version.append(by_version[-1].after_move(move))
    leaks = []
    for update in updates:
        version = (view_in(update) or game_pb2.View()).position.version
        if hidden := cards_in(update) - by_version[min(version, len(by_version) - 1)].seen[seat]:
            leaks.append(f"seat {seat} was shown {sorted(hidden)} at version {version}")
    return leaks
