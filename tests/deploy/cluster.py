"""An overlay installed as docs/hosting/deploy.md says, and running."""

import asyncio
import json
import re
from contextlib import asynccontextmanager, suppress
from secrets import token_hex

import httpx
from prometheus_client.parser import text_string_to_metric_families

from tests.deploy.control_plane import control_plane
from tests.deploy.dns import serving_names
from tests.deploy.edge import Edge
from tests.deploy.node import Node
from tests.deploy.pod_setup import container_for
from tests.deploy.tools import DEPLOY, output_of
from tests.support.waiting import eventually

SERVICES = ("players", "matchmaker", "table", "coach", "gateway")
_ONLY_SHOWN = ("--dry-run=server", "--output=json")


class Cluster:
    def __init__(self, plane, node, names, running, edge, folder):
        self.names = names
        self.plane, self.node, self.edge, self.folder = plane, node, edge, folder
        self.kubectl, self.pods, self._running = plane.kubectl, node.pods, running

    async def settled(self):
        """Every rollout is over, and every pod that it replaced has gone."""
        await eventually(self._is_settled, 300)

    def check_health(self):
        assert not {pod.name: pod.complaints for pod in self.node.every_pod if pod.complaints}
        errors = [
            f"{pod.name}: {line}"
            for pod in self.node.every_pod
            if pod.app in SERVICES
            for line in pod.container.log.read_text().splitlines()
            if '"level": "error"' in line or "Traceback" in line or "Compiling" in line
        ]
        assert not errors, "\n".join(errors)[:6000]
        for pod in self.node.every_pod:
            if pod.app in SERVICES:
                assert all(map(json.loads, pod.container.log.read_text().splitlines()))

    async def run_job(self, cron_job, *arguments):
        """Its pod, to its end. Returns what it printed."""
        made = await self.kubectl(
            "create", "job", "once", f"--from=cronjob/{cron_job}", *_ONLY_SHOWN
        )
        pod = json.loads(made)["spec"]["template"]
        pod["metadata"] |= {"name": cron_job, "uid": token_hex(4)}
        if arguments:
            pod["spec"]["containers"][0]["args"] = arguments
        container = await container_for(pod, "127.1.1.1", self.plane, self.folder / "pods")
        container.start()
        await eventually(lambda: container.status is not None, 120)
        assert container.status == 0, container.log.read_text()
        return container.log.read_text()

    async def _is_settled(self):
        await asyncio.sleep(0.5)
        if self._running.done():
            self._running.result()
        for kind in ("deployments", "statefulsets"):
            for workload in (await self.plane.get(kind, "apis/apps/v1"))["items"]:
                name, status = workload["metadata"]["name"], workload["status"]
                pods = self.pods(name)
                counts = {len(pods), sum(pod.is_ready for pod in pods)}
                counts |= {status.get("updatedReplicas"), status.get("readyReplicas")}
                is_seen = status.get("observedGeneration") == workload["metadata"]["generation"]
                if name != "grafana" and not (is_seen and counts == {workload["spec"]["replicas"]}):
                    return False
        return not any(pod.leaving.is_set() for pod in self.pods())


async def measured(pod, name, **labels):
    """The sum of a pod's samples of that name, with those labels."""
    async with httpx.AsyncClient(timeout=60, trust_env=False, verify=False) as http:
        text = (await http.get(f"http://{pod.address}:9100/metrics")).text
    return sum(
        sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
        if sample.name == name and labels.items() <= sample.labels.items()
    )


def without_a_database_password(secrets):
    """As the script of version 0.1.0 wrote them."""
    without, count = re.subn(r"POSTGRES_PASSWORD=.*\n", "", secrets)
    assert count == 1
    return without


async def _scale_to_least(plane):
    """No autoscaler runs here. The coach is left at one, for the test that adds another."""
    for scaler in (await plane.get("horizontalpodautoscalers", "apis/autoscaling/v2"))["items"]:
        name, least = scaler["spec"]["scaleTargetRef"]["name"], scaler["spec"]["minReplicas"]
        if name != "coach":
            await plane.kubectl("scale", f"deployment/{name}", f"--replicas={least}")


@asynccontextmanager
async def installed(
    overlay, folder, more_secrets=(), edit_secrets=str, deploy=DEPLOY, has_database=True
):
    secrets = folder / "secrets"
    await output_of(deploy / "make-secrets.sh", Edge.HOST, secrets)
    (secrets / "bura.env").write_text(edit_secrets((secrets / "bura.env").read_text()))
    async with control_plane(folder / "control-plane") as plane:
        await plane.kubectl("apply", "-f", DEPLOY / "kubernetes" / "base" / "namespace.yaml")
        for words in (
            ("generic", "bura", "--from-env-file=bura.env"),
            ("tls", "bura-tls", "--cert=tls.crt", "--key=tls.key"),
            *more_secrets,
        ):
            await plane.kubectl("create", "secret", *words, cwd=secrets)
        await plane.kubectl("apply", "-k", deploy / "kubernetes" / "overlays" / overlay)
        await _scale_to_least(plane)
        with serving_names() as names:
            node = Node(plane, names, folder / "pods")
            running = asyncio.create_task(node.run())
            try:
                cluster = Cluster(plane, node, names, running, Edge(secrets), folder)
                await cluster.settled()
                await cluster.edge.reaches_everything(has_database)
                yield cluster
                cluster.check_health()
            finally:
                running.cancel()
                with suppress(asyncio.CancelledError):
                    await running
