"""Timelines and reports."""

import time

import pytest

from bura.v1 import admin_pb2, game_pb2, table_pb2
from bura_client.notation import move_text
from bura_players.moderation.reports import MAX_REPORTS_ON_A_SEAT
from tests.support.playing import leader_first, plain_move, refused, seat_together, view_where
from tests.support.waiting import eventually


def moves_in(timeline):
    return [each for each in timeline.events if each.kind == admin_pb2.TIMELINE_EVENT_KIND_MOVED]


async def test_a_timeline_hides_a_throw_until_the_match_is_over(services, guests, operator):
    admin, clients, began = await operator(services), await guests(services, 2), time.time()
    leader, _, other, _ = leader_first(await seat_together(clients, "three-card"), clients)
    await leader.play(lead := next(m for m in leader.view.legal_moves if len(m.cards) == 1))
    view = await view_where(other, lambda view: view.legal_moves)
    await other.play(throw := next(m for m in view.legal_moves if m.verb == game_pb2.VERB_THROW))

    live = await admin.timeline(leader.id)
    seen = [(e.seat, move_text(e.move), e.move.unseen_count, e.origin) for e in moves_in(live)]
    by_player = table_pb2.MOVE_ORIGIN_PLAYER
    assert seen == [
        (leader.seat, move_text(lead), 0, by_player),
        (other.seat, "throw", 1, by_player),
    ]
    times = [each.at.ToMilliseconds() / 1000 for each in live.events]
    assert began - 2 < times[0] <= times[-1] < time.time() + 2
    assert times == sorted(times)

    await leader.resign()
    over = await admin.timeline(leader.id)
    assert move_text(moves_in(over)[1].move) == move_text(throw)
    assert (over.events[-1].kind, over.events[-1].seat) == (
        admin_pb2.TIMELINE_EVENT_KIND_STOPPED,
        leader.seat,
    )


async def test_a_timeline_tells_the_computers_moves_from_the_players(services, guests, operator):
    admin, (client,) = await operator(services), await guests(services, 1)
    table = await client.play_computer("five-card", pace=0, raises=False)
    await table.play(plain_move(await view_where(table, lambda view: view.legal_moves)))

    async def makers():
        found = {(e.seat, e.origin) for e in moves_in(await admin.timeline(table.id))}
        return len(found) == 2 and dict(found)

    made = await eventually(makers)
    assert made.pop(table.seat) == table_pb2.MOVE_ORIGIN_PLAYER
    assert made[1 - table.seat] in (table_pb2.MOVE_ORIGIN_COMPUTER, table_pb2.MOVE_ORIGIN_FALLBACK)


@pytest.mark.redis_layout
async def test_each_new_report_on_a_seat_is_kept_or_refused(services, guests, operator):
    admin, clients = await operator(services), await guests(services, 2)
    table, other = await seat_together(clients)
    notes = [f"note {number}" for number in range(MAX_REPORTS_ON_A_SEAT)]
    for note in [*notes, notes[0]]:
        await table.report(other.seat, note)
    with refused("TOO_MANY_REPORTS"):
        await table.report(other.seat, "one more")
    reports = [each async for each in admin.reports(clients[1].credentials.account.id)]
    assert sorted(each.note for each in reports) == notes
    assert [await admin.dismiss_report(reports[0].id) for _ in range(2)] == [True, False]
