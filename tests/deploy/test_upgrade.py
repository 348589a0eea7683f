"""From the last release's overlay, secrets and image to these, as docs/deploy.md says."""

import re
import shutil

from tests.deploy.cluster import installed
from tests.deploy.players import crowd_on
from tests.deploy.tools import DEPLOY, output_of
from tests.deploy.upgrading import Veteran
from tests.support.source_trees import last_release


async def test_it_is_upgraded_in_two_steps_while_people_play(tmp_path):
    def copy_of(deploy, name, edit):
        copy = shutil.copytree(deploy, tmp_path / name, ignore=shutil.ignore_patterns("secrets"))
        file = copy / "kubernetes" / "overlays" / "small" / "kustomization.yaml"
        file.write_text(edit(file.read_text()))
        return copy

    old = copy_of(
        last_release().root / "deploy", "old", lambda text: text.replace("0.1.0", "released")
    )
    first = copy_of(DEPLOY, "first", lambda text: re.sub(r".*/(archive|postgres)\b.*\n", "", text))
    async with installed("small", tmp_path, deploy=old) as cluster:
        veteran, secrets = await Veteran().play(cluster.edge), tmp_path / "secrets"
        await output_of(DEPLOY / "make-secrets.sh", cluster.edge.HOST, secrets)
        making = ("secret", "generic", "bura", f"--from-env-file={secrets}/bura.env")
        made = await cluster.kubectl("create", *making, "--dry-run=client", "--output=yaml")
        await cluster.kubectl("apply", "-f", "-", stdin=made)
        async with crowd_on(cluster.edge, copies=1) as crowd:
            for step in (first, DEPLOY):
                await cluster.kubectl("apply", "-k", step / "kubernetes" / "overlays" / "small")
                await cluster.settled()
        print(f"\nAcross the upgrade, {crowd}.", end="")
        assert not [pod for pod in cluster.pods() if pod.spec["image"].endswith(":released")]
        await cluster.edge.archives_a_match()
        await veteran.finds_everything(cluster.edge)
