"""What each release stored, opened by this one."""

import asyncio
import gzip
import json

import pytest

import bura_client
from bura_cli.failure import Failure
from bura_cli.hosting.children import free_port
from bura_cli.migration.backups import file, restoring
from tests.backups import operating
from tests.cli.output import one_line
from tests.compatibility import later_data, staff_data
from tests.compatibility.redis_copies import load_keys
from tests.compatibility.releases import STORED, admin, succeeds
from tests.compatibility.sample_data import NO_EXPIRY, check_and_finish
from tests.support.accounts import PASSWORD
from tests.support.deployment import deployed
from tests.support.playing import refused
from tests.support.processes import BURA, Process, bura
from tests.support.redis_servers import local_redis
from tests.support.waiting import eventually

RELEASES = ["0.1.0", "0.2.0"]
"""Their backups hold Redis's data too."""
LATER_RELEASES = sorted({"0.3.0", *(path.stem for path in STORED.glob("*.json"))} - {*RELEASES})


@pytest.mark.database
@pytest.mark.redis_layout
@pytest.mark.parametrize("release", RELEASES)
async def test_its_live_tables_are_finished_and_nothing_is_forgotten(
    release, layout_name, databases, tmp_path
):
    expected = json.loads((STORED / f"{release}.json").read_text())
    later, url = expected.get("since 0.2.0"), await databases.new_database()
    async with local_redis(layout_name, tmp_path) as redis:
        backup = STORED / f"{release}.backup.gz"
        assert "Restored" in await succeeds(admin(redis, url, "restore", backup, **NO_EXPIRY))
        options = {"coaches": int(bool(later)), "database_url": url}
        async with deployed(tmp_path, redis, **options, **NO_EXPIRY) as deployment:
            await check_and_finish(deployment, expected)
            if later:
                await later_data.check_and_finish(deployment, later)


@pytest.mark.extended
@pytest.mark.parametrize("release", LATER_RELEASES)
@pytest.mark.parametrize("source", ["sqlite", pytest.param("backup", marks=pytest.mark.database)])
async def test_its_database_opens_beside_its_live_play(
    release, source, databases, layout_name, stub, tmp_path
):
    expected, options = json.loads((STORED / f"{release}.json").read_text()), dict(NO_EXPIRY)
    if source == "sqlite":
        database = gzip.decompress((STORED / f"{release}.sqlite.gz").read_bytes())
        (tmp_path / "bura.sqlite").write_bytes(database)
    else:
        options["database_url"] = await databases.new_database()
    async with local_redis(layout_name, tmp_path) as redis:
        await load_keys(redis, STORED / f"{release}.redis.gz")
        async with deployed(tmp_path, redis, **options) as deployment:
            if source == "backup":
                await operating.succeeds(deployment, "restore", STORED / f"{release}.backup.gz")
            await staff_data.check(deployment, stub, expected["since 0.3.0"])
            await check_and_finish(deployment, expected)
            await later_data.check_and_finish(deployment, expected["since 0.2.0"])


@pytest.mark.extended
async def test_bura_up_pauses_for_a_restore_which_revives_nothing(exits, tmp_path):
    data, port = tmp_path / "data", free_port()
    up = Process([BURA, "up", "--port", port, "--data", data], tmp_path / "log", port, **NO_EXPIRY)
    exits.callback(up.kill)
    await up.start()
    client = await exits.enter_async_context(bura_client.connect(up.address))
    await client.register("Newcomer", PASSWORD)

    async def restore(*flags):
        starts = up.output.count("ready on")
        arguments = ("admin", "restore", STORED / "0.2.0.backup.gz", "--data", data, *flags)
        done = await asyncio.to_thread(bura, *arguments)
        await eventually(lambda: up.output.count("ready on") > starts)
        return done

    assert "add --replace" in one_line(await restore())
    await succeeds(restore("--replace"))
    with refused("WRONG_PASSWORD"):
        await client.sign_in("Newcomer", PASSWORD)
    await client.sign_in("Later Player", PASSWORD)
    live = json.loads((STORED / "0.2.0.json").read_text())["since 0.2.0"]["live"]
    assert {each.table_id for each in await client.live_tables()} == set(live)
    await client.change_password(PASSWORD, "another " + PASSWORD)
    await client.sign_in("Stored Player", PASSWORD)
    await client.delete_account(PASSWORD)

    await succeeds(restore("--replace"))
    for name in ("Later Player", "Stored Player"):
        with refused("WRONG_PASSWORD"):
            await client.sign_in(name, PASSWORD)
    await client.sign_in("Later Player", "another " + PASSWORD)
    assert "Traceback" not in up.output


@pytest.mark.parametrize("release", RELEASES)
def test_a_damaged_one_is_refused(release, tmp_path):
    whole = gzip.decompress((STORED / f"{release}.backup.gz").read_bytes())
    lines, path = whole.splitlines(keepends=True), tmp_path / "backup"
    path.write_bytes(whole)
    restoring.check(path)
    for damaged in (whole[:-30], b"".join(lines[:1] + lines[2:]), gzip.compress(whole)[:-9]):
        path.write_bytes(damaged)
        assert file.is_old_backup(path)
        with pytest.raises(Failure, match="damaged, or cut short"):
            restoring.check(path)
