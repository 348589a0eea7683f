"""Making a tournament, ending it, and carrying its series on. Pure."""

from collections.abc import Mapping

from bura.internal.v1.tournament_data_pb2 import ScheduledTournament
from bura.v1 import tournament_pb2 as api
from bura_matchmaker.bookings.booking import Entrant
from bura_matchmaker.players import Profile
from bura_matchmaker.tournaments import entering
from bura_matchmaker.tournaments.draft import Draft, Limit
from bura_matchmaker.tournaments.entry import Entry
from bura_matchmaker.tournaments.swap import LISTS
from bura_serving.refusals import Reason, Refused

MAX_MADE = 3
"""Unfinished tournaments, for each account."""
MAX_OF_PLAYERS, MAX_OF_OPERATORS = 500, 100
"""Unfinished tournaments in all."""
LOST_REASON = "The server lost this tournament's scores."


def create(draft: Draft) -> None:
    """Unless it is stored already."""
    if draft.plan.stored:
        return
    lists = [("host", MAX_OF_OPERATORS, "Operators")]
    if maker := draft.plan.maker:
        lists = [(f"made-{maker}", MAX_MADE, "You"), ("players", MAX_OF_PLAYERS, "Players")]
    draft.unless_maintenance = bool(maker)
    for name, most, who in lists:
        sentence = f"{who} have made {most} unfinished tournaments, the most allowed."
        too_many = Refused(Reason.TOO_MANY_TOURNAMENTS, sentence, 60)
        draft.limits.append(Limit(LISTS, f"{name}|", most, too_many))


def recover(draft: Draft, saved: ScheduledTournament, admitted: Mapping[str, Profile]) -> None:
    """Puts back one that Redis has lost, with the entries of the `admitted`, unless another
    matchmaker has. One that has started may have had scores, so it is never run again."""
    if (plan := draft.plan).stored:
        return
    entries = dict[int, Entry]()
    for each in (each for each in saved.entries if each.account_id in admitted):
        player = Entrant.of(admitted[each.account_id], plan.terms.rules.variant)
        entry = entries.setdefault(each.number, Entry.numbered(each.number, each.partner_digest))
        entry.players.append(entering.member_for(player))
    draft.entries, draft.saved_version = list(entries.values()), saved.version
    for each in (each for each in saved.entries if each.disqualified):
        entering.set_disqualified(draft, each.account_id, True)
    state, has_lost_maker = saved.tournament.state, plan.maker and plan.maker not in admitted
    if state == api.TOURNAMENT_STATE_CANCELLED or has_lost_maker:
        cancel(draft, saved.tournament.cancel_reason)
    elif state != api.TOURNAMENT_STATE_UPCOMING or plan.has_started:
        cancel(draft, LOST_REASON)


def move_on(draft: Draft, digest: str) -> None:
    """A draft's state has kept up with the clock already. `digest` is for the next of a series."""
    if draft.plan.lacks_successor:
        draft.successor = draft.plan.successor(digest)
        draft.plan = draft.plan._replace(has_next=True)


def finish(draft: Draft) -> None:
    if draft.plan.state == api.TOURNAMENT_STATE_FINISHING:
        draft.plan = draft.plan._replace(state=api.TOURNAMENT_STATE_FINISHED)


def cancel(draft: Draft, reason: str, stops_series: bool = False) -> None:
    """Unless it is over."""
    if not draft.plan.is_over:
        draft.plan = draft.plan._replace(state=api.TOURNAMENT_STATE_CANCELLED, reason=reason)
    if stops_series and draft.plan.state == api.TOURNAMENT_STATE_CANCELLED:
        draft.plan = draft.plan._replace(repeats=0)


def cancel_if_upcoming(draft: Draft, reason: str = "") -> None:
    if not draft.plan.has_started:
        cancel(draft, reason)


def stop_repeating(draft: Draft, reason: str) -> None:
    cancel_if_upcoming(draft, reason)
    draft.plan = draft.plan._replace(repeats=0)


def mark_handed_over(draft: Draft) -> None:
    draft.plan = draft.plan._replace(is_handed_over=True)
