"""The migration's guards, on the stores that version 0.2.0's stored backup was made of."""

import asyncio
import json
from itertools import count

import pytest

from bura.internal.v1.results_pb2 import RecordResultRequest
from bura.v1.standings_pb2 import FinishedMatch
from bura_cli.failure import Failure
from bura_cli.migration import lease, migrate, old_keys, running_services
from bura_cli.migration.backups import file, restoring
from bura_cli.migration.bulk_redis import BulkRedis, bulk_redis
from bura_cli.migration.job import UNREADABLE_KEY, Job
from bura_cli.migration.survey import Stores
from bura_players.matches import deliveries
from bura_players.storage.database import Database
from bura_players.storage.database_url import with_driver
from bura_players.times import now_ms
from bura_serving.errors import CannotStart
from bura_serving.redis.client import Redis
from bura_serving.redis.settings import RedisSettings
from bura_table.storage.keys import SHARD_KEYS, pattern_of, table_id_in, table_keys
from tests.cli.output import one_line
from tests.compatibility.releases import STORED, as_it_was_left, sql
from tests.support.processes import bura
from tests.support.redis_servers import local_redis
from tests.support.stored_keys import contents_of, on_key

pytestmark = pytest.mark.database

COPIED = ("accounts", "sign_ins", "contacts", "standings", "score_counts", "history", "reports")


class Killed(BaseException):
    pass


class Left:
    def __init__(self, redis, databases):
        self.redis, self.databases, self.do = redis, databases, redis.nodes[0].do

    async def by(self, version):
        for node in await self.redis.primaries():
            await node.do("FLUSHALL")
        self.url = await self.databases.new_database()
        await as_it_was_left(version, self.redis, self.url)
        for key in await self.redis.keys(old_keys.THROTTLES):  # It would expire in seconds.
            await on_key(self.redis, "DEL", key)
        return self

    def stores(self, url=None, is_private=True):
        settings = RedisSettings(redis_url=self.redis.url)
        return Stores(settings, with_driver(url or self.url), 36_500, is_private)

    async def migrate(self, url=None, **options):
        return await migrate.migrate(self.stores(url), **options)

    async def outcome(self):
        """Without times and ids that each run makes anew."""
        rows = {name: await sql(self.url, f"SELECT * FROM {name}") for name in COPIED}
        rows["accounts"] = [row[:5] + row[6:] for row in rows["accounts"]]
        rows["matches"] = await sql(self.url, "SELECT table_id, summary FROM matches")
        keys = await contents_of(self.redis)
        del keys["bura:{format}:store"]
        words = {name: sorted(value.split()) for name, value in keys.items()}
        return {name: sorted(map(tuple, found), key=repr) for name, found in rows.items()}, words

    async def account_named(self, name):
        for key in await self.redis.keys(old_keys.ACCOUNTS):
            if (account := json.loads(await self.do("GET", key)))["name"] == name:
                return account
        raise AssertionError(name)


@pytest.fixture
async def left(redis, databases):
    return await Left(redis, databases).by("0.2.0")


async def test_check_changes_nothing_and_a_repeat_has_nothing_to_do(left, capsys):
    keys = await contents_of(left.redis)
    await migrate.check(left.stores())
    assert "accounts: 7" in capsys.readouterr().out
    assert await contents_of(left.redis) == keys
    assert await sql(left.url, "SELECT * FROM alembic_version") == [("0003",)]

    assert await left.migrate()
    outcome = await left.outcome()
    assert not await left.migrate(copy_to=lambda: pytest.fail("no copy is due"))
    assert await left.outcome() == outcome


@pytest.mark.extended
@pytest.mark.redis_layout
async def test_a_kill_at_any_write_loses_nothing_and_no_service_starts_meanwhile(
    layout_name, databases, exits, monkeypatch, tmp_path
):
    redis = await exits.enter_async_context(local_redis(layout_name, tmp_path))
    left = await Left(redis, databases).by("0.2.0")
    await left.migrate()
    expected = await left.outcome()
    await left.by("0.2.0")
    accounts, writes_left = await redis.keys(old_keys.ACCOUNTS), 0

    def dying_after(method):
        async def call(*args, **kwargs):
            nonlocal writes_left
            result = await method(*args, **kwargs)
            writes_left -= 1
            if writes_left == 0:
                raise Killed
            return result

        return call

    for kind, name in ((Job, "sql"), (BulkRedis, "change"), (BulkRedis, "delete")):
        monkeypatch.setattr(kind, name, dying_after(getattr(kind, name)))
    for allowed in count(2, 7):
        writes_left = allowed
        try:
            await left.migrate()
            break
        except Killed:
            if not await redis.keys("bura:{format}:migration"):
                break
        with pytest.raises(CannotStart, match="bura admin migrate"):
            await Redis.connect(left.stores().redis)
        if len(await redis.keys(old_keys.ACCOUNTS)) < len(accounts):
            assert await sql(left.url, "SELECT count(*) FROM accounts") == [(len(accounts),)]
    assert allowed > 50
    assert await left.outcome() == expected


