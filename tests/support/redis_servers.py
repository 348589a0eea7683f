"""Real Redis in each layout, with a password. By default Sentinel and Cluster use TLS too."""

import asyncio
import ssl
from contextlib import asynccontextmanager

import trustme
from redis.asyncio import Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisError

from bura_cli.hosting.children import free_port
from bura_cli.hosting.private_redis import find_redis_server
from tests.support.processes import Process
from tests.support.waiting import eventually

PASSWORD, QUOTED_PASSWORD = "p@ss/word", "p%40ss%2Fword"
SENTINEL_PASSWORD = "watchword"
DURABLE = ("appendonly yes", "appendfsync always")


class Node(Process):
    def __init__(self, layout, settings, sentinel=False):
        port = free_port()
        folder = layout.folder / f"redis-{port}"
        folder.mkdir(parents=True)
        self.password, self.ca = SENTINEL_PASSWORD if sentinel else PASSWORD, layout.ca
        lines = ["bind 127.0.0.1", f'requirepass "{self.password}"', *settings]
        if self.ca:
            lines += ["port 0", f"tls-port {port}", "tls-auth-clients no", "tls-replication yes"]
            lines += [f'tls-{kind}-file "{layout.folder}/server.pem"' for kind in ("cert", "key")]
            lines += [f'tls-ca-cert-file "{self.ca}"']
        else:
            lines += [f"port {port}"]
        if not sentinel:
            lines += [f'masterauth "{PASSWORD}"', 'save ""', "repl-diskless-sync-delay 0"]
        (folder / "redis.conf").write_text("\n".join(lines) + "\n")
        command = [find_redis_server(), "./redis.conf", *["--sentinel"] * sentinel]
        super().__init__(command, folder / "log", port)

    async def start(self):
        await super().start(ready="")
        await eventually(lambda: self.do("PING"), ignoring=RedisError)
        return self

    def client(self):
        lenient = {"ssl_exclude_verify_flags": [ssl.VERIFY_X509_STRICT]}
        tls = {"ssl": True, "ssl_ca_certs": str(self.ca), **lenient} if self.ca else {}
        no_retry = Retry(NoBackoff(), 0)
        return Redis(
            host="127.0.0.1",
            port=self.port,
            password=self.password,
            protocol=2,
            retry=no_retry,
            **tls,
        )

    async def do(self, *words):
        async with self.client() as client:
            return await client.execute_command(*words)

    async def replication(self):
        return await self.do("INFO", "replication")


class Single:
    scheme, replicas, path = "", 0, ""

    def __init__(self, folder, tls=False, settings=()):
        self.folder, self.settings, self.nodes, self.sentinels, self.ca = (
            folder,
            settings,
            [],
            [],
            None,
        )
        folder.mkdir(parents=True, exist_ok=True)
        if tls:
            authority, self.ca = trustme.CA(), folder / "ca.pem"
            authority.cert_pem.write_to_path(self.ca)
            certificate = authority.issue_cert("127.0.0.1")
            certificate.private_key_and_cert_chain_pem.write_to_path(folder / "server.pem")

    @property
    def url(self):
        hosts = ",".join(node.address for node in self.sentinels or self.nodes)
        options = [f"ssl_ca_certs={self.ca}"] * bool(self.ca)
        options += [f"sentinel_password={SENTINEL_PASSWORD}"] * bool(self.sentinels)
        scheme = f"redis{'s' if self.ca else ''}{self.scheme}"
        return f"{scheme}://:{QUOTED_PASSWORD}@{hosts}{self.path}?{'&'.join(options)}"

    async def start(self):
        await self._add_node()

    def stop(self):
        for node in self.sentinels + self.nodes:
            node.kill()

    async def primaries(self):
        return [
            n for n in self.nodes if n.is_running and (await n.replication())["role"] == "master"
        ]

    async def replicas_of(self, primary):
        return [n for n in self.nodes if (await n.replication()).get("master_port") == primary.port]

    async def keys(self, pattern="*"):
        return [
            key.decode()
            for node in await self.primaries()
            for key in await node.do("KEYS", pattern)
        ]

    async def settled(self):
        await eventually(self._is_settled, 120, ignoring=RedisError)

    async def _is_settled(self):
        for primary in await self.primaries():
            info = await primary.replication()
            states = [info[f"slave{n}"]["state"] for n in range(info["connected_slaves"])]
            if states != ["online"] * self.replicas:
                return False
        return True

    async def _add_node(self, *settings):
        self.nodes.append(node := Node(self, [*self.settings, *settings]))
        return await node.start()


