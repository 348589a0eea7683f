"""Who is in a tournament: entering, pausing, changing partner and being disqualified. Pure."""

from bura.v1 import tournament_pb2 as api
from bura_matchmaker.bookings.booking import Entrant
from bura_matchmaker.bookings.terms import PARTNER_CODE_IN_USE
from bura_matchmaker.tournaments.draft import Draft, Limit
from bura_matchmaker.tournaments.entry import Entry, Member
from bura_matchmaker.tournaments.swap import LISTS, ROSTER
from bura_serving.refusals import Reason, Refused

MAX_ENTRIES = 2000
MAX_ENTERED = 10
"""Unfinished tournaments, for each account."""


def join(draft: Draft, player: Entrant, code: str) -> None:
    """Enters a player who is not banned, ends their pause, or gives them another partner."""
    if draft.plan.has_started and not draft.plan.is_pairing:
        raise pairing_has_stopped()
    entry = draft.entry_of(player.id)
    if entry and entry.member(player.id).is_disqualified:
        raise Refused(Reason.DISQUALIFIED, "You have been disqualified from that tournament.")
    if entry and code in ("", entry.code):
        member = entry.member(player.id)
        member.pause, member.is_banned = api.PAUSE_CAUSE_UNSPECIFIED, False
        return
    if entry:
        _check_may_part(entry)
        entry.players.remove(entry.member(player.id))
    else:
        sentence = f"You are in {MAX_ENTERED} unfinished tournaments, the most allowed."
        too_many = Refused(Reason.TOO_MANY_TOURNAMENTS, sentence, 60)
        draft.limits.append(Limit(LISTS, f"in-{player.id}|", MAX_ENTERED, too_many))
    _entry_for(draft, code).players.append(member_for(player))


def pause(draft: Draft, account_id: str) -> None:
    _stop(draft, account_id, api.PAUSE_CAUSE_ASKED)


def remove(draft: Draft, account_id: str, is_banned: bool) -> None:
    """For an account that is banned, or else deleted. Deleting it lifts no ban."""
    if entry := draft.entry_of(account_id):
        entry.member(account_id).is_banned |= is_banned
        _stop(draft, account_id, api.PAUSE_CAUSE_REMOVED)


def lift_ban(draft: Draft, account_id: str) -> None:
    if entry := draft.entry_of(account_id):
        (member := entry.member(account_id)).is_banned = False
        _settle_pause(member)


def set_disqualified(draft: Draft, account_id: str, is_disqualified: bool) -> None:
    if entry := draft.entry_of(account_id):
        (member := entry.member(account_id)).is_disqualified = is_disqualified
        _settle_pause(member)


def member_for(player: Entrant) -> Member:
    return Member(id=player.id, kind=player.kind, rating=player.rating)


def pairing_has_stopped() -> Refused:
    return Refused(Reason.TOURNAMENT_CLOSED, "That tournament pairs nobody any more.")


def _check_may_part(entry: Entry) -> None:
    if entry.matches or entry.table_id:
        match = "that has been counted" if entry.matches else "in play"
        sentence = f"You cannot change partner, because you two have a match {match}."
        raise Refused(Reason.PARTNER_FIXED, sentence)


def _entry_for(draft: Draft, code: str) -> Entry:
    """The partner's, or a new one."""
    plan = draft.plan
    if plan.side_size == 2 and not code:
        sentence = "In two-vs-two, partners enter together. Both give one partner code."
        raise Refused(Reason.INVALID_TERMS, sentence)
    if partners := next((each for each in draft.entries if code and each.code == code), None):
        if len(partners.players) == plan.side_size or partners.is_barred:
            raise Refused(Reason.PARTNER_CODE_IN_USE, PARTNER_CODE_IN_USE)
        return partners
    if all(each.players for each in draft.entries):  # Or else it takes the room of the one left.
        sentence = f"That tournament has {MAX_ENTRIES:,} entries, the most allowed."
        full = Refused(Reason.TOURNAMENT_FULL, sentence, 60)
        one_for_each = f"{plan.id}|{'code' if code else 'player'}|"
        draft.limits.append(Limit(ROSTER, one_for_each, MAX_ENTRIES, full))
    draft.entries.append(entry := Entry.numbered(draft.new_number, code))
    return entry


def _stop(draft: Draft, account_id: str, cause: api.PauseCause.ValueType) -> None:
    """Withdraws a player who can have no results yet, and pauses any other. One whom an operator
    has disqualified stays, or they could enter afresh."""
    if not (entry := draft.entry_of(account_id)):
        return
    member = entry.member(account_id)
    has_place = draft.plan.has_started and len(entry.players) == draft.plan.side_size
    if has_place or member.is_disqualified:
        member.pause = api.PAUSE_CAUSE_REMOVED if member.is_barred else cause
    else:
        entry.players.remove(member)


def _settle_pause(member: Member) -> None:
    """One who may play again resumes when they choose to."""
    if member.is_barred:
        member.pause = api.PAUSE_CAUSE_REMOVED
    elif member.pause == api.PAUSE_CAUSE_REMOVED:
        member.pause = api.PAUSE_CAUSE_ASKED