async def test_nothing_leaves_redis_while_the_copy_differs(left, monkeypatch):
    keys, real = await left.redis.keys(), Job.sql

    async def losing_a_contact(job, work, *args):
        result = await real(job, work, *args)
        await real(job, lambda connection: connection.exec_driver_sql("DELETE FROM contacts"))
        return result

    monkeypatch.setattr(Job, "sql", losing_a_contact)
    with pytest.raises(Failure, match="contacts go on differing"):
        await left.migrate()
    assert set(keys) <= set(await left.redis.keys())
    with pytest.raises(CannotStart, match="bura admin migrate"):
        await Database(with_driver(left.url)).open()


@pytest.mark.extended
async def test_what_a_replica_deletes_on_waking_is_not_kept(left, monkeypatch):
    deleted, copy = (await left.account_named("Later Player"))["id"], migrate.copy_to_sql

    async def poll():
        while True:
            await left.do("HGET", SHARD_KEYS[0].clock, "now")
            await left.do("ZRANGE", old_keys.pairing("expiries"), 0, 0)
            await asyncio.sleep(0.25)

    async def then_wake(job):
        await copy(job)
        await left.do("DEL", old_keys.account(deleted))
        polling.append(asyncio.create_task(poll()))

    polling = []
    monkeypatch.setattr(migrate, "copy_to_sql", then_wake)
    with pytest.raises(running_services.ServicesRunning):
        await migrate.migrate(left.stores(is_private=False))
    polling[0].cancel()
    monkeypatch.undo()
    await left.migrate()
    ids = [row[0] for row in await sql(left.url, "SELECT id FROM accounts")]
    assert len(ids) == 6
    assert deleted not in ids


async def test_the_wrong_stores_are_refused(left, databases):
    with pytest.raises(Failure, match="kept its matches in an archive"):
        await left.migrate(await databases.new_database())
    await left.migrate()
    first = left.url
    await left.by("0.2.0")
    with pytest.raises(Failure, match="another store's accounts"):
        await left.migrate(first, accept_loss=True)
    assert await left.migrate(await databases.new_database(), accept_loss=True)
    with pytest.raises(Failure, match="belongs to another database"):
        await left.migrate()

    await left.do("FLUSHALL")
    names = await sql(left.url, "SELECT summary FROM matches")
    with pytest.raises(Failure, match="has none of its accounts"):
        await left.migrate()
    assert await left.migrate(accept_loss=True)
    assert await sql(left.url, "SELECT summary FROM matches") == names != []


async def test_only_one_runs_at_a_time(left, monkeypatch):
    monkeypatch.setattr(lease, "LEASE_SECONDS", 2)
    stores = left.stores(is_private=False)
    async with bulk_redis(stores.redis) as redis, lease.exclusively(redis, stores):
        with pytest.raises(Failure, match="Another migration"):
            await migrate.migrate(stores)


async def test_backups_of_each_store_alone_are_put_together(left, databases):
    await left.migrate()
    expected = (await left.outcome())[0]
    await left.do("FLUSHALL")
    left.url = await databases.new_database()
    with file.reading(STORED / "0.2.0.backup.gz") as whole:
        contents = whole.verify()
        for part in (contents._replace(has_redis=False), contents._replace(has_archive=False)):
            await restoring.restore(whole, part, left.stores(), False, "")
    assert (await left.outcome())[0] == expected


def test_a_shared_redis_is_migrated_only_into_a_named_database(tmp_path):
    done = bura("admin", "migrate", "--redis", "redis://127.0.0.1:1", "--data", tmp_path)
    assert f"{tmp_path}/players.sqlite" in one_line(done)
    assert not list(tmp_path.iterdir())


async def test_damaged_entries_are_reported_and_kept(left, capsys):
    await left.by("0.1.0")
    do, account = left.do, await left.account_named("Stored Player")
    packed = table_keys("f" * 24).archive
    await do("SET", old_keys.account("a" * 20), b"{broken")
    await do("RPUSH", old_keys.account("b" * 20), "a list")
    await do("HSET", old_keys.standings("five-card", "standings"), "c" * 20, b"[1,")
    await do("ZADD", f"bura:history:{{{account['id']}}}", 0, b"0123456789\xff\xff")
    await do("HSET", old_keys.REPORTS, "x", b"\xff\xfe")
    await do("HSET", old_keys.pairing("bookings"), "d" * 24, b"[]")
    await do("SET", packed, b"not zlib")
    await left.migrate()
    kept = await do("HGETALL", UNREADABLE_KEY)
    assert len(kept) == 7
    assert {b"{broken", b"[1,", b"\xff\xfe", b"[]", b"not zlib"} < set(kept.values())
    said = capsys.readouterr().out
    assert all(field.decode() in said for field in kept)
    assert await sql(left.url, "SELECT count(*) FROM accounts") == [(4,)]


