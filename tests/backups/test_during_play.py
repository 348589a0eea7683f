"""Backups made, and restored, while matches are played."""

import asyncio
import time

import pytest

from bura_client import BuraError
from bura_rules.replay import replay
from bura_table.storage.keys import pattern_of
from tests.backups.operating import fill, succeeds
from tests.support.archives import archive_client, ids_of
from tests.support.playing import (
    leader_first,
    plain_move,
    play_out,
    played,
    resigned_match,
    seat_together,
    view_where,
)
from tests.support.waiting import eventually

pytestmark = pytest.mark.postgresql

BUSY = {"calls_per_second": 5000, "sign_ups_per_hour": 10_000, "tables_per_account": 100}


async def archived_in(deployment):
    async with archive_client(deployment.players[0].address) as archive:
        return set(ids_of(await archive.results()))


async def seat_pairs(clients):
    pairs = [clients[at : at + 2] for at in range(0, len(clients), 2)]
    seated = [seat_together(each, clock=(500, 300 + n), rated=True) for n, each in enumerate(pairs)]
    return list(zip(pairs, await asyncio.gather(*seated), strict=True))


@pytest.mark.parametrize("layout", ["single", "cluster"])
async def test_each_match_is_live_or_finished_and_counts_once(deploy, guests, exits, file, layout):
    """Matches end every few milliseconds, and leave Redis as soon as they are archived."""
    source, target = await asyncio.gather(
        deploy(retry_window=0.1, **BUSY), deploy(layout, retry_window=0.1, **BUSY)
    )
    await fill(source.redis, 30_000)
    clients, ended, is_playing = await guests(source, 12), {}, True

    async def keep_playing(pair, number):
        while is_playing:
            tables = await seat_together(pair, clock=(500, 300 + number), rated=True)
            await asyncio.sleep(0.1)
            await tables[0].resign()
            ended[tables[0].id] = time.monotonic()
            await asyncio.gather(*(table.close() for table in tables))

    async with asyncio.TaskGroup() as group:
        for number in range(6):
            group.create_task(keep_playing(clients[2 * number : 2 * number + 2], number))
        await eventually(lambda: ended and source.redis.keys(pattern_of("archive")))
        backing_up = group.create_task(succeeds(source, "backup", file))
        await eventually(lambda: source.redis.keys("*:hold"))
        began = time.monotonic()
        await backing_up
        is_playing = False
    earlier = {table_id for table_id, at in ended.items() if at < began}
    assert 0 < len(earlier) < len(ended)

    await succeeds(target, "restore", file)
    back = [await exits.enter_async_context(target.connect()) for _ in clients]
    for client, original in zip(back, clients, strict=True):
        await client.sign_in_with_token(original.credentials.refresh_token)

    async def is_delivered():
        return not await target.redis.keys("*outbox")

    await eventually(is_delivered)
    finished = await archived_in(target)
    assert earlier <= finished
    for client in back:
        history = {match.table.id async for match in client.history()}
        assert await played(client) == len(history)
        assert not {seating.table_id for seating in await client.live_tables()} & finished
        for table_id in history:
            assert replay(await client.get_record(table_id)).match.is_over
    assert sum([await played(client) for client in back]) == 2 * len(finished)


async def test_an_hours_old_backup_under_running_services_resets_no_match(deploy, guests, file):
    services = await deploy(tables=2, matchmakers=2, **BUSY)
    clients, do = await guests(services, 120), services.redis.nodes[0].do
    kept = await resigned_match(clients[:2])
    matches = [leader_first(tables, pair) for pair, tables in await seat_pairs(clients)]
    saved = [await leader.play(plain_move(leader.view)) for leader, *_ in matches]
    await fill(services.redis, 20_000)
    # As hours later, every booking in the backup is due to be opened again.
    await asyncio.gather(*(matchmaker.stop() for matchmaker in services.matchmakers))
    await do("ZUNIONSTORE", "bura:{pairing}:checks", 1, "bura:{pairing}:checks", "WEIGHTS", 0)
    await eventually(lambda: archived_in(services))
    await succeeds(services, "backup", file)
    await asyncio.gather(*(matchmaker.start() for matchmaker in services.matchmakers))

    for (_, _, other, _), position in zip(matches, saved, strict=True):
        view = await view_where(other, lambda view: view.position == position)  # noqa: B023
        await other.play(plain_move(view))
    undone = await resigned_match(clients[:2])
    await succeeds(services, "restore", "--replace", file)

    for (leader, client, other, _), position in zip(matches, saved, strict=True):
        await view_where(other, lambda view: view.position == position)  # noqa: B023
        again = await client.join(leader.id)
        assert (again.view.position, again.info.secret_hash) == (position, leader.info.secret_hash)
        await again.close()
    assert await archived_in(services) == {kept.id}
    with pytest.raises(BuraError, match="no such table"):
        await clients[0].get_record(undone.id)
    leader, client, other, _ = matches[0]
    tables = [await client.join(leader.id), await matches[0][3].join(other.id)]
    await asyncio.gather(*map(play_out, tables))
    await eventually(lambda: _has_played(client, 2))


async def _has_played(client, count):
    return await played(client) == count
