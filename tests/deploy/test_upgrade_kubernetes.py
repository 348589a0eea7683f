"""From the last release's overlay, secrets and image to these, by the script."""

import re
import shutil
from contextlib import asynccontextmanager

import pytest

from tests.deploy.cluster import SERVICES, installed, without_a_database_password
from tests.deploy.tools import DEPLOY
from tests.deploy.upgrade_script import serving_logs, upgrade
from tests.deploy.upgrading import Veteran
from tests.support.source_trees import last_release

pytestmark = [pytest.mark.deploy, pytest.mark.release]

SMALL = "kubernetes/overlays/small"


def on_the_released_image(deploy, copy, without=None):
    shutil.copytree(deploy, copy, ignore=shutil.ignore_patterns("secrets"))
    file = copy / SMALL / "kustomization.yaml"
    text = re.sub(r"newTag: [\d.]+", "newTag: released", file.read_text())
    file.write_text(re.sub(f".*({without}).*\n", "", text) if without else text)
    return copy


@asynccontextmanager
async def upgraded_at_last(folder, tables=1, without=None, **options):
    """The last release with a player on it, who finds everything after the block."""
    old = on_the_released_image(last_release().root / "deploy", folder / "old", without)
    async with installed("small", folder, deploy=old, **options) as cluster, serving_logs(cluster):
        await cluster.kubectl("scale", "deployment/table", f"--replicas={tables}")
        await cluster.settled()
        veteran = await Veteran().play(cluster.edge)
        yield cluster
        done = await upgrade(cluster.plane, DEPLOY / SMALL)
        assert done.returncode == 0, done.stdout + done.stderr
        await cluster.settled()
        assert not [pod for pod in cluster.pods() if pod.spec["image"].endswith(":released")]
        assert len(cluster.pods("table")) == tables
        kinds = "deployments,pods,services,pdb,networkpolicies,configmaps"
        left = await cluster.kubectl("get", kinds, "--output=name")
        assert not re.findall(r".*(?:archive|migration|upgrade).*", left)
        assert len(list(folder.glob("pods/backups/before-migration-*"))) == 1
        await cluster.edge.reaches_everything()
        await veteran.finds_everything(cluster.edge)
        await veteran.finishes_the_live_match(cluster.edge)
        assert "Saved" in await cluster.run_job("backup")


async def test_it_is_run_again_after_each_failure_and_a_live_match_goes_on(tmp_path):
    async with upgraded_at_last(tmp_path, tables=2) as cluster:

        async def failure_of(deploy=DEPLOY, **fault):
            done = await upgrade(cluster.plane, deploy / SMALL, **fault)
            assert done.returncode == 1, done.stdout + done.stderr
            return done.stdout + done.stderr

        serving = cluster.pods()
        tag_forgotten = on_the_released_image(DEPLOY, tmp_path / "new")
        assert "stopped no service" in await failure_of(tag_forgotten)
        assert cluster.pods() == serving

        assert "Nothing was started" in await failure_of(failing_at="delete service,")
        assert not cluster.pods(*SERVICES, "archive")

        (backups := tmp_path / "pods" / "backups").chmod(0o500)
        assert "Permission denied" in await failure_of()
        assert not cluster.pods(*SERVICES)
        backups.chmod(0o700)

        assert "not every service is ready" in await failure_of(failing_at="bura scale")


async def test_a_deployment_that_had_no_archive_gets_a_database(tmp_path):
    async with upgraded_at_last(
        tmp_path,
        without="components/(archive|postgres|backups)|transformers",
        edit_secrets=without_a_database_password,
        has_database=False,
    ) as cluster:
        assert not cluster.pods("postgres", "archive")