@pytest.mark.parametrize("twin_id", ["0" * 20, "f" * 20])
async def test_of_two_with_one_name_the_one_that_could_sign_in_keeps_it(left, twin_id):
    account = await left.account_named("Stored Player")
    await left.do("SET", old_keys.account(twin_id), json.dumps(account | {"id": twin_id}))
    await left.migrate()
    found = await sql(left.url, "SELECT id, name FROM accounts WHERE name LIKE 'Stored%%'")
    assert dict(found) == {account["id"]: "Stored Player", twin_id: f"Stored Player {twin_id[:6]}"}


async def test_a_guest_keeps_its_life_and_the_fields_of_unreleased_code_are_read(left):
    guest, named = await left.account_named("Player 1"), await left.account_named("Stored Player")
    await left.do("PEXPIREAT", old_keys.account(guest["id"]), 4_000_000_000_123)
    later = {"password_set_at": 5, "external_id": {"issuer": "i", "subject": "s", "object_id": "o"}}
    await left.do("SET", old_keys.account(named["id"]), json.dumps(named | later))
    await left.do("SET", "bura:throttle:{abc}", "12.5")
    await left.migrate()
    columns = "id, expires_ms, guest_sign_in, password_set_ms, object_digest"
    rows = {row[0]: row[1:] for row in await sql(left.url, f"SELECT {columns} FROM accounts")}
    assert rows[guest["id"]] == (4_000_000_000_123, *guest["sign_ins"], 0, None)
    assert (rows[named["id"]][0], rows[named["id"]][2]) == (None, 5000)
    assert rows[named["id"]][3]
    assert ("abc", 12.5) in await sql(left.url, "SELECT * FROM throttles")


async def test_a_result_that_was_counted_but_not_acknowledged_is_not_counted_again(left):
    await left.migrate()
    counted = (await left.outcome())[0]["standings"]
    await left.by("0.2.0")
    summaries = await sql(left.url, "SELECT summary FROM matches")
    [match] = [m for m in (FinishedMatch.FromString(s) for (s,) in summaries) if m.table.rated]
    match.ClearField("rating_changes")
    keys, result = table_keys(match.table.id), RecordResultRequest(match=match).SerializeToString()
    await left.do("ZADD", old_keys.result_outboxes(keys.shard)[0], 0, result)
    await left.migrate()
    assert (await left.outcome())[0]["standings"] == counted
    outbox = SHARD_KEYS[keys.shard].matchmaker_outbox
    assert await on_key(left.redis, "ZRANGE", outbox, 0, -1) == [keys.id.encode()]
    assert keys.archive in await left.redis.keys(pattern_of("archive"))
    assert (await contents_of(left.redis))[keys.archive]  # Its tombstone gave way to its log.


@pytest.mark.parametrize("is_unsent", [True, False])
async def test_webhooks_get_only_a_match_that_was_on_its_way_to_the_archive(left, is_unsent):
    await left.by("0.1.0")
    [packed] = await left.redis.keys(pattern_of("archive"))
    keys = table_keys(table_id_in(packed))
    if is_unsent:
        await left.do("ZADD", SHARD_KEYS[keys.shard].archive_outbox, 0, keys.id)
    await left.migrate()
    async with migrate.opened(with_driver(left.url)) as database:
        stranded = await database.read(deliveries.stranded, ["a", "b"])
        await database.write(deliveries.hand_over, stranded, ["a", "b"], now_ms())
    query = "SELECT webhook_id, table_id FROM webhook_deliveries JOIN matches USING (position)"
    assert sorted(await sql(left.url, query)) == [("a", keys.id), ("b", keys.id)] * is_unsent


@pytest.mark.parametrize(("is_own", "days"), [(True, None), (False, 36_500)])
async def test_a_backup_without_its_archive_leaves_its_own_hosts_retention(
    left, databases, is_own, days
):
    if is_own:
        await left.migrate()
    else:
        left.url = await databases.new_database()
        await left.do("FLUSHALL")
    with file.reading(STORED / "0.2.0.backup.gz") as backup:
        contents = backup.verify()._replace(has_archive=False)
        await restoring.restore(backup, contents, left.stores(), True, "")
    assert await sql(left.url, "SELECT record_days FROM store") == [(days,)]
