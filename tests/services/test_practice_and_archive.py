"""A practice table whose log has left Redis for the archive."""

import pytest

from tests.support.playing import played, view_where
from tests.support.practising import MALYUTKA, as_played, history_of, is_own_turn
from tests.support.waiting import eventually

pytestmark = [pytest.mark.database, pytest.mark.extended]


async def test_it_keeps_its_mark_and_can_still_be_forked(brisk_services, guests, operator):
    (client,) = await guests(brisk_services, 1)
    table = await client.play_from(MALYUTKA, seat=1, pace=10)
    before = await view_where(table, is_own_turn)
    await table.play("malyutka")
    await table.resign()

    async def has_left_redis():
        return not await brisk_services.redis.keys(f"*:{table.id}:log")

    await eventually(has_left_redis)
    (match,) = await history_of(client, 1)
    assert (match.table.practice, await played(client)) == (table.info.practice, 0)
    assert (await client.get_record(table.id))["practice"]["given_moves"] == 1
    exported = (await operator(brisk_services)).export_records()
    assert table.id not in [each["table_id"] async for each in exported]
    fork = await client.take_back(table.id)
    assert as_played(await view_where(fork, is_own_turn)) == as_played(before)
