"""A position to practise from, and playing a few moves at a table."""

from bura.v1 import game_pb2 as game
from tests.support.playing import plain_move, view_where
from tests.support.waiting import eventually

MALYUTKA = {
    "variant": "three-card",
    "target": 2,
    "hands": [
        {
            "leader": 0,
            "cards": [["AH", "QD", "JC"], ["KS", "QS", "JS"]],
            "stock": "AS 10S 10H KH QH JH AD 10D KD JD AC 10C KC QC".split(),  # noqa: SIM905
            "moves": ["0 lead AH"],
        }
    ],
}


def is_own_turn(view):
    return bool(view.legal_moves)


def as_played(view):
    """Without what ties a view to one table."""
    copy = game.View.FromString(view.SerializeToString())
    copy.ClearField("position")
    copy.ClearField("time_left")
    return copy


async def own_turns(table, count):
    """Plays that many moves. Returns the views that they were chosen from, and the next one."""
    views = [await view_where(table, is_own_turn)]
    for _ in range(count):
        version = (await table.play(plain_move(views[-1]))).version
        await view_where(table, lambda v: v.position.version >= version and is_own_turn(v))  # noqa: B023
        views.append(table.view)
    return views


async def history_of(client, count):
    async def listed():
        matches = [match async for match in client.history()]
        return matches if len(matches) == count else None

    return await eventually(listed)
