"""From the last release's overlay, secrets and image to these, as docs/deploy.md says."""

import re
import shutil

import pytest

from tests.deploy.cluster import SERVICES, installed
from tests.deploy.tools import DEPLOY
from tests.deploy.upgrading import Veteran
from tests.support.source_trees import last_release

pytestmark = pytest.mark.deploy


@pytest.mark.release
async def test_it_is_stopped_and_started_again_and_a_live_match_goes_on(tmp_path):
    old = shutil.copytree(last_release().root / "deploy", tmp_path / "old")
    file = old / "kubernetes" / "overlays" / "small" / "kustomization.yaml"
    file.write_text(re.sub(r"newTag: [\d.]+", "newTag: released", file.read_text()))
    async with installed("small", tmp_path, deploy=old) as cluster:
        veteran = await Veteran().play(cluster.edge)
        await cluster.kubectl("delete", "deployment", *SERVICES, "--cascade=foreground")
        assert not cluster.pods(*SERVICES)
        await cluster.kubectl("apply", "-k", DEPLOY / "kubernetes" / "overlays" / "small")
        await cluster.settled()
        assert not [pod for pod in cluster.pods() if pod.spec["image"].endswith(":released")]
        await cluster.edge.reaches_everything()
        await veteran.finds_everything(cluster.edge)
