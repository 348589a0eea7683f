"""Cutting one hand out of a record, up to a chosen move, so that it can be played on."""

from bura_rules.errors import Malformed
from bura_rules.record import Record, RecordedHand, RecordedMove
from bura_rules.replay import Replay


def excerpt(replayed: Replay, hand_number: int, move_count: int | None, seat: int) -> Record:
    """A record of that hand alone, from its score, for `seat` to play on in.

    Hand 0 is the last. With no `move_count` an unfinished hand is kept whole, and a finished one
    goes back to its deal. Raises `Malformed` if the record has no such position.
    """
    record, count = replayed.record, len(replayed.hands)
    if not 0 <= seat < record.rules.variant.seats:
        raise Malformed(f"{record.rules.variant.name} has no seat {seat}.")
    if not 0 <= hand_number <= count:
        raise Malformed(f"The record has no hand {hand_number}: its last is hand {count}.")
    number = hand_number or count
    (deal, moves), is_finished = record.hands[number - 1], bool(replayed.hands[number - 1].outcome)
    if move_count is None:
        move_count = 0 if is_finished else len(moves)
    if not 0 <= move_count <= (most := len(moves) - is_finished):
        raise Malformed(f"Hand {number} can go on after 0 to {most} moves, not {move_count}.")
    score, crawford_played = list(record.score), record.crawford_played
    for earlier in replayed.hands[: number - 1]:
        crawford_played |= earlier.is_crawford
        if earlier.outcome and earlier.outcome.winner is not None:
            score[earlier.outcome.winner] += earlier.stakes.stake
    hand = RecordedHand(deal, [RecordedMove(each.move) for each in moves[:move_count]])
    return Record(record.rules, [hand], (score[0], score[1]), crawford_played=crawford_played)
