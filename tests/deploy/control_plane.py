"""A real etcd, kube-apiserver and controller manager."""

import json
import secrets
import ssl
from contextlib import asynccontextmanager

import httpx
import trustme

from bura_cli.hosting.children import free_port
from tests.deploy.tools import attempt, output_of, tool
from tests.support.processes import Process
from tests.support.waiting import eventually

_CONTROLLERS = (
    "deployment,replicaset,garbagecollector,statefulset,serviceaccount,root-ca-cert-publisher"
)


class ControlPlane:
    def __init__(self, folder):
        self.folder, self.port, self.processes = folder, free_port(), []
        self.ca, self._config = folder / "ca.pem", folder / "kubeconfig"
        self._token = secrets.token_hex(16)
        authority = trustme.CA()
        authority.cert_pem.write_to_path(self.ca)
        certificate = authority.issue_cert("127.0.0.1")
        certificate.cert_chain_pems[0].write_to_path(folder / "api.crt")
        certificate.private_key_pem.write_to_path(folder / "api.key")
        (folder / "tokens.csv").write_text(f"{self._token},admin,1,system:masters\n")
        url = f"https://127.0.0.1:{self.port}"
        config = {
            "clusters": [
                {"name": "c", "cluster": {"server": url, "certificate-authority": str(self.ca)}}
            ],
            "users": [{"name": "u", "user": {"token": self._token}}],
            "contexts": [
                {"name": "x", "context": {"cluster": "c", "user": "u", "namespace": "bura"}}
            ],
            "current-context": "x",
        }
        self._config.write_text(json.dumps(config))
        self.kubectl_command = tool("kubectl"), "--kubeconfig", self._config, "--cache-dir", folder
        self.http = httpx.AsyncClient(
            base_url=url,
            verify=ssl.create_default_context(cafile=self.ca),
            headers={"authorization": f"Bearer {self._token}"},
            timeout=60,
            trust_env=False,
        )

    async def start(self):
        etcd, peer = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
        await self._start(
            "etcd",
            f"--listen-client-urls={etcd}",
            f"--advertise-client-urls={etcd}",
            f"--listen-peer-urls={peer}",
        )
        await self._start(
            "kube-apiserver",
            f"--etcd-servers={etcd}",
            f"--secure-port={self.port}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            "--tls-cert-file=api.crt",
            "--tls-private-key-file=api.key",
            "--token-auth-file=tokens.csv",
            "--authorization-mode=RBAC",
            "--service-cluster-ip-range=127.96.0.0/24",
            "--service-account-issuer=https://kubernetes.default",
            "--service-account-key-file=api.key",
            "--service-account-signing-key-file=api.key",
        )
        await eventually(self._is_ready, 180, ignoring=httpx.TransportError)
        await self._start(
            "kube-controller-manager",
            f"--kubeconfig={self._config}",
            f"--controllers={_CONTROLLERS}",
            f"--root-ca-file={self.ca}",
            "--leader-elect=false",
            "--secure-port=0",
        )

    async def kubectl(self, *words, **options):
        return await output_of(*self.kubectl_command, *words, **options)

    async def try_kubectl(self, *words, **options):
        return await attempt(*self.kubectl_command, *words, **options)

    async def get(self, path, group="api/v1"):
        return (await self.http.get(f"/{group}/namespaces/bura/{path}")).raise_for_status().json()

    async def send(self, method, path, body, group="api/v1"):
        """What has been deleted meanwhile needs no change, so that is no error."""
        kind = "application/merge-patch+json" if method == "PATCH" else "application/json"
        response = await self.http.request(
            method, f"/{group}/namespaces/bura/{path}", json=body, headers={"content-type": kind}
        )
        assert response.is_success or response.status_code == 404, response.text
        return response.json()

    async def _start(self, name, *flags):
        self.processes.append(Process([tool(name), *flags], self.folder / f"{name}.log"))
        await self.processes[-1].start(ready="")

    async def _is_ready(self):
        for process in self.processes:
            assert process.is_running, process.output[-2000:]
        return (await self.http.get("/readyz")).is_success


@asynccontextmanager
async def control_plane(folder):
    folder.mkdir(exist_ok=True)
    plane = ControlPlane(folder)
    try:
        await plane.start()
        yield plane
    finally:
        await plane.http.aclose()
        for process in plane.processes:
            process.kill()
