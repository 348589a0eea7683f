"""A lost Redis, a restore that is killed, a missing archive, and a very large hash tag."""

import asyncio
import gzip
import signal

import httpx
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

import bura_client
from bura_cli.hosting.backups.file import reading, writing
from bura_cli.hosting.children import free_port
from bura_serving.redis.fence import LEASE_SECONDS
from tests.backups.operating import admin, fill, succeeds
from tests.support.archives import archive_client, finished, ids_of
from tests.support.playing import played, resigned_match
from tests.support.processes import BURA, Process, bura
from tests.support.redis_servers import local_redis
from tests.support.waiting import eventually

pytestmark = pytest.mark.postgresql


async def gauge(process, name):
    async with httpx.AsyncClient(trust_env=False) as http:
        text = (await http.get(f"http://127.0.0.1:{process.settings['metrics_port']}")).text
    return float(text.partition(f"\n{name} ")[2].split()[0])


@pytest.mark.parametrize("layout", ["single", "cluster"])
async def test_a_lost_redis_is_noticed_and_replaced_though_someone_signed_in(
    deploy, guests, file, layout
):
    services = await deploy(layout)
    (table,) = services.tables
    await table.stop()
    table.settings = table.settings | {"metrics_port": free_port()}
    await table.start()
    clients = await guests(services, 2)
    match = await resigned_match(clients)
    await succeeds(services, "backup", file)
    assert await gauge(table, "bura_store_emptied") == 0

    await (await services.redis.primaries())[-1].do("FLUSHALL")
    await eventually(lambda: gauge(table, "bura_store_emptied"))
    assert "redis has lost its data" in table.output
    await guests(services, 1)
    assert "may be the copy that has it" in (await admin(services, "backup", file)).stderr
    assert "add --replace" in (await admin(services, "restore", file)).stderr

    await succeeds(services, "restore", "--replace", "--only", "redis", file)
    await eventually(lambda: _is_zero(table, "bura_store_emptied"))
    assert await gauge(table, "bura_store_begun_seconds") == 0
    assert await played(clients[0]) == 1
    assert await clients[0].get_record(match.id)


async def _is_zero(process, name):
    return await gauge(process, name) == 0


async def test_nothing_is_served_from_a_restore_that_was_killed(deploy, guests, stub, file):
    services = await deploy()
    clients = await guests(services, 2)
    await resigned_match(clients)
    await fill(services.redis, 100_000)
    await succeeds(services, "backup", file)
    await resigned_match(clients)
    health = stub(health_pb2_grpc.HealthStub, services.matchmakers[0])

    async def is_serving():
        answer = await health.Check(health_pb2.HealthCheckRequest())
        return answer.status == answer.SERVING

    async def kill_a_restore_at(mark):
        command = [BURA, "admin", "restore", "--replace", file]
        process = Process(command, file.with_name("log"), **services.matchmakers[0].settings)
        await process.start(ready="")
        await eventually(lambda: services.redis.nodes[0].do("EXISTS", mark))
        assert await process.stop(signal.SIGKILL) == -signal.SIGKILL
        do = services.redis.nodes[0].do
        assert 0 < await do("PTTL", "bura:{format}:fence") <= LEASE_SECONDS * 1000
        await do("PEXPIRE", "bura:{format}:fence", 1000)  # Its lease would lapse in ten seconds.
        await eventually(lambda: _is_gone(services.redis, "bura:{format}:fence"))

    await kill_a_restore_at(f"bura:staged:bura:{{standings-five-card}}:applied:{1:024x}")
    await eventually(is_serving)
    assert await played(clients[0]) == 2

    await kill_a_restore_at("bura:{format}:swapping")
    assert not await is_serving()
    assert "has not finished" in (await admin(services, "backup", file)).stderr
    await succeeds(services, "restore", file)
    await eventually(is_serving)
    assert await played(clients[0]) == 1
    assert not await services.redis.keys("bura:staged:*")


async def _is_gone(redis, key):
    return not await redis.nodes[0].do("EXISTS", key)


