"""From the last release's Compose file, secrets and image to these by the script, and back."""

import shutil

import pytest

from tests.deploy.cluster import SERVICES
from tests.deploy.compose import Project, engine_in
from tests.deploy.docker_command import upgrade
from tests.deploy.edge import Edge
from tests.deploy.routing import check_routes
from tests.deploy.tools import DEPLOY, output_of
from tests.deploy.upgrading import Veteran
from tests.support.source_trees import last_release

pytestmark = [pytest.mark.deploy, pytest.mark.release]


async def test_a_live_match_goes_on_and_either_release_restores_the_backup(tmp_path):
    released, secrets = last_release().root / "deploy", tmp_path / "secrets"
    await output_of(released / "make-secrets.sh", Edge.HOST, secrets)
    old, new = Project(released, secrets, "bura:released"), Project(DEPLOY, secrets)
    edge, backups = Edge(secrets), tmp_path / "backups"
    async with engine_in(tmp_path) as engine:

        async def finds_everything_after_upgrade(*options):
            done = await upgrade(engine, new, *options)
            assert done.returncode == 0, done.stdout + done.stderr
            assert "#going-back" in done.stdout
            await edge.reaches_everything()
            await veteran.finds_everything(edge)

        await engine.up(old)
        await edge.reaches_everything()
        veteran = await Veteran().play(edge)
        await engine.run(old, "backup")

        backups.chmod(0o500)
        failed = await upgrade(engine, new)
        assert failed.returncode == 1
        assert "Permission denied" in failed.stdout
        assert set(engine.running) == {"redis", "postgres"}
        backups.chmod(0o700)

        await finds_everything_after_upgrade()
        assert set(SERVICES) <= set(engine.running)
        await veteran.finishes_the_live_match(edge)
        await check_routes(edge)
        assert "Saved" in await engine.run(new, "backup")

        (before,) = (f"/backups/{each.name}" for each in backups.glob("before-migration-*"))
        await finds_everything_after_upgrade("--restore", before)

        await engine.down(new)
        for volume in ("redis", "postgres"):
            shutil.rmtree(tmp_path / volume)
        await engine.build(old, ["backup"])
        await engine.up(old)
        await edge.reaches_everything()
        await engine.run(old, "backup", "admin", "restore", "--replace", before)
        await veteran.finds_everything(edge)
        await veteran.finishes_the_live_match(edge)
