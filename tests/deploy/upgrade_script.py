"""Running the script that upgrades a cluster."""

import asyncio
import shlex
import ssl
from contextlib import asynccontextmanager

from tests.deploy.tools import DEPLOY, attempt, with_programs_of


async def upgrade(plane, overlay, *options, failing_at=None):
    """Its kubectl fails at each command that holds the words `failing_at`."""
    (programs := plane.folder / "programs").mkdir(exist_ok=True)
    fault = f'case "$*" in *"{failing_at}"*) exit 1;; esac\n' if failing_at else ""
    real = shlex.join(map(str, plane.kubectl_command))
    (programs / "kubectl").write_text(f'#!/bin/sh\n{fault}exec {real} "$@"\n')
    (programs / "kubectl").chmod(0o755)
    script = DEPLOY / "kubernetes" / "upgrade.sh"
    return await attempt(script, overlay, *options, env=with_programs_of(programs))


@asynccontextmanager
async def serving_logs(cluster):
    """The kubelet's part in `kubectl logs`, for a pod that ends."""

    async def answer(reader, writer):
        name = (await reader.readuntil(b"\r\n\r\n")).decode().split("/")[3]
        *_, pod = (each for each in cluster.node.every_pod if each.name == name)
        await pod.container.exited()
        writer.write(b"HTTP/1.0 200 OK\r\n\r\n" + pod.container.log.read_bytes())
        writer.close()

    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(cluster.plane.folder / "api.crt", cluster.plane.folder / "api.key")
    async with await asyncio.start_server(answer, "127.0.0.1", ssl=tls) as server:
        status = {
            "addresses": [{"type": "InternalIP", "address": "127.0.0.1"}],
            "daemonEndpoints": {"kubeletEndpoint": {"Port": server.sockets[0].getsockname()[1]}},
        }
        node = {"metadata": {"name": "node"}, "status": status}
        (await cluster.plane.http.post("/api/v1/nodes", json=node)).raise_for_status()
        yield
