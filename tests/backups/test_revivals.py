"""Nothing that was taken away comes back, in whatever order backups are restored."""

import asyncio

import pytest

from bura.internal.v1 import backup_pb2, directory_pb2, feed_pb2
from bura.v1.lobby_pb2 import RELATION_BLOCK
from bura_players.backups import dropped_guests, merging
from bura_players.matches import sharing
from bura_players.storage.dialects import upsert
from bura_players.storage.schema.accounts import accounts, sign_ins
from bura_players.storage.schema.matches import shares
from bura_serving.calls.text import ERASED_NAME
from tests.backups.operating import until_cleared
from tests.support.accounts import PASSWORD
from tests.support.archives import days_ago, finished
from tests.support.playing import refused
from tests.support.stored_keys import rows_of
from tests.support.waiting import eventually

pytestmark = [pytest.mark.database, pytest.mark.extended]

NEW_PASSWORD = "a second password"


def share(connection, account_id, stored):
    row = {"account_id": account_id, "table_id": stored.match.table.id, "hand": 0, "moves": 0}
    upsert(connection, shares, [row | {"position": 1, "code": "c" * 32, "created_ms": 1}])
    return "c" * 32


class Cast:
    """Players from each of whom something is taken away."""

    async def sign_up(self, host):
        self.erased, self.deleted, self.banned, self.changer, self.renewer = await asyncio.gather(
            *map(host.player, ("Erased Eka", "Deleted Dato", "Banned Beka", "Changer", "Renewer"))
        )
        self.bot, self.newcomer = await host.player("Robot", bot=True), await host.guest()
        self.key, self.kept_key = [await self.bot.create_bot_key(each) for each in ("old", "kept")]
        self.leaver = await host.signed_in("Renewer")
        self.old_code = self.renewer.recovery_code
        self.ended = [self.leaver.credentials.refresh_token, self.key.secret]
        self.ended.append(self.newcomer.credentials.refresh_token)
        self.match = finished(self.erased.id, self.banned.id, rated=True)
        self.match.match.table.players[0].name = "Erased Eka"
        await host.service.store(self.match, finished(self.changer.id, self.bot.id, rated=True))
        await host.operator.set_role(self.renewer.id, "operator")
        self.shared = await host.service.database.write(share, self.changer.id, self.match)
        return self

    async def take_away(self, host):
        await host.service.erase(self.erased.id)
        await self.deleted.delete_account(PASSWORD)
        await host.operator.set_ban(self.banned.id, reason="cheating")
        await self.changer.change_password(PASSWORD, NEW_PASSWORD)
        await self.renewer.renew_recovery_code(PASSWORD)
        await host.operator.set_role(self.renewer.id, "")
        await self.leaver.sign_out()
        await host.service.database.write(sharing.withdraw, self.changer.id, self.shared)
        await self.bot.revoke_bot_key(self.key.key.id)
        await self.newcomer.register("Deleted Dato", NEW_PASSWORD)
        await host.resume(self.newcomer.credentials.refresh_token)  # It ends the guest's sign-in.
        block = {"account_id": self.changer.id, "other_id": self.bot.id, "relation": RELATION_BLOCK}
        await host.service.StoreRelation(directory_pb2.StoreRelationRequest(**block))

    async def check(self, host):
        assert not await host.operator.staff()
        assert not await host.service.database.read(sharing.made_by, self.changer.id)
        for name in ("Erased Eka", "Deleted Dato", "Changer"):
            with refused("WRONG_PASSWORD"):
                await host.signed_in(name)
        with refused("ACCOUNT_BANNED"):
            await host.signed_in("Banned Beka")
        with refused("WRONG_RECOVERY_CODE"):
            await (await host.connect()).recover_account("Renewer", self.old_code, NEW_PASSWORD)
        for token in self.ended:
            with refused("REFRESH_TOKEN_INVALID"):
                await host.resume(token)
        match = (await host.service.get(self.match.match.table.id)).match
        assert match.table.players[0].name == ERASED_NAME
        blocks = (await host.service.ListBlocks(feed_pb2.ListBlocksRequest())).blocks
        assert [(b.account_id, b.other_id) for b in blocks] == [(self.changer.id, self.bot.id)]
        ended = (self.erased, self.deleted, self.banned, self.changer, self.renewer, self.bot)
        assert {each.id for each in ended} <= set(await revocations(host))

        assert (await host.resume(self.kept_key.secret)).id == self.bot.id
        assert (await host.resume(self.newcomer.credentials.refresh_token)).name == "Deleted Dato"
        board = await (await host.signed_in("Changer", NEW_PASSWORD)).leaderboard("three-card")
        assert {each.account.id for each in board.leaders} == {self.changer.id, self.bot.id}
        assert board.total == 2


