"""Traefik with the manifests' arguments and volume, and one route to a server that echoes."""

import asyncio
import shutil
import ssl

import httpx
import pytest

from tests.deploy.image import image_named
from tests.deploy.manifests import of_kind, rendered
from tests.deploy.sandbox import Container, Mount
from tests.deploy.tools import DEPLOY, output_of
from tests.support.waiting import eventually

pytestmark = pytest.mark.deploy

EDGE, BALANCER = "127.4.0.1", "127.4.0.2"
ROUTE = """http:
  routers: {echo: {rule: PathPrefix(`/`), service: echo, tls: {}}}
  services: {echo: {loadBalancer: {servers: [{url: "http://127.0.0.1:%d"}]}}}
"""


class Volume:
    """It is updated as a kubelet does it, by swapping one link."""

    def __init__(self, folder):
        self.folder, self._files = folder, {}
        folder.mkdir()

    def update(self, files):
        self._files |= files
        version = self.folder / f"..{len(list(self.folder.glob('..*')))}-{id(files)}"
        version.mkdir()
        for name, text in self._files.items():
            (version / name).write_text(text)
        (self.folder / "..new").symlink_to(version.name)
        old = (self.folder / "..data").resolve()
        (self.folder / "..new").replace(self.folder / "..data")
        for name in self._files:
            if not (self.folder / name).is_symlink():
                (self.folder / name).symlink_to(f"..data/{name}")
        shutil.rmtree(old, ignore_errors=True)


@pytest.fixture
async def volume(exits, tmp_path):
    """The edge runs on it, and has no certificate yet."""

    async def echo(reader, writer):
        head = await reader.readuntil(b"\r\n\r\n")
        writer.write(b"HTTP/1.0 200 OK\r\n\r\n" + head)
        writer.close()

    server = await exits.enter_async_context(await asyncio.start_server(echo, "127.0.0.1"))
    objects = await rendered("small", tmp_path / "manifests", with_options=True)
    pod = of_kind(objects, "Deployment")["edge"]["spec"]["template"]["spec"]
    (container,), (source, _) = pod["containers"], pod["volumes"][0]["projected"]["sources"]
    volume = Volume(tmp_path / "volume")
    files = of_kind(objects, "ConfigMap")[source["configMap"]["name"]]["data"]
    volume.update(files | {"route.yaml": ROUTE % server.sockets[0].getsockname()[1]})
    arguments = [
        each.replace("$(POD_IP)", EDGE).replace("10.0.0.0/8", BALANCER)
        for each in container["args"]
        if "kubernetesingress" not in each
    ]
    mounts = [Mount(volume.folder, container["volumeMounts"][0]["mountPath"])]
    image, log = image_named(container["image"]), tmp_path / "log"
    edge = Container(image, container["command"], arguments, {}, mounts, 65532, log)
    exits.callback(edge.kill)
    edge.start()
    async with httpx.AsyncClient(trust_env=False) as http:

        async def redirects():
            return (await http.get(f"http://{EDGE}:8000")).is_redirect

        await eventually(redirects, ignoring=httpx.TransportError)
    return volume


async def certify(volume, folder):
    await output_of(DEPLOY / "make-secrets.sh", EDGE, folder)
    volume.update({name: (folder / name).read_text() for name in ("tls.crt", "tls.key")})
    trusting = ssl.create_default_context(cafile=folder / "tls.crt")
    await eventually(lambda: fetch(trusting), ignoring=OSError)
    return trusting


async def fetch(tls, source="127.0.0.1", preface=b""):
    reader, writer = await asyncio.open_connection(EDGE, 8443, local_addr=(source, 0))
    try:
        writer.write(preface)
        await writer.start_tls(tls, server_hostname=EDGE)
        writer.write(b"GET / HTTP/1.0\r\nHost: bura\r\n\r\n")
        return (await reader.read()).decode()
    finally:
        writer.close()


async def test_a_certificate_for_an_address_is_served_when_it_comes_and_when_renewed(
    volume, tmp_path
):
    first = await certify(volume, tmp_path / "first")
    await certify(volume, tmp_path / "second")
    with pytest.raises(ssl.SSLCertVerificationError):
        await fetch(first)


async def test_only_the_load_balancer_may_say_whom_a_connection_is_from(volume, tmp_path):
    tls = await certify(volume, tmp_path / "secrets")
    preface = f"PROXY TCP4 203.0.113.7 {EDGE} 40000 443\r\n".encode()
    assert "X-Forwarded-For: 203.0.113.7\r" in await fetch(tls, BALANCER, preface)
    assert "X-Forwarded-For: 127.0.0.1\r" in await fetch(tls, "127.0.0.1", preface)
