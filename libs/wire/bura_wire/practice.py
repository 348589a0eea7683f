"""The mark of a practice table, to and from messages."""

from bura.v1 import table_pb2
from bura_rules.record import Practice


def practice_to_proto(practice: Practice) -> table_pb2.Practice:
    return table_pb2.Practice(
        set_hands=practice.set_hands,
        set_moves=practice.set_moves,
        forked_from=practice.forked_from,
    )


def practice_from_proto(message: table_pb2.Practice) -> Practice:
    return Practice(message.set_hands, message.set_moves, message.forked_from)
