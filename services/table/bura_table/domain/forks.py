"""Taking a move back: who may fork a table, at which move, and what the fork is set up with."""

from bura_rules.record import Practice, Record, RecordedHand
from bura_serving.refusals import Reason, Refused
from bura_table.domain.decisions import Steps, cancel
from bura_table.domain.records import record_without_hands
from bura_table.domain.setup import Setup
from bura_table.domain.start import MAX_SET_HANDS
from bura_table.domain.state import TableState


def cannot_take_back(why: str) -> Refused:
    return Refused(Reason.CANNOT_TAKE_BACK, why)


def no_such_position() -> Refused:
    return cannot_take_back("That table has no such position with a hand in progress.")


def lone_seat(setup: Setup, account_id: str) -> int:
    """Refuses unless the account is the only person at the table."""
    if (seat := setup.seat_of(account_id)) is None:
        raise Refused(Reason.NOT_YOUR_TABLE, "You have no seat at that table.")
    if sum(map(setup.is_person, range(len(setup.players)))) > 1:
        raise cannot_take_back("A move can be taken back only against the computer.")
    return seat


def before_latest_move(setup: Setup, hands: list[RecordedHand], seat: int) -> Practice:
    for number, hand in reversed(list(enumerate(hands, 1))):
        for count, (move, _) in reversed(list(enumerate(hand.moves))):
            if move.seat == seat:
                return fork_at(setup, number, count)
    raise cannot_take_back("You have made no move to take back.")


def fork_at(setup: Setup, hand_number: int, move_count: int) -> Practice:
    if hand_number > MAX_SET_HANDS:
        raise cannot_take_back(f"A move can be taken back only in the first {MAX_SET_HANDS} hands.")
    return Practice(hand_number, move_count, setup.table_id)


def record_up_to(latest: TableState, hands: list[RecordedHand], fork: Practice) -> Record:
    """The match so far. Moves that were given to the old table stay marked as given."""
    if not 0 < fork.set_hands <= min(len(hands), MAX_SET_HANDS):
        raise no_such_position()
    *earlier, (deal, moves) = hands[: fork.set_hands]
    if fork.set_moves > len(moves):
        raise no_such_position()
    kept, old = [*earlier, RecordedHand(deal, moves[: fork.set_moves])], latest.setup.practice
    given_moves = min(old.given_moves, len(kept[0].moves)) if old else 0
    return record_without_hands(latest)._replace(
        hands=kept, practice=fork._replace(given_moves=given_moves)
    )


def give_way(state: TableState, now: int) -> Steps:
    """Cancels a table that is forked, unless it has a result already."""
    return cancel(state, now)
