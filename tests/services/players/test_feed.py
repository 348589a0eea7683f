"""The feed of changes, and a follower's copy of the revocations in it."""

import pytest
from sqlalchemy import select

from bura.internal.v1.feed_pb2 import Block, Change, Revocation
from bura_players import retention
from bura_players.feed import changes
from bura_players.storage import identity
from bura_players.storage.schema.store import changes as rows
from bura_serving.auth.revocations import Revocations
from bura_serving.auth.tokens import Identity, Role
from bura_serving.refusals import Refused
from tests.support.archives import days_ago

pytestmark = [pytest.mark.database, pytest.mark.extended]


def revoking(*account_ids, generation=1):
    return [Change(revocation=Revocation(account_id=a, generation=generation)) for a in account_ids]


class Follower:
    def __init__(self, database):
        self.database, self.cursor, self.revocations = database, "", Revocations()

    async def catch_up(self):
        """Whether the feed restarted, and the accounts in what was new."""
        pages = []
        while not pages or pages[-1].more:
            pages.append(await self.database.read(changes.since, self.cursor))
            await self.revocations.read(pages[-1])
            self.cursor = pages[-1].cursor
        assert not any(page.restarted for page in pages[1:])
        return pages[0].restarted, [c.revocation.account_id for p in pages for c in p.changes]

    def refuses(self, account_id, generation=0):
        try:
            self.revocations.check(Identity(Role.PLAYER, account_id, generation=generation))
        except Refused:
            return True
        return False


@pytest.fixture
async def follower(database):
    following = Follower(database)
    assert await following.catch_up() == (True, [])
    return following


async def test_each_change_comes_once_and_in_order(database, follower):
    for count in (1, 0, 999, 1000, 2001):
        ids = [f"{count} {number}" for number in range(count)]
        await database.write(changes.append, revoking(*ids))
        assert await follower.catch_up() == (False, ids)
    assert follower.refuses("1 0")


async def test_a_failover_that_lost_a_change_restarts_it_though_the_place_is_taken(
    database, follower
):
    await database.write(changes.append, revoking("kept", "lost"))
    await follower.catch_up()
    await database.write(lambda sql: sql.execute(rows.delete().where(rows.c.position == 2)))
    await database.write(changes.append, revoking("later"))
    later = rows.update().where(rows.c.position == 2).values(made_ms=rows.c.made_ms + 1)
    await database.write(lambda sql: sql.execute(later))
    assert await follower.catch_up() == (True, ["kept", "later"])
    assert list(map(follower.refuses, ("kept", "lost", "later"))) == [True, False, True]


async def test_a_restore_that_lowers_a_generation_locks_nobody_out(database, follower):
    await database.write(changes.append, revoking("nino", generation=5))
    await follower.catch_up()
    await database.write(lambda sql: sql.execute(rows.delete()))
    await database.write(changes.append, revoking("nino", generation=2))
    await database.write(identity.change, epoch="restored")
    assert await follower.catch_up() == (True, ["nino"])
    assert (follower.refuses("nino", 1), follower.refuses("nino", 2)) == (True, False)


async def test_old_changes_go_and_only_a_follower_that_missed_one_restarts(database, follower):
    late = Follower(database)
    await late.catch_up()
    await database.write(changes.append, revoking("first", "second"))
    await follower.catch_up()
    assert await database.write(changes.delete_old, days_ago(-8)) == 0
    assert await database.write(changes.delete_old, days_ago(-9)) == 1
    assert await follower.catch_up() == (False, [])
    assert await late.catch_up() == (True, ["second"])


async def test_repeating_a_change_does_not_lengthen_the_feed(database, follower):
    block, late = Block(account_id="nino", other_id="gio"), Follower(database)
    await late.catch_up()
    await database.write(changes.append, revoking("nino"))
    await follower.catch_up()
    for generation in range(2, 12):
        toggle = Change(blocked=block) if generation % 2 else Change(unblocked=block)
        made = [toggle, *revoking("nino", generation=generation)]
        await database.write(changes.append, made)
    toggled, revoked = (await database.read(changes.since, "")).changes
    assert (toggled, revoked.revocation.generation) == (toggle, 11)
    assert await database.write(changes.delete_superseded, days_ago(0)) == 0
    assert await follower.catch_up() == (False, ["", "nino"]), "its cursor was at a superseded one"

    await retention.sweep(database, None, days_ago(-1))
    assert len(await database.read(lambda sql: sql.execute(select(rows)).all())) == 2
    assert await follower.catch_up() == (False, [])
    assert await late.catch_up() == (True, ["", "nino"])
    for each in (follower, late):
        assert (each.refuses("nino", 10), each.refuses("nino", 11)) == (True, False)