async def revocations(host):
    page = await host.service.ListChanges(feed_pb2.ListChangesRequest())
    found = [each.revocation for each in page.changes if each.HasField("revocation")]
    return {each.account_id: each for each in found}


def all_bytes(host):
    return b" ".join(row for rows in rows_of(host.service.url).values() for row in rows)


async def test_nothing_comes_back_by_way_of_a_backup_that_lacks_the_accounts(new_host, capsys):
    host = await new_host()
    empty = await host.back_up()
    cast = await Cast().sign_up(host)
    before = await host.back_up()
    await cast.take_away(host)
    await host.restore(before)
    await cast.check(host)

    await host.restore(empty)
    assert "lacks 5 accounts" in capsys.readouterr().out
    await until_cleared(host.service.url)
    for words in (b"Changer", b"cheating", b"kept", b"Deleted Dato"):
        assert words not in all_bytes(host)
    revocation = (await revocations(host))[cast.changer.id]
    assert (revocation.generation, revocation.deleted) == (2, False)

    without = await host.back_up()
    await host.restore(empty, without, before)
    assert capsys.readouterr().err == ""
    assert [key.label for key in await cast.bot.bot_keys()] == ["kept"]
    # All that a dropped account loses is a registration that no backup has.
    await cast.newcomer.register("Deleted Dato", NEW_PASSWORD)
    await cast.check(host)
    await eventually(lambda: b"Erased Eka" not in all_bytes(host))


async def test_what_is_taken_away_during_the_load_stays_away(new_host):
    """And by another replica, after the accounts have been compared."""
    host = await new_host()
    other = await new_host(host.service.url)
    cast = await Cast().sign_up(other)
    call = host.service.LoadTables()
    for step in ({"begin": {"replace": True}}, {"piece": await host.service.dump()}, {"finish": 1}):
        await call.write(backup_pb2.LoadTablesRequest(**step))
    for _ in range(2):
        await call.read()
    await cast.take_away(other)
    late = await other.guest()
    await call.write(backup_pb2.LoadTablesRequest(commit=True))
    await call.read()
    await cast.check(other)
    assert late.id in await revocations(other)


async def test_after_a_loss_a_newer_backup_takes_away_what_an_older_one_revived(new_host, capsys):
    lost, host = await new_host(), await new_host()
    cast = await Cast().sign_up(lost)
    older = await lost.back_up()
    await cast.take_away(lost)
    newer = await lost.back_up()

    def gap():
        return capsys.readouterr().err.partition("cannot be known")[0]

    await host.restore(older)
    assert "What happened after" in (first := gap())
    await host.signed_in("Erased Eka")
    await host.restore(older)
    assert gap() == first
    for file in (newer, older):
        await host.restore(file)
        assert "What happened after" in gap()
        await cast.check(host)


async def test_a_returning_account_has_its_name_back_from_a_guest_who_took_it(new_host):
    host = await new_host()
    guest = await host.guest()
    older = await host.back_up()
    first = await host.player("Nino")
    newer = await host.back_up()
    await host.restore(older)
    await guest.register("nino", NEW_PASSWORD)
    await host.restore(newer)
    assert (await host.signed_in("Nino")).credentials.account.id == first.id
    account = await host.resume(guest.credentials.refresh_token)
    assert (account.id, account.name) == (guest.id, "Guest")


async def test_a_dropped_account_can_be_erased_and_a_dropped_guest_lapses(new_host):
    host = await new_host()
    empty = await host.back_up()
    erased, kept, _ = await host.player("Eka"), await host.player("Nino"), await host.guest()
    full = await host.back_up()
    await host.restore(empty)
    await host.service.erase(erased.id)
    await dropped_guests.lapse(host.service.database, days_ago(-91))
    rows = rows_of(host.service.url)
    assert {row[:20].decode() for row in rows["dropped_accounts"] + rows["sign_ins"]} == {kept.id}
    await host.restore(full)
    with refused("WRONG_PASSWORD"):
        await host.signed_in("Eka")
    await host.signed_in("Nino")


async def test_changes_are_found_across_batches(new_host, monkeypatch, sql):
    monkeypatch.setattr(merging, "_ROWS_COMPARED", 3)
    monkeypatch.setattr(merging, "_ACCOUNTS_MERGED", 2)
    host = await new_host()
    ids = sorted([(await host.service.new_guest()).account.id for _ in range(15)])
    file, connection = await host.back_up(), sql(host.service.url)
    connection.execute(accounts.update().where(accounts.c.id.in_(ids[::2])).values(ban="spam"))
    connection.execute(sign_ins.delete().where(sign_ins.c.account_id.in_(ids[1::2])))
    before = rows_of(host.service.url)
    await host.restore(file)
    after = rows_of(host.service.url)
    assert all(set(after[name]) == set(before[name]) for name in ("accounts", "sign_ins"))