async def test_neither_store_changes_unless_both_can(deploy, guests, file, tmp_path):
    services = await deploy()
    await succeeds(services, "backup", file)
    clients = await guests(services, 2)
    await resigned_match(clients)
    async with archive_client(services.players[0].address) as archive:
        before = ids_of(await eventually(archive.results))
        with reading(file) as backup, writing(cut := tmp_path / "cut.gz", True, True) as writer:
            writer.add_piece(b"".join(each for each in backup if isinstance(each, bytes))[:-9])
        done = await admin(services, "restore", "--replace", cut)
        assert "The archive at" in done.stderr
        assert done.stderr.endswith("Nothing was restored.\n")
        assert ids_of(await archive.results()) == before
    assert await played(clients[0]) == 1

    done = await admin(services, "restore", "--replace", file, archive_address="")
    assert "holds an archive" in done.stderr
    services.players[0].kill()
    assert "Nothing was restored" in (await admin(services, "restore", "--replace", file)).stderr
    assert "--only redis" in (await admin(services, "backup", file)).stderr
    assert await played(clients[0]) == 1


async def test_a_backup_that_would_leave_out_the_archive_fails_unless_told_to(deploy, file):
    services, plain = await asyncio.gather(deploy(), deploy(archives=0))
    await eventually(lambda: services.redis.keys("bura:{format}:archive"))
    done = await admin(services, "backup", file, archive_address="")
    assert (done.returncode, file.exists()) == (1, False)
    assert "Set BURA_ARCHIVE_ADDRESS" in done.stderr
    assert (await succeeds(services, "backup", "--only", "redis", file)).stderr == ""
    assert "no archive" in bura("admin", "restore", "--check", file).stdout
    assert (await succeeds(plain, "backup", file)).stderr == ""


async def test_bura_up_is_backed_up_with_its_archive_and_moves_to_postgresql(
    deploy, exits, file, tmp_path
):
    port, data = free_port(), tmp_path / "data"
    up = Process([BURA, "up", "--port", port, "--data", data], tmp_path / "up.log", port)
    exits.callback(up.kill)
    services, _ = await asyncio.gather(deploy(), up.start())
    clients = [await exits.enter_async_context(bura_client.connect(up.address)) for _ in "12"]
    for client in clients:
        await client.sign_in_as_guest()
    match = await resigned_match(clients)

    async def has_the_match():
        done = await asyncio.to_thread(bura, "admin", "backup", file, data=data)
        assert done.stderr == ""
        return "the archive's 1 match" in done.stdout

    await eventually(has_the_match)
    await resigned_match(clients)
    done = await asyncio.to_thread(bura, "admin", "restore", "--replace", file, data=data)
    assert done.returncode == 0, done.stderr
    assert [each.table.id async for each in clients[0].history()] == [match.id]
    await succeeds(services, "restore", file)
    async with archive_client(services.players[0].address) as archive:
        assert ids_of(await archive.results()) == [match.id]


async def test_the_archive_alone_is_piped_out_and_put_back(deploy, file):
    services = await deploy()
    async with archive_client(services.players[0].address) as archive:
        kept = await archive.store(finished())
        script = f'"$0" admin backup --only archive - >{file}'
        shell = Process(["sh", "-c", script, BURA], file.with_name("log"))
        shell.settings = services.matchmakers[0].settings
        await shell.start(ready="")
        await eventually(lambda: not shell.is_running)
        assert b'"redis": false' in gzip.decompress(file.read_bytes()), shell.output
        await archive.store(finished())
        assert "add --replace" in (await admin(services, "restore", file)).stderr
        await succeeds(services, "restore", "--replace", file)
        assert ids_of(await archive.results()) == kept


@pytest.mark.release
@pytest.mark.timeout(600)
async def test_half_a_million_keys_of_one_hash_tag_go_in_small_steps(file, tmp_path):
    count = 500_000
    async with local_redis("single", tmp_path) as redis:
        do = redis.nodes[0].do
        await fill(redis, count)
        for words in (("backup",), ("restore", "--replace")):
            await do("CONFIG", "RESETSTAT")
            done = await asyncio.to_thread(bura, "admin", *words, file, redis_url=redis.url)
            assert f"{count:,} keys" in done.stdout, done.stderr
            scripts = (await do("INFO", "commandstats"))["cmdstat_evalsha"]["calls"]
            assert scripts >= count / 100
        assert len(await redis.keys("*:applied:*")) == count
