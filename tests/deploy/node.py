"""What stands in for a kubelet: it runs each pod on a loopback address, and publishes endpoints."""

import asyncio

from tests.deploy.image import image_named
from tests.deploy.pod import Pod
from tests.deploy.probes import port_number

_POLL_SECONDS = 0.5
_DISCOVERY = "apis/discovery.k8s.io/v1"


class Node:
    def __init__(self, plane, names, folder):
        self._plane, self._names, self._folder = plane, names, folder
        self._by_uid, self._addresses, self._slices = {}, {}, {}
        folder.mkdir()

    @property
    def every_pod(self):
        """Those that have gone too."""
        return list(self._by_uid.values())

    def pods(self, *apps):
        return [p for p in self.every_pod if not p.is_gone and (p.app in apps or not apps)]

    async def run(self):
        async with asyncio.TaskGroup() as group:
            while True:
                for description in (await self._plane.get("pods"))["items"]:
                    self._reconcile(description, group)
                for service in (await self._plane.get("services"))["items"]:
                    await self._publish(service)
                await asyncio.sleep(_POLL_SECONDS)

    def _reconcile(self, description, group):
        metadata, (container,) = description["metadata"], description["spec"]["containers"]
        if metadata["uid"] not in self._by_uid:
            if not image_named(container["image"]):
                return
            # A StatefulSet's pod gets its old address back, as its service's cluster IP would stay.
            unused = f"127.1.0.{len(self._addresses) + 1}"
            address = self._addresses.setdefault(metadata["name"], unused)
            pod = self._by_uid[metadata["uid"]] = Pod(description, address, self._plane)
            group.create_task(pod.live(self._folder))
        if "deletionTimestamp" in metadata:
            self._by_uid[metadata["uid"]].leaving.set()

    async def _publish(self, service):
        name, spec = service["metadata"]["name"], service["spec"]
        pods = [pod for pod in self.pods() if spec["selector"].items() <= pod.labels.items()]
        ready = [pod for pod in pods if pod.is_ready and not pod.leaving.is_set()]
        reached = pods if spec.get("publishNotReadyAddresses") else ready
        if reached or spec["clusterIP"] == "None":
            self._names[name] = [pod.address for pod in reached]
        if not pods:
            return
        endpoints = {
            "metadata": {"name": name, "labels": {"kubernetes.io/service-name": name}},
            "addressType": "FQDN",  # An IPv4 endpoint cannot be on loopback.
            # As in a real cluster, a port that is named but that the pod lacks is left out.
            "ports": [
                {"name": port.get("name", ""), "port": number}
                for port in spec["ports"]
                if isinstance(number := port_number(pods[-1].spec, port["targetPort"]), int)
            ],
            "endpoints": [
                {
                    "addresses": [pod.address],
                    "conditions": {
                        "ready": pod in ready,
                        "serving": pod.is_ready,
                        "terminating": pod.leaving.is_set(),
                    },
                }
                for pod in pods
            ],
        }
        if name not in self._slices:
            await self._plane.send("POST", "endpointslices", endpoints, _DISCOVERY)
        elif endpoints != self._slices[name]:
            await self._plane.send("PATCH", f"endpointslices/{name}", endpoints, _DISCOVERY)
        self._slices[name] = endpoints