class Sentinel(Single):
    scheme, replicas, path = "+sentinel", 2, "/bura"

    async def start(self):
        primary = await self._add_node()
        for _ in range(self.replicas):
            await self._add_node(f"replicaof 127.0.0.1 {primary.port}")
        await self.settled()
        watch = [
            f"sentinel monitor bura 127.0.0.1 {primary.port} 2",
            f'sentinel auth-pass bura "{PASSWORD}"',
            "sentinel down-after-milliseconds bura 2000",
            "sentinel failover-timeout bura 5000",
            "sentinel parallel-syncs bura 2",
        ]
        self.sentinels = [Node(self, watch, sentinel=True) for _ in range(3)]
        await asyncio.gather(*(sentinel.start() for sentinel in self.sentinels))

    async def fail_over(self, rng):
        (before,) = await self.primaries()
        await eventually(
            lambda: self.sentinels[0].do("SENTINEL", "FAILOVER", "bura"), ignoring=RedisError
        )
        await eventually(lambda: self._has_demoted(before), 120, ignoring=RedisError)

    async def _has_demoted(self, node):
        return (await node.replication())["role"] == "slave"

    async def _is_settled(self):
        primaries = await self.primaries()
        named = [
            await each.do("SENTINEL", "GET-MASTER-ADDR-BY-NAME", "bura") for each in self.sentinels
        ]
        agree = len(primaries) == 1 and all(int(port) == primaries[0].port for _, port in named)
        return agree and await super()._is_settled()


class Cluster(Single):
    scheme, replicas = "+cluster", 1

    async def start(self):
        settings = [
            "cluster-enabled yes",
            "cluster-node-timeout 3000",
            "cluster-allow-replica-migration no",
        ]
        settings += ["cluster-replica-validity-factor 0", "repl-ping-replica-period 1"]
        settings += ["tls-cluster yes"] * bool(self.ca)
        buses = [free_port() for _ in range(6)]
        nodes = [await self._add_node(*settings, f"cluster-port {bus}") for bus in buses]
        for number, node in enumerate(nodes):
            await node.do("CLUSTER", "SET-CONFIG-EPOCH", number + 1)
        for number, node in enumerate(nodes[:3]):
            await node.do(
                "CLUSTER", "ADDSLOTSRANGE", number * 16384 // 3, (number + 1) * 16384 // 3 - 1
            )
        for number, node in enumerate(nodes):
            for other, bus in zip(nodes[:number], buses, strict=False):
                await node.do("CLUSTER", "MEET", "127.0.0.1", other.port, bus)
        for primary, replica in zip(nodes[:3], nodes[3:], strict=True):
            words = ("CLUSTER", "REPLICATE", await primary.do("CLUSTER", "MYID"))
            await eventually(lambda: replica.do(*words), ignoring=RedisError)  # noqa: B023
        await self.settled()

    async def fail_over(self, rng):
        (replica,) = await self.replicas_of(rng.choice(await self.primaries()))

        async def is_promoted():
            if replica in await self.primaries():
                return True
            # FORCE skips the handshake in which the old primary stops taking writes.
            await replica.do("CLUSTER", "FAILOVER", "FORCE")
            await asyncio.sleep(0.5)
            return False

        await eventually(is_promoted, ignoring=RedisError)

    async def _is_settled(self):
        states = [await node.do("CLUSTER", "INFO") for node in self.nodes]
        is_ok = all(b"cluster_state:ok" in state for state in states)
        return is_ok and len(await self.primaries()) == 3 and await super()._is_settled()


class InContainer:
    replicas = 0

    def __init__(self, container):
        host, port = container.get_container_host_ip(), container.get_exposed_port(6379)
        self.url = f"redis://{host}:{port}"

    async def keys(self, pattern="*"):
        async with Redis.from_url(self.url) as client:
            return [key.decode() for key in await client.keys(pattern)]


LAYOUTS = {"single": Single, "sentinel": Sentinel, "cluster": Cluster}


@asynccontextmanager
async def local_redis(name, folder, tls=None, settings=()):
    layout = LAYOUTS[name](folder, name != "single" if tls is None else tls, settings)
    try:
        await layout.start()
        yield layout
    finally:
        layout.stop()


@asynccontextmanager
async def shared_redis(name, folder):
    """For tests that leave Redis itself alone: in a container where a Docker engine answers."""
    if name == "single" and _docker_answers():
        from testcontainers.community.redis import RedisContainer

        with RedisContainer("redis:7.0") as container:
            yield InContainer(container)
    else:
        async with local_redis(name, folder) as layout:
            yield layout


def _docker_answers():
    import docker

    try:
        return docker.from_env(timeout=2).ping()
    except (docker.errors.DockerException, OSError):
        return False
