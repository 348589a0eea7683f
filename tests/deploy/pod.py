"""One pod's life on the node: started, probed, started again if it exits, and stopped."""

import asyncio
import signal
from datetime import UTC, datetime

from tests.deploy.pod_setup import container_for
from tests.deploy.probes import passes
from tests.support.waiting import eventually

_RESTART_SECONDS = 2


class Pod:
    def __init__(self, description, address, plane):
        self.description, self.address, self._plane = description, address, plane
        self.name, self.labels = (description["metadata"][key] for key in ("name", "labels"))
        self.app = self.labels["app.kubernetes.io/name"]
        (self.spec,) = description["spec"]["containers"]
        self.container, self.is_ready, self.is_gone = None, False, False
        self.leaving = asyncio.Event()
        self.complaints = []
        """Probe failures that a kubelet would have killed it for, and unclean exits."""

    async def live(self, folder):
        binding = {"metadata": {"name": self.name}, "target": {"name": "node"}}
        await self._plane.send("POST", f"pods/{self.name}/binding", binding)
        self.container = await container_for(self.description, self.address, self._plane, folder)
        runs_once = self.description["spec"]["restartPolicy"] == "Never"
        try:
            async with asyncio.TaskGroup() as group:
                running = group.create_task(self._run_once() if runs_once else self._keep_running())
                await self.leaving.wait()
                running.cancel()
            await self._stop()
        finally:
            self.container.kill()
        self.is_gone = True
        await self._plane.send("DELETE", f"pods/{self.name}", {"gracePeriodSeconds": 0})

    async def _run_once(self):
        self.container.start()
        await self._report(ready=False)
        await self.container.exited()
        self.is_gone = True
        await self._report(ready=False, phase="Failed" if self.container.status else "Succeeded")

    async def _keep_running(self):
        while True:
            self.container.start()
            await self._report(ready=False)
            async with asyncio.TaskGroup() as group:
                probing = group.create_task(self._keep_probing())
                await self.container.exited()
                probing.cancel()
            await self._report(ready=False)
            await asyncio.sleep(_RESTART_SECONDS)

    async def _keep_probing(self):
        if "startupProbe" in self.spec:
            async for verdict in self._probe_results("startupProbe"):
                if verdict:
                    break
                self.complaints.append("its startup probe failed")
        async with asyncio.TaskGroup() as group:
            if "livenessProbe" in self.spec:
                group.create_task(self._watch_liveness())
            async for verdict in self._probe_results("readinessProbe"):
                if verdict != self.is_ready:
                    await self._report(ready=verdict)

    async def _watch_liveness(self):
        async for verdict in self._probe_results("livenessProbe"):
            if not verdict:
                self.complaints.append("its liveness probe failed")

    async def _probe_results(self, kind):
        probe, failures = self.spec[kind], 0
        await asyncio.sleep(probe.get("initialDelaySeconds", 0))
        while True:
            is_well = await passes(probe, self.spec, self.address, self.container)
            failures = 0 if is_well else failures + 1
            if is_well or failures >= probe["failureThreshold"]:
                yield is_well
            await asyncio.sleep(probe["periodSeconds"])

    async def _stop(self):
        was_ready = self.is_ready
        self.container.signal(signal.SIGTERM)
        grace = self.description["spec"]["terminationGracePeriodSeconds"]
        await eventually(lambda: self.container.status is not None, grace)
        if was_ready and self.container.status not in (0, 128 + signal.SIGKILL):
            self.complaints.append(f"it stopped with status {self.container.status}")

    async def _report(self, ready, phase="Running"):
        self.is_ready = ready
        condition = {
            "type": "Ready",
            "status": str(ready),
            "lastTransitionTime": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        }
        status = {"phase": phase, "podIP": self.address, "conditions": [condition]}
        await self._plane.send("PATCH", f"pods/{self.name}/status", {"status": status})
