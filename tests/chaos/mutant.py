"""The `bura` command with one safeguard taken out, to show that the checker notices."""

import asyncio
import hashlib
import sys
from copy import copy, deepcopy
from itertools import count

from bura.internal.v1.archiving_pb2 import ConfirmMatchResponse
from bura.v1.lobby_pb2 import Contact
from bura_cli.main import main
from bura_matchmaker.invitations import store as invitation_store
from bura_matchmaker.invitations.invitation import Invitation
from bura_matchmaker.lobby.contacts import Contacts
from bura_matchmaker.lobby.removal import Removal
from bura_matchmaker.queue import store as ticket_store
from bura_matchmaker.tournaments import scoring
from bura_matchmaker.tournaments import store as tournament_store
from bura_matchmaker.tournaments.director import Director
from bura_players.matches import store as match_store
from bura_players.matches.servicer import ArchiveServicer
from bura_players.ratings import standings
from bura_rules.record import Origin
from bura_table.background.referee import Referee
from bura_table.domain import decisions
from bura_table.domain.state import TableState
from bura_table.storage.store import TableStore
from bura_table.wire.event_writer import EventWriter


def without_the_position_check():
    make_move = decisions.make_move
    decisions.make_move = lambda state, now, move, expected, request: make_move(
        state, now, move, state.position, request
    )


def without_the_request_id_check():
    TableState.index_of_request = lambda state, digest: None


def without_either_check():
    without_the_position_check()
    without_the_request_id_check()


def without_storing_every_move():
    """One player's move in twenty is acknowledged from memory."""
    commit, moves = TableStore.commit, count(1)

    async def forgetful_commit(store, keys, base, steps, *rest, **named):
        is_move = steps and getattr(steps[0].event, "origin", None) is Origin.PLAYER
        if is_move and next(moves) % 20 == 0:
            return True
        return await commit(store, keys, base, steps, *rest, **named)

    TableStore.commit = forgetful_commit


def without_stored_deadlines():
    """A computer's turn then dies with the replica that began it."""

    async def ignore(referee, table_id):
        pass

    Referee.handle_deadline = ignore


def without_a_view_for_each_seat():
    """Every stream gets the first seat's events."""
    initialise = EventWriter.__init__
    EventWriter.__init__ = lambda writer, seat: initialise(writer, 0)


def without_minding_who_has_gone():
    """No absence holds up a match or ends one, and no rated table or block is known of."""

    async def remove_from_none(*arguments):
        return set()

    async def pretend(contacts, own_id, other, relation):
        return Contact(account=other.as_message(), relation=relation)

    def settle(invitation, at):
        invitation.absent = [each for each in invitation.people if each not in at.present]
        invitation.attending = {}

    Invitation.settle, Contacts.set = settle, pretend
    Removal.check = Removal._remove = remove_from_none
    _without_holds(invitation_store._SWAP)


def without_refusing_a_late_search():
    """Its script counts as a new search, though its player has been seated since."""
    _rewrite(ticket_store._SEARCH, b"return { 'stale', '' }", b"")
    _without_holds(ticket_store._SEARCH)


def _without_holds(script):
    _rewrite(script, b"local hold = Seating.holding(player)", b"local hold")


def _rewrite(script, check, replacement):
    assert check in script.source
    script.source = script.source.replace(check, replacement)
    script.sha = hashlib.sha1(script.source).hexdigest().encode()


def without_claiming_entries():
    """Each round is paired twice, as after a lease that ran out, and nothing notices."""
    pair = Director._pair

    async def pair_twice(director, found):
        return (await asyncio.gather(pair(director, deepcopy(found)), pair(director, found)))[0]

    Director._pair = pair_twice
    _rewrite(tournament_store._SWAP_IF_ROOM, b"~= old then", b"~= old and not change.booking then")
    _without_holds(tournament_store._SWAP_IF_ROOM)


def without_counting_a_result_once():
    """Each result comes twice, as after a lost answer, and its entries seem still to be playing."""
    score, store = scoring.count, tournament_store.TournamentStore.count

    def score_again(draft, match):
        for entry in draft.entries:
            entry.table_id = match.table.id
        score(draft, match)

    async def store_twice(*arguments):
        await store(*arguments)
        await store(*arguments)

    scoring.count, tournament_store.TournamentStore.count = score_again, store_twice


def without_rating_a_match_once():
    """Each rated match is counted twice, as if it were sent again and not recognised."""
    store = match_store.store

    def store_after_counting(connection, arrivals, *rest):
        rated = [each.match for each in arrivals if each.is_to_count and each.match.table.rated]
        standings.count(connection, list(map(copy, rated)))
        return store(connection, arrivals, *rest)

    match_store.store = store_after_counting


def without_confirming_a_match():
    """A match that was stored is taken to be there still."""
    store, confirm, stored = ArchiveServicer.StoreMatch, ArchiveServicer.ConfirmMatch, set()

    async def store_and_remember(servicer, request, call):
        response = await store(servicer, request, call)
        stored.add(request.match.table.id)
        return response

    async def confirm_from_memory(servicer, request, call):
        if request.table_id in stored:
            return ConfirmMatchResponse()
        return await confirm(servicer, request, call)

    ArchiveServicer.StoreMatch = store_and_remember
    ArchiveServicer.ConfirmMatch = confirm_from_memory


MUTATIONS = {
    "rating-a-match-once": without_rating_a_match_once,
    "confirming-a-match": without_confirming_a_match,
    "minding-who-has-gone": without_minding_who_has_gone,
    "refusing-a-late-search": without_refusing_a_late_search,
    "position-check": without_the_position_check,
    "request-id-check": without_the_request_id_check,
    "either-check": without_either_check,
    "storing-every-move": without_storing_every_move,
    "stored-deadlines": without_stored_deadlines,
    "a-view-for-each-seat": without_a_view_for_each_seat,
    "claiming-entries": without_claiming_entries,
    "counting-a-result-once": without_counting_a_result_once,
}

if __name__ == "__main__":
    MUTATIONS[sys.argv.pop(1)]()
    main()
